//! The Node version's JSON, which is also our portable format.
//!
//! What it has no field for rides in each node's `extensions.rabbitholed`. Where the two disagree, the
//! Node version has changed the file since we wrote it, and its fields win.

mod fields;
mod read;
mod write;

pub use self::{read::read, write::write};
