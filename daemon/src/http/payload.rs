//! Requests into types and errors into responses, so that every failure has one shape.

use std::path::{Path, PathBuf};

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, NoContent, Response},
};
use futures_util::{Stream, TryStreamExt};
use rabbithole_extract::SentImage;
use rabbithole_wire::limits;
use serde::{Serialize, de::DeserializeOwned};
use tokio::io::AsyncWriteExt;

use super::door;
use crate::{
    error::{Error, Result},
    text,
};

pub type Reply<T> = Result<Json<T>>;
pub type Done = Result<NoContent>;

pub fn done((): ()) -> NoContent {
    NoContent
}

/// A JSON body, whatever its declared type. An empty one reads as `{}`.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Json<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let mut body = Vec::from(bytes(request, limits::JSON_BODY_BYTES).await?);
        rabbithole_wire::json::mend_half_characters(&mut body);
        let parsed = serde_json::from_slice(if body.is_empty() { b"{}" } else { &body });
        parsed.map(Self).map_err(|error| unusable("body", error))
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

/// Refuses a body that says it is too long before reading any of it.
fn check_length(request: &Request, most: usize) -> Result<()> {
    let declared =
        door::text(request.headers(), header::CONTENT_LENGTH).and_then(|text| text.parse::<usize>().ok());
    if declared.is_some_and(|length| length > most) { Err(too_large(most)) } else { Ok(()) }
}

fn too_large(most: usize) -> Error {
    Error::too_large(format!("That is over the limit of {} MiB. Send something smaller.", most >> 20))
}

pub async fn bytes(request: Request, most: usize) -> Result<Bytes> {
    check_length(&request, most)?;
    Bytes::from_request(request, &()).await.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(most),
        _ => unusable("body", rejection),
    })
}

/// Streams the body to a file, so that a large one takes no memory.
pub async fn save(request: Request, path: &Path, most: usize) -> Result<()> {
    check_length(&request, most)?;
    save_stream(request.into_body().into_data_stream(), path, most).await
}

/// Saves a body that is a document, or a form of a document and then its images, each named by its path.
pub async fn save_document(request: Request, folder: &Path) -> Result<(PathBuf, Vec<SentImage>)> {
    let (document, most) = (folder.join("upload"), limits::DOCUMENT_FILE_BYTES);
    let declared = door::text(request.headers(), header::CONTENT_TYPE);
    let Some(boundary) = declared.and_then(|declared| multer::parse_boundary(declared).ok()) else {
        save(request, &document, most).await?;
        return Ok((document, Vec::new()));
    };
    // A part's head is held in memory, so the whole has a limit too.
    let limit = multer::Constraints::new().size_limit(multer::SizeLimit::new().whole_stream(2 * most as u64));
    check_length(&request, 2 * most)?;
    let mut form =
        multer::Multipart::with_constraints(request.into_body().into_data_stream(), boundary, limit);
    let first = form.next_field().await.map_err(|error| unusable("body", error))?;
    save_stream(first.ok_or_else(|| unusable("body", "the form is empty"))?, &document, most).await?;
    let mut images = Vec::new();
    while let Some(part) = form.next_field().await.map_err(|error| unusable("body", error))? {
        if images.len() == limits::IMAGES_PER_UPLOAD {
            return Err(Error::too_large(format!(
                "At most {} images can be sent with a document. Run `rabbitholectl open FILE` instead.",
                images.len()
            )));
        }
        let name = part.file_name().unwrap_or_default().to_owned();
        let file = folder.join(format!("image-{}", images.len()));
        save_stream(part, &file, most).await?;
        images.push(SentImage { name, file });
    }
    Ok((document, images))
}

async fn save_stream<E: ToString>(
    mut body: impl Stream<Item = std::result::Result<Bytes, E>> + Unpin,
    path: &Path,
    most: usize,
) -> Result<()> {
    let mut file = tokio::fs::File::create(path).await.map_err(Error::storage)?;
    let mut size = 0;
    while let Some(bytes) = body.try_next().await.map_err(|error| unusable("body", error))? {
        size += bytes.len();
        if size > most {
            return Err(too_large(most));
        }
        file.write_all(&bytes).await.map_err(Error::storage)?;
    }
    file.flush().await.map_err(Error::storage)
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query =
            axum::extract::Query::try_from_uri(&parts.uri).map_err(|error| unusable("query", error))?;
        Ok(Self(query.0))
    }
}

fn unusable(part: &str, cause: impl ToString) -> Error {
    let cause = text::abbreviate(&cause.to_string(), 300);
    Error::invalid(format!("The request's {part} cannot be used: {cause}. docs/api.md gives its form."))
}

/// Gives the router's own refusals, such as of a method or a path that is not UTF-8, the shape of ours.
pub async fn shape_refusal(response: Response) -> Response {
    let is_shaped = door::text(response.headers(), header::CONTENT_TYPE) == Some("application/json");
    if is_shaped || !response.status().is_client_error() {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let said = axum::body::to_bytes(body, 1024).await.unwrap_or_default();
    let cause = if said.is_empty() { head.status.to_string() } else { String::from_utf8_lossy(&said).into() };
    let (ours, body) = unusable("method, path or headers", cause).into_response().into_parts();
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.extend(ours.headers);
    Response::from_parts(head, body)
}
