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

pub fn page_at(markdown: &str, offset: usize) -> Option<u32> {
    markers(markdown).take_while(|(_, marker)| marker.start <= offset).last().map(|(page, _)| page)
}
