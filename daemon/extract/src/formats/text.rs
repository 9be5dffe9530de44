//! Plain text, with its line breaks and indentation kept.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};

use crate::{Document, Format, markup};

const TAB_WIDTH: usize = 4;
const NO_BREAK_SPACE: &str = "\u{a0}";

pub fn read(source: &str) -> Document {
    Document::new(Format::Text, None, to_markdown(&without_terminal_codes(source)))
}

pub fn without_terminal_codes(text: &str) -> Cow<'_, str> {
    static TERMINAL_CODES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f]").unwrap());
    TERMINAL_CODES.replace_all(text, "")
}

pub fn to_markdown(text: &str) -> String {
    let lines: Vec<_> =
        text.split(['\n', '\x0b', '\x0c', '\u{2028}', '\u{2029}']).map(str::trim_end).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    paragraphs.map(paragraph).collect::<Vec<_>>().join("\n")
}

fn paragraph(lines: &[&str]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| markup::escape_line(&keep_spacing(line))).collect();
    let paragraph = lines.join("  \n") + "\n";
    // Some renderers trim a paragraph of every kind of space, but not of an entity.
    match paragraph.strip_prefix(NO_BREAK_SPACE) {
        Some(rest) => format!("&nbsp;{rest}"),
        None => paragraph,
    }
}

/// Indentation and the gaps between columns become spaces that a browser does not collapse.
fn keep_spacing(line: &str) -> String {
    static GAP: LazyLock<Regex> = LazyLock::new(|| Regex::new("^ +| {3,}").unwrap());
    let mut expanded = String::with_capacity(line.len());
    let mut pieces = line.split('\t').peekable();
    while let Some(piece) = pieces.next() {
        expanded.push_str(piece);
        if pieces.peek().is_some() {
            expanded.push_str(&" ".repeat(TAB_WIDTH - piece.chars().count() % TAB_WIDTH));
        }
    }
    GAP.replace_all(&expanded, |gap: &Captures| NO_BREAK_SPACE.repeat(gap[0].len())).into_owned()
}
