//! Putting strangers' words into markdown, so that they stay words.

pub use rabbithole_text::markdown::escape_phrase as escape;
use rabbithole_text::one_line;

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
