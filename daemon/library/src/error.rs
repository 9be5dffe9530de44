//! The one error type of the library. Its message names the cause and the next step.

use std::{fmt::Display, io, path::Path};

use rabbithole_extract::{ExtractError, reading_advice};
use rabbithole_outside::openai::Failure;
use rabbithole_wire::ErrorCode;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    /// The shared database is away or crowded, so the same call may well work in a moment.
    pub is_outage: bool,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), is_outage: false }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Invalid, message)
    }

    pub(crate) fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotFound, message)
    }

    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        let path = path.display();
        match error.kind() {
            io::ErrorKind::NotFound => Self::not_found(format!("{path} does not exist. Check the path.")),
            _ => Self::invalid(format!("{path} cannot be read ({error}). {}", reading_advice(error))),
        }
    }

    pub(crate) fn storage(cause: impl Display) -> Self {
        let advice = "Check that the disk has room and can be written to, then try again.";
        Self::new(ErrorCode::Storage, format!("The library could not be read or saved ({cause}). {advice}"))
    }

    pub(crate) fn internal(cause: impl Display) -> Self {
        let advice = "Try again; daemon.log in the Rabbithole folder has more.";
        Self::new(ErrorCode::Internal, format!("The library hit a fault of its own ({cause}). {advice}"))
    }

    pub(crate) fn outage(message: String) -> Self {
        Self { is_outage: true, ..Self::new(ErrorCode::Storage, message) }
    }

    pub(crate) fn lease_lost() -> Self {
        Self::new(ErrorCode::Conflict, "The job was cancelled, or has passed to another worker.")
    }

    pub(crate) fn closing() -> Self {
        Self::new(ErrorCode::Restarting, "The daemon is shutting down. Try again in a moment.")
    }
}

impl From<ExtractError> for Error {
    fn from(error: ExtractError) -> Self {
        Self::invalid(error.to_string())
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::internal(error)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::invalid(failure.message)
    }
}
