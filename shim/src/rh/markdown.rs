//! Putting strangers' words into markdown, so that they stay words.

use rabbithole_text::one_line;

/// For the middle of a line. Only what could start markup is escaped, since people read this as it is.
pub fn escape(text: &str) -> String {
    let characters: Vec<char> = one_line(text).chars().collect();
    let is_in_word = |at: usize| {
        at > 0
            && characters[at - 1].is_alphanumeric()
            && characters.get(at + 1).is_some_and(|c| c.is_alphanumeric())
    };
    let mut escaped = String::new();
    for (at, c) in characters.iter().enumerate() {
        if "\\`*[]<".contains(*c) || (*c == '_' && !is_in_word(at)) {
            escaped.push('\\');
        }
        escaped.push(*c);
    }
    escaped
}

pub fn link(title: &str, url: &str) -> String {
    let title = escape(if title.trim().is_empty() { url } else { title });
    if !super::service::is_url(url) {
        return format!("{title} ({})", escape(url));
    }
    // Balanced parentheses, as in Wikipedia's addresses, do not end a link.
    let depth = url.chars().try_fold(0u8, |depth, c| match c {
        '(' => depth.checked_add(1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    let breaks_link = |c: char| " <>\\`\"".contains(c) || (depth != Some(0) && "()".contains(c));
    let encoded = |c: char| if breaks_link(c) { format!("%{:02X}", c as u8) } else { c.into() };
    format!("[{title}]({})", one_line(url).chars().map(encoded).collect::<String>())
}
