//! Escapes and front matter, which need no parser.
//!
//! `\[` and `\(` open maths in our dialect, so brackets are never escaped that way: a link is broken at
//! its closing bracket instead.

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
    let mut escaped = escape(line);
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
        if line.trim_end() == "---" {
            let inside = &markdown[start..end];
            // Prose between two rules is not front matter.
            return inside.lines().next()?.contains(':').then_some((inside, end + line.len()));
        }
        end += line.len();
    }
    None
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
