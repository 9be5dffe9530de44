//! Names and embedded files, as every format writes them.

use std::io::{self, Write};

use base64::{prelude::BASE64_STANDARD, write::EncoderWriter};

use crate::{operations::transfer::bundle::Content, text};

pub const NAME_BYTES: usize = 100;

pub fn write_data_url(out: &mut Vec<u8>, name: &str, content: &Content) -> io::Result<()> {
    write!(out, "data:{};base64,", mime_guess::from_path(name).first_or_octet_stream())?;
    let mut encoder = EncoderWriter::new(out, &BASE64_STANDARD);
    content.copy_to(&mut encoder)?;
    encoder.finish().map(drop)
}

/// A title as a file's name, on any system and inside an Obsidian link. It is never a path.
pub fn safe_name(title: &str) -> String {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let name = text::one_line(&title.replace(|c| r#"/\:*?"<>|#^[]%`$"#.contains(c), " "));
    let name = name[..name.floor_char_boundary(NAME_BYTES)].trim_matches(['.', ' ']);
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
    match name {
        "" => "Untitled".into(),
        _ if DEVICES.contains(&stem.to_lowercase().as_str()) => format!("_{name}"),
        _ => name.into(),
    }
}
