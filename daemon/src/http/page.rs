//! The canvas's own files. They hold no data, so they need no credential.

use axum::{
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode, Uri, header},
    response::Response,
};
use sha2::{Digest, Sha256};

use super::{app::Shared, door::text};
use crate::error::{Error, Result};

const SCREENS: [&str; 5] = ["", "library", "research", "review", "settings"];
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; \
                      img-src 'self' data: blob: http: https:; font-src 'self' data:; connect-src 'self'; \
                      worker-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn serve(State(app): Shared, uri: Uri, headers: HeaderMap) -> Result<Response> {
    let path = uri.path().trim_start_matches('/');
    let path = if SCREENS.contains(&path) || path.starts_with("h/") { "index.html" } else { path };
    let missing = || Error::not_found("There is no such page. The canvas starts at /.");
    let gzipped = app.web.gzipped(path).ok_or_else(missing)?;

    let mut response = Response::builder()
        .header(header::CONTENT_TYPE, mime_guess::from_path(path).first_or_octet_stream().as_ref())
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::VARY, "accept-encoding");
    if path.starts_with("assets/") {
        response = response.header(header::CACHE_CONTROL, "max-age=31536000, immutable");
    } else {
        let tag = format!("W/\"{:.16}\"", format!("{:x}", Sha256::digest(&gzipped)));
        response = response.header(header::CACHE_CONTROL, "no-cache").header(header::ETAG, &tag);
        if text(&headers, header::IF_NONE_MATCH) == Some(&tag) {
            return response.status(StatusCode::NOT_MODIFIED).body(Body::empty()).map_err(Error::internal);
        }
    }
    let response =
        if text(&headers, header::ACCEPT_ENCODING).is_some_and(|accepted| accepted.contains("gzip")) {
            response.header(header::CONTENT_ENCODING, "gzip").body(gzipped.into())
        } else {
            response.body(app.web.plain(path).ok_or_else(missing)?.into())
        };
    response.map_err(Error::internal)
}
