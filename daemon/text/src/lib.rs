//! Cutting, joining, comparing and locating plain text, never inside a character.

mod fold;
mod language;
pub mod markdown;
pub mod pages;
pub mod refs;
mod stop_words;
mod words;

use std::ops::Range;

pub use self::{
    fold::{find_folded, find_words, fold},
    language::Language,
    stop_words::is_stop_word,
    words::{search_terms, terms, terms_in, words},
};

/// With one space for each run of white space and control characters.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// One line of at most `most_chars`, with an ellipsis where it was cut.
pub fn abbreviate(text: &str, most_chars: usize) -> String {
    let line = one_line(text);
    if first_chars(&line, most_chars).len() == line.len() {
        return line;
    }
    format!("{}…", first_chars(&line, most_chars - 1).trim_end())
}

pub fn first_chars(text: &str, most: usize) -> &str {
    text.char_indices().nth(most).map_or(text, |(at, _)| &text[..at])
}

pub fn first_bytes(text: &str, most: usize) -> &str {
    &text[..text.floor_char_boundary(most)]
}

/// Lines count from 0.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}

pub fn offset_of_line(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line).map(str::len).sum()
}

/// Replaces ranges of `text`. Of two that overlap, the earlier wins.
pub fn splice(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let mut spliced = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in edits {
        if range.start >= copied {
            spliced.extend([&text[copied..range.start], &replacement]);
            copied = range.end;
        }
    }
    spliced + &text[copied..]
}

/// Whether it is of a script that puts no spaces between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{0eff}' // Thai, Lao
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{2e80}'..='\u{9fff}' // Kana, Han
        | '\u{20000}'..='\u{3ffff}')
}
