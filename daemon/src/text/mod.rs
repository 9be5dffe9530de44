//! Pure functions on text and markdown.

mod fold;
pub mod markdown;

pub use fold::{find_folded, find_words, fold, search_terms};
pub use rabbithole_text::{abbreviate, line_at, offset_of_line, one_line, splice};
