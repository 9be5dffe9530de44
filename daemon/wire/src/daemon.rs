//! The daemon itself: status, errors and signing in.

use macro_rules_attribute::apply;

#[apply(record)]
pub struct Status {
    pub pid: u32,
    pub version: String,
    /// The bare origin of the canvas.
    pub url: String,
    pub socket: String,
    /// How many agents are attached to a hole.
    pub agents: usize,
    pub saved_asks: usize,
}

#[apply(record)]
#[serde(default)]
pub struct StopDaemon {
    /// A successor is about to start, so sessions stay open.
    pub restart: Option<bool>,
}

#[apply(record)]
pub struct Backup {
    pub path: Option<String>,
    /// In the reply, what had to be left out.
    pub warnings: Option<Vec<String>>,
}

#[apply(choice)]
#[derive(Default)]
pub enum ErrorCode {
    Invalid,
    Unauthorized,
    Forbidden,
    NotFound,
    Conflict,
    TooLarge,
    /// The disk or the database failed, and nothing was saved. Worth retrying.
    Storage,
    /// The daemon is shutting down. Retry against its successor.
    Restarting,
    #[default]
    #[serde(other)]
    Internal,
}

/// The body of every response that is not a success.
#[apply(record)]
pub struct ApiError {
    pub code: ErrorCode,
    /// Names the cause and the next step.
    pub error: String,
}

#[apply(record)]
pub struct NewLink {
    pub hole_id: Option<String>,
}

/// An address that signs one browser in, once.
#[apply(record)]
pub struct Link {
    pub url: String,
}

#[apply(record)]
pub struct SignIn {
    pub code: String,
}

#[apply(record)]
pub struct SignedIn {
    pub credential: String,
}

#[apply(record)]
pub struct SignedOut {
    /// How many browsers were signed in.
    pub signed_out: usize,
}
