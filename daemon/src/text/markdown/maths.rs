//! Formulas, found by the rules of the canvas (`web/src/model/markdown/maths.ts`). One table of cases tests both.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag};
use regex::Regex;

use super::syntax::{language, parse};
use crate::text::splice;

/// How far a closer is looked for, so that many openers without one cost little.
const FORMULA_BYTES: usize = 20_000;

enum Form {
    /// `$x$` or `$$x$$`.
    Dollars,
    /// `\(x\)` or `` $`x`$ ``.
    Inline,
    /// `\[x\]`.
    Brackets,
    Environment,
    /// The `$` of a price or a variable, which other programs take for an opener.
    Lookalike,
}

/// With every formula between `$` or `$$`, and no other text that looks like one.
pub fn with_dollars(markdown: &str) -> String {
    let mut edits = Vec::new();
    for (source, form) in formulas(markdown) {
        let Range { start, end } = source;
        let inner = || &markdown[start + 2..end - 2];
        let replacement = match form {
            Form::Dollars => continue,
            Form::Lookalike => r"\$".into(),
            Form::Brackets => format!("$${}$$", inner()),
            Form::Environment => {
                let margin = margin(markdown, start);
                format!("$$\n{margin}{}\n{margin}$$", &markdown[start..end])
            }
            Form::Inline => {
                let tex = unwrapped(inner());
                // A space may not come last, and TeX's `\ ` without it would escape the closer.
                let filler = if tex.is_empty() || tex.ends_with('\\') { " {}" } else { "" };
                // A closer before a digit or another opener does not count.
                let is_crowded = regex!(r"^(?:[0-9$]|\\\()").is_match(&markdown[end..]);
                format!("${}${}", (tex + filler).trim_start(), if is_crowded { " " } else { "" })
            }
        };
        edits.push((source, replacement));
    }
    for (event, source) in parse(markdown).into_offset_iter() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event
            && language(&info) == "math"
        {
            let block = markdown[source.clone()].trim_end();
            // A blank line would end the formula.
            let is_tex = |line: &&str| !regex!(r"^[\s>]*(?:```+|~~~+)?\s*$").is_match(line);
            let tex: String = block.lines().skip(1).filter(is_tex).flat_map(|line| [line, "\n"]).collect();
            let replacement = format!("$$\n{tex}{}$$", margin(markdown, source.start));
            edits.push((source.start..source.start + block.len(), replacement));
        }
    }
    splice(markdown, edits)
}

/// Where each formula is, with its delimiters.
pub fn formulas_in(markdown: &str) -> impl Iterator<Item = Range<usize>> {
    formulas(markdown)
        .into_iter()
        .filter(|(_, form)| !matches!(form, Form::Lookalike))
        .map(|(source, _)| source)
}

/// The same length, with each formula blanked so that a parser finds no heading or link in it.
pub fn masked(markdown: &str) -> String {
    let blank = |source: Range<usize>| {
        let bytes = markdown[source.clone()].bytes();
        (source, bytes.map(|byte| if byte == b'\n' { '\n' } else { 'x' }).collect::<String>())
    };
    splice(markdown, formulas_in(markdown).map(blank).collect())
}

/// Wrapped lines as one, without the marks of a quote around them.
pub fn unwrapped(lines: &str) -> String {
    regex!(r"\s*\n[ \t>]*").replace_all(lines.trim(), " ").trim_end().into()
}

fn formulas(markdown: &str) -> Vec<(Range<usize>, Form)> {
    if !markdown.contains(['$', '\\']) {
        return Vec::new();
    }
    let mut verbatim = verbatim(markdown).into_iter().peekable();
    let (mut found, mut at, mut paragraph_end) = (Vec::new(), 0, 0);
    while let Some(skipped) = markdown[at..].find(['$', '\\']) {
        at += skipped;
        while verbatim.next_if(|range| range.end <= at).is_some() {}
        if let Some(range) = verbatim.peek().filter(|range| range.start <= at) {
            at = range.end;
            continue;
        }
        if paragraph_end <= at {
            let blank_line = regex!(r"\n[ \t>]*\r?\n").find_at(markdown, at);
            paragraph_end = blank_line.map_or(markdown.len(), |line| line.start());
        }
        let rest = &markdown[at..markdown.floor_char_boundary(paragraph_end.min(at + FORMULA_BYTES))];
        let before = &markdown[..at];
        match block_at(before, rest).or_else(|| inline_at(before, rest)) {
            Some((length, form)) => {
                found.push((at..at + length, form));
                at += length;
            }
            None => at += if rest.starts_with(r"\\") || rest.starts_with(r"\$") { 2 } else { 1 },
        }
    }
    found
}

/// Code, HTML and addresses, in order.
fn verbatim(markdown: &str) -> Vec<Range<usize>> {
    let parser = parse(markdown);
    let mut ranges: Vec<_> =
        parser.reference_definitions().iter().map(|(_, link)| link.span.clone()).collect();
    ranges
        .extend(regex!(r"https?://[[:graph:]&&[^\\)]]+").find_iter(markdown).map(|address| address.range()));
    for (event, source) in parser.into_offset_iter() {
        match event {
            Event::Code(_) | Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::CodeBlock(_)) => {
                ranges.push(source);
            }
            Event::Start(
                Tag::Link { link_type: LinkType::Inline, .. }
                | Tag::Image { link_type: LinkType::Inline, .. },
            ) => ranges.extend(markdown[source.clone()].rfind("](").map(|at| source.start + at..source.end)),
            _ => {}
        }
    }
    ranges.sort_by_key(|range| range.start);
    ranges
}

