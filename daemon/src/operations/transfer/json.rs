//! JSON from a file that anyone may have written.

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;

/// Parsed, a value takes up to a hundred times its room in the file. A card has about sixty.
const MOST_VALUES: usize = 4_000_000;

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut bytes = text.as_bytes().to_vec();
    rabbithole_wire::json::mend_half_characters(&mut bytes);
    let (mut at, mut in_string, mut values) = (0, false, 0);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => values += 1,
            b'\\' => at += 1,
            _ => {}
        }
        at += 1;
    }
    if values > MOST_VALUES {
        bail!("its JSON has over {} million values", MOST_VALUES / 1_000_000);
    }
    serde_json::from_slice(&bytes).context("its JSON is damaged")
}
