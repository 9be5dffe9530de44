//! What a failure of the library's own database means.

use rabbithole_sqlite::{OpenError, is_damage};
use rabbithole_wire::ErrorCode;

use crate::{Error, layout::DATABASE};

pub type Result<T> = std::result::Result<T, StoreError>;

/// An [`Error`] on its way out of a store. By itself, `Error` would blame the holes' database for a failed query.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StoreError(#[from] pub Error);

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        error.0
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        if let Some(failure) = super::postgres::failure(&error) {
            return failure;
        }
        Self(match error {
            _ if is_damage(&error) => {
                Error::new(ErrorCode::Storage, format!("{DATABASE}: {}.", OpenError::from(error)))
            }
            sqlx::Error::Database(cause) => Error::storage(cause.message()),
            _ => error.into(),
        })
    }
}

impl From<tokio::task::JoinError> for StoreError {
    fn from(error: tokio::task::JoinError) -> Self {
        Self(error.into())
    }
}

pub(super) fn lease_lost() -> Error {
    Error::conflict("The job was cancelled, or has passed to another worker.")
}
