//! What the failures of other crates mean.

use rabbithole_extract::{ErrorKind, ExtractError};
use rabbithole_outside::openai::Failure;
use rabbithole_sqlite::{is_damage, result_code};
use rabbithole_wire::ErrorCode;

use crate::Error;

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::internal(error)
    }
}

impl From<ExtractError> for Error {
    fn from(error: ExtractError) -> Self {
        match error.kind {
            ErrorKind::TooLarge => Self::too_large(error.to_string()),
            ErrorKind::Output => Self::storage(error.cause),
            ErrorKind::Process => Self::internal(error.cause),
            _ => Self::invalid(error.to_string()),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::invalid(failure.message)
    }
}

const DAMAGED: &str = "The database is damaged. Stop the daemon, move rabbithole.db and its -wal file aside, \
                       and put the one from a backup in its place";

/// For the holes' database. The library's stores explain their own.
impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        // Busy, read-only, I/O error, full, cannot open.
        const DISK_TROUBLE: [i32; 5] = [5, 8, 10, 13, 14];
        match (result_code(&error), error.as_database_error()) {
            _ if is_damage(&error) => Self::new(ErrorCode::Storage, format!("{DAMAGED}.")),
            (Some(code), Some(cause)) if DISK_TROUBLE.contains(&code) => Self::storage(cause.message()),
            _ if matches!(error, sqlx::Error::PoolClosed) => Self::restarting(),
            _ => Self::internal(error),
        }
    }
}
