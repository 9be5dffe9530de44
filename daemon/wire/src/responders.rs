//! Responders: agents that live in the daemon.

use std::collections::BTreeMap;

use macro_rules_attribute::apply;

/// What the person should know of a responder. It holds nothing secret.
#[apply(record)]
pub struct Responder {
    pub name: String,
    /// Absent for a command that chooses its own.
    pub model: Option<String>,
    /// Where the text goes: a host, or a program.
    pub destination: String,
    pub location: ResponderLocation,
    /// It takes asks that are addressed to nobody, while no other agent is attached.
    pub standby: bool,
    /// It is sent images, and so can transcribe a PDF.
    pub images: Option<bool>,
    pub preset: Option<Preset>,
}

/// An agent's own program, run with its tools off.
#[apply(choice)]
pub enum Preset {
    Claude,
    Codex,
}

impl Preset {
    pub const ALL: [Self; 2] = [Self::Claude, Self::Codex];

    pub fn program(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
        }
    }

    pub fn as_found(self) -> Found {
        Found { name: self.program().into(), preset: Some(self), ..Found::default() }
    }
}

/// Something on this machine that could be a responder: a server with its models, or a program.
#[apply(record)]
pub struct Found {
    pub name: String,
    pub url: Option<String>,
    pub models: Option<Vec<String>>,
    pub preset: Option<Preset>,
}

#[apply(record)]
pub struct Discovery {
    pub found: Vec<Found>,
}

/// A prompt for the first responder on standby, outside any hole.
#[apply(record)]
pub struct NewCompletion {
    pub system: String,
    pub user: String,
    pub max_tokens: Option<u32>,
}

#[apply(record)]
pub struct Completion {
    pub text: String,
    pub was_cut_short: bool,
}

#[apply(choice)]
#[derive(Default)]
pub enum ResponderLocation {
    /// An endpoint on this machine that shows no sign of sending the text on.
    Local,
    /// An endpoint on another, or one that forwards to another.
    #[default]
    Remote,
    /// A program, which may send the text on.
    Command,
}

#[apply(record)]
pub struct Responders {
    pub responders: Vec<Responder>,
}

/// A `[[responders]]` table of `config.toml`. It has a `url`, a `preset` or a `command`.
#[apply(record)]
#[serde(deny_unknown_fields)]
pub struct ResponderSettings {
    pub name: String,
    pub url: Option<String>,
    pub model: Option<String>,
    pub key: Option<String>,
    pub preset: Option<Preset>,
    /// A program and its arguments. With a `preset`, where its program is.
    pub command: Option<Vec<String>>,
    /// Variables that the command is given, beside a few of the daemon's own.
    pub env: Option<BTreeMap<String, String>>,
    pub standby: Option<bool>,
    pub images: Option<bool>,
    pub context_tokens: Option<usize>,
    pub timeout_seconds: Option<f64>,
    /// How many asks it answers at a time.
    pub at_once: Option<usize>,
}
