//! The Node version's JSON, which is also our portable format.
//!
//! What it has no field for rides in each node's `extensions.rabbitholed`. Where the two disagree, the
//! Node version has changed the file since we wrote it, and its fields win.

mod read;
mod write;

use rabbithole_wire::{Node, Version};
use serde::{Deserialize, Serialize};

pub use self::{
    read::read,
    write::{describe_pdf, write},
};

const EXTENSION: &str = "rabbitholed";
const FORMAT: &str = "rabbithole";
const FORMAT_VERSION: u64 = 1;
const SCHEMA_VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
struct Extension {
    node: Node,
    versions: Vec<Version>,
    renamed: bool,
    /// The place written for a card that had none.
    position: Option<(f64, f64)>,
    /// On the root alone.
    view: Option<serde_json::Value>,
}
