//! From bytes in an unknown encoding to text with `\n` line endings.

use chardet::{DetectOptions, enums::Era, registry};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// `label` is the charset that a header or the document claims.
pub fn decode(bytes: &[u8], label: Option<&str>) -> String {
    let text = match str::from_utf8(bytes) {
        // Spares most files the detector, which unpacks 23 MB of models. UTF-16 and ISO-2022 pass for ASCII with these two.
        Ok(text) if !text.is_ascii() || !text.contains(['\0', '\x1b']) => text.into(),
        _ => label.and_then(claimed).or_else(|| detected(bytes)).unwrap_or(WINDOWS_1252).decode(bytes).0,
    };
    // Old tools pad a file with NULs or end it with Ctrl-Z; others add a second byte order mark.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\x1a']);
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Servers say UTF-8 of every file, so that claim tells nothing.
fn claimed(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.trim_matches(['"', '\'']).as_bytes()).filter(|&it| it != UTF_8)
}

fn detected(bytes: &[u8]) -> Option<&'static Encoding> {
    let options =
        DetectOptions { encoding_era: Era::MODERN_WEB, max_bytes: usize::MAX, ..Default::default() };
    let found = registry::lookup(&chardet::detect_with(bytes, &options).ok()?.encoding?)?;
    found.aliases.iter().find_map(|name| Encoding::for_label_no_replacement(name.as_bytes()))
}
