//! What a person brings: files, addresses and PDFs, as the documents of holes.

mod adding;
pub mod fetch;
mod folders;
pub mod following;
pub mod hit;
pub mod keeping;
mod listing;
pub mod opening;
mod papers;
pub mod parsers;
pub mod pdfs;
pub mod reading;
mod reuse;
pub mod scratch;
pub mod stamp;
mod thinning;
