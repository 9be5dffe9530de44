//! The error type of the daemon and its library. Its message names the cause and the next step.

mod causes;
mod response;

use std::{io, path::Path};

use rabbithole_extract::reading_advice;
use rabbithole_wire::ErrorCode;

const MESSAGE_BYTES: usize = 1900;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    /// The library's shared database is away or crowded, so the same call may well work in a moment.
    pub is_outage: bool,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        let mut message = message.into();
        // It may quote a huge input. The cause is at its start, and the next step at its end.
        if message.len() > MESSAGE_BYTES {
            let end = message.len() - MESSAGE_BYTES / 2;
            message.replace_range(
                message.floor_char_boundary(MESSAGE_BYTES / 2)..message.ceil_char_boundary(end),
                "…",
            );
        }
        Self { code, message, is_outage: false }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Invalid, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotFound, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Conflict, message)
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::TooLarge, message)
    }

    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        let path = path.display();
        match error.kind() {
            io::ErrorKind::NotFound => Self::not_found(format!("{path} does not exist. Check the path.")),
            _ => Self::invalid(format!("{path} cannot be read ({error}). {}", reading_advice(error))),
        }
    }

    pub fn outage(message: impl Into<String>) -> Self {
        Self { is_outage: true, ..Self::new(ErrorCode::Storage, message) }
    }

    pub fn storage(cause: impl std::fmt::Display) -> Self {
        let advice = "Check that the disk has room and can be written to, then try again.";
        Self::new(ErrorCode::Storage, format!("Rabbithole could not save that ({cause}). {advice}"))
    }

    pub fn internal(cause: impl std::fmt::Display) -> Self {
        let advice = "Try again; daemon.log in the Rabbithole folder has more.";
        Self::new(ErrorCode::Internal, format!("Rabbithole hit a fault of its own ({cause}). {advice}"))
    }

    pub fn restarting() -> Self {
        Self::new(ErrorCode::Restarting, "The daemon is shutting down. Try again in a moment.")
    }
}
