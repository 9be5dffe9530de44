//! Why a job failed.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize, thiserror::Error)]
#[error("{cause} {hint}")]
pub struct ExtractError {
    pub kind: ErrorKind,
    /// A sentence that names the file and what is wrong with it.
    pub cause: String,
    /// A sentence that says what to do next.
    pub hint: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    NotFound,
    /// A folder, pipe, socket or device.
    NotAFile,
    Unreadable,
    Empty,
    Unsupported,
    Damaged,
    PasswordProtected,
    TooLarge,
    /// The job names a page or region that the PDF does not have.
    OutOfRange,
    /// The output folder could not be written.
    Output,
}

impl ExtractError {
    pub fn new(kind: ErrorKind, cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), hint: hint.into() }
    }
}
