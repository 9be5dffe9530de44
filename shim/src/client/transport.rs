//! One HTTP request over the Unix socket.

use std::io;

use http_body_util::{BodyExt, Full};
use hyper::{
    Method, Request, Response,
    body::{Bytes, Incoming},
    header,
};
use hyper_util::rt::TokioIo;
use rabbithole_home::Home;
use rabbithole_wire::{ApiError, ErrorCode, limits};
use serde::{Serialize, de::DeserializeOwned};
use tokio::net::UnixStream;

use super::{Error, Result};

fn gone(cause: impl ToString) -> Error {
    Error::Gone(cause.to_string())
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!(
        "The daemon and this program do not understand each other ({cause}). Upgrade both."
    ))
}

/// Dropping the response, or this future, closes the connection.
pub async fn open(home: &Home, method: Method, route: &str, body: Bytes) -> Result<Response<Incoming>> {
    let socket = home.socket()?;
    let stream = UnixStream::connect(&socket).await.map_err(|error| match error.kind() {
        io::ErrorKind::PermissionDenied => {
            Error::Failed(format!("{} is not yours. Check RABBITHOLE_DIR.", socket.display()))
        }
        _ => gone(error),
    })?;
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await.map_err(gone)?;
    tokio::spawn(connection);
    let request = Request::builder()
        .method(method)
        .uri(format!("/api/v1{route}"))
        .header(header::HOST, "localhost")
        .body(Full::new(body))
        .map_err(|error| {
            Error::Failed(format!("That cannot be sent ({error}). Shorten its query or its ids."))
        })?;
    sender.send_request(request).await.map_err(gone)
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
    let (head, body) = open(home, method, route, body).await?.into_parts();
    let body = body.collect().await.map_err(gone)?.to_bytes();
    if head.status.is_success() {
        return Ok(body);
    }
    match serde_json::from_slice::<ApiError>(&body).map_err(|_| failed(head.status))? {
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
