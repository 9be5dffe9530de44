//! What reading and writing agree on.

use rabbithole_wire::{Node, Version};
use serde::{Deserialize, Serialize};

use crate::review::log::LoggedQuestion;

pub const EXTENSION: &str = "rabbitholed";
pub const FORMAT: &str = "rabbithole";
pub const FORMAT_VERSION: u64 = 1;
pub const SCHEMA_VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
pub struct Extension {
    pub node: Node,
    pub versions: Vec<Version>,
    pub renamed: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<LoggedQuestion>,
    /// The place written for a card that had none.
    pub position: Option<(f64, f64)>,
    /// On the root alone.
    pub view: Option<serde_json::Value>,
}
