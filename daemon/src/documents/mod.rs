//! What a person brings: files, addresses and PDFs, and the holes that are opened from them.

pub mod fetch;
pub mod following;
pub mod opening;
pub mod parsers;
pub mod pdfs;
pub mod reading;
pub mod scratch;
mod thinning;
