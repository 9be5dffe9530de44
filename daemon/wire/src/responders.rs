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

/// A `[[responders]]` table of `config.toml`. It has either a `url` or a `command`.
#[apply(record)]
#[serde(deny_unknown_fields)]
pub struct ResponderSettings {
    pub name: String,
    pub url: Option<String>,
    pub model: Option<String>,
    pub key: Option<String>,
    /// A program and its arguments.
    pub command: Option<Vec<String>>,
    /// Variables that the command is given, beside a few of the daemon's own.
    pub env: Option<BTreeMap<String, String>>,
    pub standby: Option<bool>,
    pub images: Option<bool>,
    pub context_tokens: Option<usize>,
    pub timeout_seconds: Option<f64>,
}