/// A formula that has its lines to itself.
fn block_at(before: &str, rest: &str) -> Option<(usize, Form)> {
    let opener = regex!(concat!(
        r"^(?:\$\$|\\\[|\\begin\{((?:align|alignat|aligned|equation|gather|gathered|multline|eqnarray|split",
        r"|cases|array|[pbBvV]?matrix|CD)\*?)\})"
    ));
    let opener = opener.captures(rest)?;
    let markers = line_markers(before)?;
    let (closer, form) = match (&opener[0], opener.get(1)) {
        (_, Some(name)) => (format!(r"\end{{{}}}", name.as_str()), Form::Environment),
        ("$$", _) => ("$$".into(), Form::Dollars),
        _ => (r"\]".into(), Form::Brackets),
    };
    let (tex, after) = rest[opener[0].len()..].split_once(&closer)?;
    let ends_line = after.lines().next().is_none_or(|line| line.trim().is_empty());
    let tex = if markers.contains('>') { regex!(r"\n[ \t>]*").replace_all(tex, "\n") } else { tex.into() };
    // Escaped plain text can have brackets on lines of their own, but then its lines end in hard breaks.
    let is_maths = !matches!(form, Form::Brackets)
        || looks_like_tex(&tex)
        || (regex!(r"^\r?\n|[=+<>]").is_match(&tex) && !regex!(r"(?:^|[^\\])\\\n| {2}\n").is_match(&tex));
    (ends_line && is_maths).then_some((rest.len() - after.len(), form))
}

fn inline_at(before: &str, rest: &str) -> Option<(usize, Form)> {
    let inside = |form: &Regex| form.captures(rest).and_then(|found| Some(found.get(1)?.as_str()));
    if let Some(tex) = inside(regex!(r"(?s)^\$\$((?:\\.|[^\\$`])+)\$\$")) {
        let is_even = tex.starts_with(char::is_whitespace) == tex.ends_with(char::is_whitespace);
        return (is_even && !tex.trim().is_empty()).then_some((tex.len() + 4, Form::Dollars));
    }
    if let Some(tex) =
        inside(regex!(r"^\$`([^`\n]+)`\$")).or_else(|| inside(regex!(r"^\\\(((?:\\[^()]|[^\\])+)\\\)")))
    {
        return Some((tex.len() + 4, Form::Inline));
    }
    if let Some(tex) = inside(regex!(r"^\\\[((?:\\[^\[\]]|[^\\])+)\\\]")) {
        return looks_like_tex(tex).then_some((tex.len() + 4, Form::Brackets));
    }
    let tex = inside(regex!(r"^\$((?:\\.|[^\\$`\n])+)\$"))?;
    let next = rest[tex.len() + 2..].chars().next().unwrap_or(' ');
    if before.ends_with('$') || tex.trim() != tex || next == '$' || next.is_ascii_digit() {
        return None;
    }
    let is_text = is_price(tex) || is_variable(tex, next);
    Some(if is_text { (1, Form::Lookalike) } else { (tex.len() + 2, Form::Dollars) })
}

/// As in "$5 here, 6$ there".
fn is_price(tex: &str) -> bool {
    regex!(r"^[0-9][0-9.,]*\s+\p{L}{2,}[\s,]").is_match(tex) && !tex.contains(['\\', '^', '_', '='])
}

/// As in `$HOME/$PATH` and `${a}${b}`, but not `$n$th`.
fn is_variable(tex: &str, next: char) -> bool {
    (next.is_ascii_alphabetic() || "_{(".contains(next))
        && !tex.contains('\\')
        && (regex!(r#"(?:^|[^^])[-+/:;,.=>_"\[]$|^\{[0-9A-Za-z_]+\}$"#).is_match(tex)
            || (regex!(r"^[A-Z_]{2,}$").is_match(tex) && next.is_ascii_uppercase()))
}

/// `\[1\]` is also how markdown writes plain brackets.
fn looks_like_tex(tex: &str) -> bool {
    regex!(r"\\[A-Za-z]|[\^_]").is_match(&regex!(r"\\[^A-Za-z]").replace_all(tex, ""))
        || (tex.starts_with(' ') && tex.ends_with(' ') && !tex.trim().is_empty())
}

/// The marks of lists and quotes that the last line of `text` consists of, unless it holds more.
fn line_markers(text: &str) -> Option<&str> {
    let above = text.trim_end_matches(|c: char| c.is_ascii_digit() || " \t>-*+.)".contains(c));
    let markers = &text[above.len()..];
    let are_markers = regex!(r"^(?:[ \t>]|[-*+] |[0-9]+[.)] )*$").is_match(markers);
    (are_markers && (above.is_empty() || above.ends_with('\n'))).then_some(markers)
}

/// What a line starts with to stay in the same lists and quotes as the block at `at`.
fn margin(markdown: &str, at: usize) -> String {
    line_markers(&markdown[..at]).unwrap_or_default().replace(|c: char| c != '>' && c != '\t', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    struct Case {
        markdown: String,
        dollars: Option<String>,
    }

    #[test]
    fn the_shared_cases_are_written_with_dollars() {
        let cases = include_str!("../../../../tests/fixtures/markdown/maths.json");
        for Case { markdown, dollars } in serde_json::from_str::<Vec<Case>>(cases).unwrap() {
            assert_eq!(&with_dollars(&markdown), dollars.as_ref().unwrap_or(&markdown));
            assert_eq!(masked(&markdown).len(), markdown.len());
        }
    }
}
