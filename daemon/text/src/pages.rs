//! Where the pages of a PDF begin in its text.
//!
//! Each begins with a comment on a line of its own, so page numbers go wherever the text goes.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

pub fn marker(page: u32) -> String {
    format!("<!-- page {page} -->")
}

/// Each page's number, with the bytes of its marker.
pub fn markers(markdown: &str) -> impl Iterator<Item = (u32, Range<usize>)> {
    static MARKER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^<!-- page ([0-9]{1,6}) -->").expect("a valid pattern"));
    MARKER.captures_iter(markdown).filter_map(|found| Some((found[1].parse().ok()?, found.get(0)?.range())))
}

pub fn is_marker(line: &str) -> bool {
    markers(line).next().is_some_and(|(_, marker)| marker.len() == line.trim_end().len())
}

pub fn page_at(markdown: &str, offset: usize) -> Option<u32> {
    markers(markdown).take_while(|(_, marker)| marker.start <= offset).last().map(|(page, _)| page)
}

/// Takes out each marker with the blank line after it, which undoes [`with_markers`].
pub fn without_markers(markdown: &str) -> String {
    let with_gap = |(_, marker): (u32, Range<usize>)| {
        let gap = markdown[marker.end..].bytes().take(2).take_while(|byte| *byte == b'\n').count();
        (marker.start..marker.end + gap, String::new())
    };
    crate::splice(markdown, markers(markdown).map(with_gap).collect())
}

/// Each page must start at the start of a block.
pub fn with_markers(markdown: &str, starts: impl IntoIterator<Item = (u32, usize)>) -> String {
    let insertion = |(page, start)| (start..start, format!("{}\n\n", marker(page)));
    crate::splice(markdown, starts.into_iter().map(insertion).collect())
}

/// The text of pages, each under its marker. A blank page gets none.
pub fn join<'a>(pages: impl IntoIterator<Item = (u32, &'a str)>) -> String {
    let written = pages.into_iter().filter(|(_, text)| !text.trim().is_empty());
    let marked = written.map(|(page, text)| format!("{}\n\n{}", marker(page), text.trim_end()));
    marked.collect::<Vec<_>>().join("\n\n")
}
