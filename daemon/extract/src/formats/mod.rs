//! One reader for each kind of document, PDF apart.

pub mod code;
pub mod csv;
pub mod diff;
pub mod html;
pub mod image;
pub mod markdown;
pub mod office;
mod sheet;
pub mod text;
