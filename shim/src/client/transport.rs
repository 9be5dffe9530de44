//! One HTTP request over the Unix socket.

use std::{error::Error as _, io, iter, path::Path};

use bytes::Bytes;
use rabbithole_home::Home;
use rabbithole_outside::root_cause;
use rabbithole_wire::{ApiError, ErrorCode, limits};
use reqwest::{Client, Method, Response, redirect};
use serde::{Serialize, de::DeserializeOwned};

use super::{Error, Result};

fn gone(cause: impl ToString) -> Error {
    Error::Gone(cause.to_string())
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!(
        "The daemon and this program do not understand each other ({cause}). Upgrade both."
    ))
}

fn unsendable(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("That cannot be sent ({cause}). Shorten its query or its ids."))
}

/// Dropping the response, or this future, closes the connection.
pub async fn open(home: &Home, method: Method, route: &str, body: Bytes) -> Result<Response> {
    // An address drops these segments, escaped or not, and so would lead to another route.
    if route.split(['/', '?']).any(|segment| matches!(segment, "%2E" | "%2E%2E")) {
        return Err(Error::Failed("“.” and “..” are not ids or names. Check the one you gave.".into()));
    }
    let socket = home.socket()?;
    // The socket needs no TLS, and loading the system's roots would slow every start.
    let client = Client::builder().unix_socket(socket.as_path()).tls_certs_only([]);
    let client = client.no_proxy().no_gzip().redirect(redirect::Policy::none()).build().map_err(failed)?;
    let request = client.request(method, format!("http://localhost/api/v1{route}")).body(body);
    request.send().await.map_err(|error| explain(error, &socket))
}

fn explain(error: reqwest::Error, socket: &Path) -> Error {
    let is_denied = iter::successors(error.source(), |cause| (*cause).source())
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::PermissionDenied);
    if is_denied {
        Error::Failed(format!("{} is not yours. Check RABBITHOLE_DIR.", socket.display()))
    } else if error.is_builder() {
        unsendable(root_cause(error))
    } else {
        gone(root_cause(error))
    }
}

pub fn encode(method: &Method, body: &impl Serialize) -> Result<Bytes> {
    let body = if method == Method::GET { Vec::new() } else { serde_json::to_vec(body).map_err(failed)? };
    // The daemon would hang up in mid-send, which looks like a crash.
    if body.len() > limits::JSON_BODY_BYTES {
        let most = limits::CONTENT_BYTES >> 20;
        return Err(Error::Failed(format!("A card holds at most {most} MiB. Split the text.")));
    }
    Ok(body.into())
}

pub fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(if body.is_empty() { b"null" } else { body }).map_err(failed)
}

/// The body of a success.
pub async fn exchange(home: &Home, method: Method, route: &str, body: Bytes) -> Result<Bytes> {
    let response = open(home, method, route, body).await?;
    let status = response.status();
    let body = response.bytes().await.map_err(|error| gone(root_cause(error)))?;
    if status.is_success() {
        return Ok(body);
    }
    match serde_json::from_slice::<ApiError>(&body).map_err(|_| failed(status))? {
        refusal if refusal.code == ErrorCode::Restarting => Err(gone("it is shutting down")),
        refusal => Err(Error::Refused(refusal)),
    }
}

pub async fn call<T: DeserializeOwned>(
    home: &Home,
    method: Method,
    route: &str,
    body: &impl Serialize,
) -> Result<T> {
    decode(&exchange(home, method.clone(), route, encode(&method, body)?).await?)
}
