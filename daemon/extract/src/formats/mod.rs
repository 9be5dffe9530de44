//! One reader for each kind of document, PDF apart.

pub mod code;
pub mod csv;
pub mod dialects;
pub mod diff;
pub mod html;
pub mod image;
pub mod mail;
pub mod markdown;
pub mod notebook;
pub mod office;
pub mod pandoc;
mod sheet;
pub mod text;
