//! Our dialect of markdown: its parser, its escapes and its front matter.
//!
//! `\[` and `\(` open maths in our dialect, so a link is broken at its closing bracket. Where the opening
//! one has to be escaped too, [`opening_bracket`] says how.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser};

/// What the canvas renders, but for maths.
const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

/// Formulas stay text, for callers that find them by the canvas's own rules or want their words.
pub fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, DIALECT)
}

/// What stands between dollars comes as one event, so no link or emphasis is found in it.
pub fn parser_with_maths(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, DIALECT | Options::ENABLE_MATH)
}

/// The events of [`parser_with_maths`] past any front matter, each with its bytes in the whole text.
pub fn body_events(markdown: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let start = body_start(markdown);
    let events = parser_with_maths(&markdown[start..]).into_offset_iter();
    events.map(move |(event, range)| (event, range.start + start..range.end + start))
}

/// Escapes text that will stand within a line.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, c) in text.char_indices() {
        if is_markup(&text[..index], c, &text[index + c.len_utf8()..]) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Escapes text onto one line, to stand as a link's label or among markdown that someone else wrote.
pub fn escape_phrase(text: &str) -> String {
    let text = crate::one_line(text);
    let mut escaped = String::with_capacity(text.len());
    for (index, c) in text.char_indices() {
        let after = &text[index + c.len_utf8()..];
        match c {
            '[' => escaped.push_str(opening_bracket(after, "]")),
            _ if c == ']' || is_markup(&text[..index], c, after) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// An escaped `[` that cannot open maths, given the text after it and how that spells `]`. Only around a
/// few plain words, as in `\[1\]`, is a backslash safe.
pub fn opening_bracket(after: &str, closer: &str) -> &'static str {
    let rest = after.trim_start_matches(|c: char| c.is_alphanumeric() || " ,.-".contains(c));
    if after.starts_with(char::is_alphanumeric) && rest.starts_with(closer) { r"\[" } else { "&#91;" }
}

/// Whether `c` could be read as markup between these neighbours. `snake_case` and `R&D` could not.
pub fn is_markup(before: &str, c: char, after: &str) -> bool {
    match c {
        '\\' | '*' | '`' | '$' | '~' => true,
        '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
        '<' => !after.starts_with([' ', '=']),
        ']' => after.starts_with(['(', ':']),
        '&' => after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';'),
        _ => false,
    }
}

/// Escapes text that will open a line, where it could also start a heading, list, quote or rule.
pub fn escape_line(line: &str) -> String {
    guard_line_start(escape(line))
}

/// Keeps escaped text from starting a block.
pub fn guard_line_start(mut escaped: String) -> String {
    let digits = escaped.bytes().take_while(u8::is_ascii_digit).count();
    let opens_block = match escaped.as_bytes()[digits..] {
        [b'.' | b')'] | [b'.' | b')', b' ' | b'\t', ..] => digits > 0,
        [b'#' | b'>' | b'-' | b'+' | b'=' | b'|' | b':', ..] => digits == 0,
        _ => false,
    };
    if opens_block {
        escaped.insert(digits, '\\');
    }
    escaped
}

/// The text between the fences, and where the document proper starts.
pub fn front_matter(markdown: &str) -> Option<(&str, usize)> {
    let mut lines = markdown.split_inclusive('\n');
    let start = lines.next().filter(|line| line.trim_end() == "---")?.len();
    let mut end = start;
    for line in lines {
        if matches!(line.trim_end(), "---" | "...") {
            let inside = &markdown[start..end];
            // Prose between two rules is not front matter.
            let mut entries =
                inside.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
            return entries.next()?.contains(':').then_some((inside, end + line.len()));
        }
        end += line.len();
    }
    None
}

pub fn body_start(markdown: &str) -> usize {
    front_matter(markdown).map_or(0, |(_, end)| end)
}

pub fn front_matter_value<'a>(markdown: &'a str, key: &str) -> Option<&'a str> {
    let (_, value) = front_matter(markdown)?
        .0
        .lines()
        .filter_map(|line| line.split_once(':'))
        .find(|(name, _)| name.eq_ignore_ascii_case(key))?;
    let value = value.trim();
    let unquoted = [('"', '"'), ('\'', '\''), ('<', '>')]
        .into_iter()
        .find_map(|(open, close)| value.strip_prefix(open)?.strip_suffix(close));
    // `>` and `|` announce a value on the following lines.
    (!value.starts_with(['>', '|'])).then(|| unquoted.unwrap_or(value))
}
