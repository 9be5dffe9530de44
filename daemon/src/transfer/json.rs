//! JSON from a file that anyone may have written.

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;

/// Parsed, a value takes up to a hundred times its room in the file. A card has about sixty.
const MOST_VALUES: usize = 4_000_000;

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut in_string, mut values) = (0, false, 0);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => values += 1,
            b'\\' => match (escaped_unit(&bytes, at), escaped_unit(&bytes, at + 6)) {
                (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 11,
                // JavaScript writes half an emoji where it has cut a string, and Rust cannot hold one.
                (Some(0xD800..0xE000), _) => bytes[at + 2..at + 6].copy_from_slice(b"fffd"),
                _ => at += 1,
            },
            _ => {}
        }
        at += 1;
    }
    if values > MOST_VALUES {
        bail!("its JSON has over {} million values", MOST_VALUES / 1_000_000);
    }
    serde_json::from_slice(&bytes).context("its JSON is damaged")
}

/// The UTF-16 unit of a `\uXXXX` that starts here.
fn escaped_unit(bytes: &[u8], at: usize) -> Option<u16> {
    let digits = bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
