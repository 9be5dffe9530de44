//! What a command prints: text for people, or JSON for scripts.

use std::io::{self, Write};

use serde_json::Value;

pub use crate::terminal::table;
use crate::terminal::{self, printable};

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

pub fn warn(messages: impl IntoIterator<Item = String>) {
    for message in messages {
        terminal::warn("rabbitholectl", &message);
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
