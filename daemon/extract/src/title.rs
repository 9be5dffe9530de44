//! Titles as documents give them.

use rabbithole_text::{first_chars, one_line};
use rabbithole_wire::limits::TITLE_CHARS;

/// As one line within the limit, unless it is blank.
pub fn from_text(text: &str) -> Option<String> {
    let line = one_line(text);
    (!line.is_empty()).then(|| first_chars(&line, TITLE_CHARS).into())
}

/// Programs fill a file's title property with placeholders and file names, which say less than its own name.
pub fn from_metadata(text: &str) -> Option<String> {
    const PLACEHOLDERS: [&str; 7] = [
        "untitled",
        "untitled document",
        "(anonymous)",
        "document",
        "word document",
        "powerpoint presentation",
        "slide 1",
    ];
    const FILE_ENDINGS: [&str; 9] =
        [".doc", ".docx", ".dvi", ".indd", ".odt", ".pdf", ".ppt", ".pptx", ".tex"];
    from_text(text).filter(|title| {
        let title = title.to_lowercase();
        !PLACEHOLDERS.contains(&title.as_str())
            && !title.starts_with("microsoft word - ")
            && !FILE_ENDINGS.iter().any(|ending| title.ends_with(ending))
    })
}
