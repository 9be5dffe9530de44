//! Where a recalled passage is in its file, for an editor to open.

use std::fs;

use rabbithole_wire::limits::CONTENT_BYTES;
use serde_json::Value;

/// As `path:line` for a text file. The file is searched, since the library counts the lines of its markdown.
pub fn of(hit: &Value) -> Option<String> {
    let path = hit["path"].as_str()?;
    Some(match (hit["page"].as_u64(), line_in(path, hit)) {
        (Some(page), _) => format!("{path}, page {page}"),
        (None, Some(line)) => format!("{path}:{line}"),
        (None, None) => path.into(),
    })
}

fn line_in(path: &str, hit: &Value) -> Option<usize> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= CONTENT_BYTES as u64)?;
    let (text, near) = (fs::read_to_string(path).ok()?, hit["line"].as_u64()? as usize);
    let letters = |line: &str| line.replace("&nbsp;", "").replace(|c: char| !c.is_alphanumeric(), "");
    let own = hit["content"].as_str()?.lines().filter(|line| !line.starts_with("```"));
    let first = own.map(letters).find(|line| !line.is_empty())?;
    let same = (1_usize..).zip(text.lines()).filter(|(_, line)| letters(line).contains(&first));
    same.map(|(number, _)| number).min_by_key(|number| (number + 1).abs_diff(near))
}
