//! Citations and links to cards, read as the canvas reads them. One table of cases tests both.

use std::{collections::HashMap, ops::Range};

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Tag};
use rabbithole_text::markdown::body_start;
use url::form_urlencoded;

use super::{
    maths,
    syntax::{Plain, parse},
};
use crate::text::{one_line, splice};

const QUOTATION_MARKS: [char; 9] = ['"', '\'', '“', '”', '‘', '’', '„', '«', '»'];

/// `[text](cite:REF "quote")`.
#[derive(Debug, PartialEq)]
pub struct CiteLink {
    pub reference: String,
    /// On one line. Empty if the link has none.
    pub quote: String,
    pub source: Range<usize>,
    /// Between the brackets.
    pub label: Range<usize>,
}

#[derive(Debug, PartialEq)]
pub struct CardLink {
    /// Absent for the link's own hole.
    pub hole_id: Option<String>,
    pub node_id: String,
}

/// In the order of the text.
#[derive(Debug, Default)]
pub struct Links {
    pub citations: Vec<CiteLink>,
    pub cards: Vec<CardLink>,
}

/// From `](` to `)`.
struct Tail {
    source: Range<usize>,
    reference: String,
    quote: String,
}

pub fn may_cite(markdown: &str) -> bool {
    regex!("(?i-u)cite:").is_match(markdown)
}

pub fn may_link(markdown: &str) -> bool {
    regex!("(?i-u)cite:|card[:=]").is_match(markdown)
}

impl Links {
    /// Code, formulas and front matter hold none.
    pub fn of(markdown: &str) -> Self {
        let mut links = Self::default();
        if !may_link(markdown) {
            return links;
        }
        // Models write tails that CommonMark refuses. The parser gets a plain one of the same length, and
        // decides only whether a link stands there.
        let tails = tails(markdown);
        let plain = |tail: &Tail| (tail.source.clone(), format!("]({})", "x".repeat(tail.source.len() - 3)));
        let masked = maths::masked(&splice(markdown, tails.iter().map(plain).collect()));
        let mut tails: HashMap<_, _> = tails.into_iter().map(|tail| (tail.source.end, tail)).collect();
        let skipped = body_start(&masked);
        for (event, source) in parse(&masked[skipped..]).into_offset_iter() {
            let Event::Start(Tag::Link { dest_url, title, .. }) = event else { continue };
            let source = source.start + skipped..source.end + skipped;
            if let Some(Tail { source: tail, reference, quote }) = tails.remove(&source.end) {
                links.citations.push(CiteLink {
                    reference,
                    quote,
                    label: source.start + 1..tail.start,
                    source,
                });
            } else if let Some(reference) = dest_url.strip_prefix("cite:") {
                // Its address is in a definition, as in `[text][1]`.
                let written = &markdown[source.clone()];
                let label = source.start + 1..source.start + written.find("][").unwrap_or(written.len() - 1);
                links.citations.push(CiteLink {
                    reference: reference.into(),
                    quote: one_line(&title),
                    source,
                    label,
                });
            } else {
                links.cards.extend(card_link(&dest_url));
            }
        }
        links
    }
}

/// Reads `card:NODE`, `card:HOLE/NODE` and `#card=NODE`.
pub fn card_link(address: &str) -> Option<CardLink> {
    let parts = regex!(r"(?is)^(?:card:(?:([^/#]+)/)?([^#]+))?(?:#(.*))?$").captures(address)?;
    let part = |number: usize, name: &str| match parts.get(number) {
        Some(id) => Some(percent_decode_str(id.as_str()).decode_utf8_lossy().into_owned()),
        None => form_urlencoded::parse(parts.get(3)?.as_str().as_bytes())
            .find(|(key, id)| key == name && !id.is_empty())
            .map(|(_, id)| id.into_owned()),
    };
    Some(CardLink { hole_id: part(1, "hole"), node_id: part(2, "card")? })
}

/// A question's links, as `[[` writes them: each whole, with its label and its address.
fn in_question(question: &str) -> impl Iterator<Item = (Range<usize>, String, &str)> {
    regex!(r"\[(?:\\.|[^\\\[\]\n])*\]\((card:[^\s()]+)\)").captures_iter(question).filter_map(|link| {
        let label = Plain::of(link.get(0)?.as_str()).text.trim_end().into();
        Some((link.get(0)?.range(), label, link.get(1)?.as_str()))
    })
}

