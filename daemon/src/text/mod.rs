//! Pure functions on text and markdown.

pub mod markdown;

pub use rabbithole_text::{
    abbreviate, find_folded, find_words, fold, line_at, offset_of_line, one_line, search_terms, splice,
};
