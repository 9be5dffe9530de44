//! An error as the API's response.

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use rabbithole_wire::{ApiError, ErrorCode};

use crate::Error;

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = match self.code {
            ErrorCode::Invalid => StatusCode::BAD_REQUEST,
            ErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
            ErrorCode::Forbidden => StatusCode::FORBIDDEN,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::Conflict => StatusCode::CONFLICT,
            ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorCode::Storage => StatusCode::INSUFFICIENT_STORAGE,
            ErrorCode::Restarting => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCode::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        if matches!(self.code, ErrorCode::Storage | ErrorCode::Internal) {
            tracing::error!("{}", self.message);
        }
        (status, Json(ApiError { code: self.code, error: self.message })).into_response()
    }
}