/// With only the label of each.
pub fn without_card_links(question: &str) -> String {
    splice(question, in_question(question).map(|(source, label, _)| (source, label)).collect())
}

fn tails(markdown: &str) -> Vec<Tail> {
    let head = regex!(r#"\]\(\s*<?(?i-u:cite):\s*<?([^\s()<>,"'“”‘’„«»]*)>?[\s,]*"#);
    let mut heads =
        head.captures_iter(markdown).map(|head| (head.get_match().range(), head[1].to_owned())).peekable();
    let mut tails = Vec::new();
    while let Some((head, reference)) = heads.next() {
        let rest = &markdown[head.end..heads.peek().map_or(markdown.len(), |(next, _)| next.start)];
        let rest = &rest[..regex!(r"\n[ \t>]*\r?\n").find(rest).map_or(rest.len(), |blank| blank.start())];
        if let Some((quote, length)) = quote_in(rest) {
            tails.push(Tail { source: head.start..head.end + length, reference, quote: unescaped(quote) });
        }
    }
    tails
}

/// The quote that `rest` starts with, and the length up to the link's end. Models seldom escape quotation
/// marks within it, so `")` ends it only outside its own parentheses, if there is such a place.
fn quote_in(rest: &str) -> Option<(&str, usize)> {
    if rest.starts_with(')') {
        return Some(("", 1));
    }
    let inside = rest.strip_prefix(QUOTATION_MARKS)?;
    let (mut chars, mut depth, mut first) = (inside.char_indices(), 0, None);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '(' => depth += 1,
            ')' => depth -= 1,
            _ if QUOTATION_MARKS.contains(&c) => {
                let Some(after) = inside[at + c.len_utf8()..].trim_start().strip_prefix(')') else {
                    continue;
                };
                let found = Some((&inside[..at], rest.len() - after.len()));
                if depth <= 0 {
                    return found;
                }
                first = first.or(found);
            }
            _ => {}
        }
    }
    first
}

/// As a link's title is read, with its backslashes and entities.
fn unescaped(quote: &str) -> String {
    let line = maths::unwrapped(quote);
    if !line.contains(['\\', '&']) {
        return one_line(&line);
    }
    let escape =
        |found: &regex::Captures| if &found[0] == "\"" { r#"\""#.into() } else { found[0].to_owned() };
    let link = format!("[](x \"{} \")", regex!(r#"\\.|""#).replace_all(&line, escape));
    let title = parse(&link).find_map(|event| match event {
        Event::Start(Tag::Link { title, .. }) => Some(one_line(&title)),
        _ => None,
    });
    title.unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[derive(serde::Deserialize)]
    struct Case {
        markdown: String,
        citations: Vec<(String, String)>,
    }

    #[test]
    fn the_shared_cases_have_the_citations_that_the_canvas_finds() {
        let cases = include_str!("../../../../tests/fixtures/markdown/citations.json");
        for Case { markdown, citations } in serde_json::from_str::<Vec<Case>>(cases).unwrap() {
            let found = Links::of(&markdown).citations.into_iter().map(|link| (link.reference, link.quote));
            assert_eq!(found.collect::<Vec<_>>(), citations, "{markdown}");
        }
    }

    #[test]
    fn a_link_to_a_card_may_name_its_hole() {
        let markdown =
            "[a](card:n) [b](card:h/n%201#page=2) [c](#card=m&text=x) [d](#page=7) `[e](card:code)` [f](x)";
        let found = Links::of(markdown).cards;
        let found: Vec<_> =
            found.iter().map(|link| (link.hole_id.as_deref(), link.node_id.as_str())).collect();
        assert_eq!(found, [(None, "n"), (Some("h"), "n 1"), (None, "m")]);
    }

    const PARTS: &str = r#"(\]\(cite:é |\[é\]\(cite:a "|"\)|<cite:b>|\n\[r\]: cite:c "d"\n|\[r\]|\[\]|[\[\]()"“'$`\\\n >界&]){0,30}"#;

    proptest! {
        #[test]
        fn any_markdown_has_citations_that_can_be_cut_out(markdown in PARTS) {
            for CiteLink { source, label, .. } in Links::of(&markdown).citations {
                prop_assert!(markdown.get(source).is_some() && markdown.get(label).is_some());
            }
        }
    }
}
