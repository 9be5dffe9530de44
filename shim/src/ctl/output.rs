//! What a command prints: text for people, or JSON for scripts.

use std::io::{self, Write};

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

pub struct Report {
    pub json: Value,
    pub text: String,
}

impl Report {
    /// For a command that has used stdout itself.
    pub const SILENT: Self = Self { json: Value::Null, text: String::new() };

    pub fn print(self, as_json: bool) -> io::Result<()> {
        if self.json.is_null() {
            return Ok(());
        }
        let output = if as_json { format!("{:#}", self.json) } else { printable(self.text.trim_end()) };
        writeln!(io::stdout(), "{output}")
    }
}

/// Documents are untrusted, and a terminal obeys control characters.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "")
}

pub fn warn(messages: impl IntoIterator<Item = String>) {
    for message in messages {
        eprintln!("rabbitholectl: {}", printable(&message));
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width() + 2)));
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
