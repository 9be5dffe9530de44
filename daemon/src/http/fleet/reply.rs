//! Failures, in the shapes that the job-processor's clients know.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use rabbithole_wire::ErrorCode;
use serde_json::{Value, json};

use crate::error::Error;

const RETRY_AFTER_SECONDS: u32 = 5;

pub struct Refusal {
    pub status: StatusCode,
    pub body: Value,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, body: json!({ "error": message.into() }) }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    /// A fault on our side has `what` failed as its `error`, and the cause as its `message`.
    pub fn of(what: &str, error: Error) -> Self {
        let status = match error.code {
            _ if error.is_outage => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCode::Restarting => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCode::Invalid => return Self::invalid(error.message),
            ErrorCode::Forbidden => return Self::new(StatusCode::FORBIDDEN, error.message),
            ErrorCode::TooLarge => return Self::new(StatusCode::PAYLOAD_TOO_LARGE, error.message),
            _ => {
                tracing::error!("{what}: {error}");
                StatusCode::INTERNAL_SERVER_ERROR
            }
        };
        Self { status, body: json!({ "error": what, "message": error.message }) }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let advice = match self.status {
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some([(header::RETRY_AFTER, HeaderValue::from(RETRY_AFTER_SECONDS))])
            }
            StatusCode::UNAUTHORIZED => {
                Some([(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))])
            }
            _ => None,
        };
        (self.status, advice, Json(self.body)).into_response()
    }
}
