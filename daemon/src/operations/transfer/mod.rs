//! Holes arriving from files and leaving as files. Both pass through a `Bundle`.

mod arrival;
mod bundle;
pub mod exports;
pub mod imports;
mod json;
mod layout;
mod node_format;
mod repeat;
pub mod save;
mod validation;
