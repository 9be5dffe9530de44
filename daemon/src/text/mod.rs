//! Pure functions on text and markdown.

mod fold;
pub mod markdown;

pub use fold::{find_folded, find_words, fold, search_terms};

pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// One line of at most `most_chars`, with an ellipsis where it was cut.
pub fn abbreviate(text: &str, most_chars: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= most_chars {
        return line;
    }
    let kept: String = line.chars().take(most_chars - 1).collect();
    format!("{}…", kept.trim_end())
}
