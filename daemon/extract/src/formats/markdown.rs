//! Markdown, left as written apart from the addresses of local images.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};
use rabbithole_text::markdown::{body_start, front_matter_value};
use regex::{Regex, RegexSet};

use crate::assets::Assets;
use crate::{Document, Format, markup, title};

pub fn read(source: &str, assets: &mut Assets) -> Document {
    let (front_matter, body) = source.split_at(body_start(source));
    let edits = image_references(body)
        .into_iter()
        .filter_map(|(range, reference)| Some((range, assets.add_local(&reference)?)))
        .collect();
    Document::new(
        Format::Markdown,
        front_matter_value(source, "title").and_then(title::from_text).or_else(|| heading(source)),
        [front_matter, &rabbithole_text::splice(body, edits)].concat(),
    )
}

/// How many kinds of markup the text has that plain text seldom has by accident.
pub fn markup_count(text: &str) -> usize {
    static MARKUP: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new([
            r"(?m)(\A|\n\n)# \S.*(\n\n|\n?\z)|\A# \S.*\n[^#]",
            r"(?m)^#{2,6} [^\s#].*[^\s#]$",
            r"(?m)^```",
            r"(?m)(^|[\s!])\[[^\]\n]*\]\([^)\s]*[./#][^)\s]*\)",
            r"(?m)(^|\s)\*\*[^\s*][^*\n]*\*\*",
            r"(?m)^\|? *:?-{3,}:? *(\| *:?-{3,}:? *)+\|?$",
            r"(?m)^\$\$",
            r"(?m)^ *[-*] \[[ x]\] ",
            r"\A---\n[a-z_]+:",
        ])
        .unwrap()
    });
    MARKUP.matches(text).iter().count()
}

/// The first heading, if it is of the top level.
pub fn heading(markdown: &str) -> Option<String> {
    let mut events = markup::parser(&markdown[body_start(markdown)..])
        .skip_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })));
    let Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) = events.next()? else { return None };
    let mut text = String::new();
    let mut in_image = false;
    for event in events {
        match event {
            Event::End(TagEnd::Heading(_)) => break,
            Event::Start(Tag::Image { .. }) => in_image = true,
            Event::End(TagEnd::Image) => in_image = false,
            Event::Text(part) | Event::Code(part) | Event::InlineMath(part) if !in_image => {
                text.push_str(&part)
            }
            Event::SoftBreak => text.push(' '),
            _ => {}
        }
    }
    title::from_text(&text)
}

/// Where each image's address is written, and what it says. Code is not searched.
fn image_references(source: &str) -> Vec<(Range<usize>, String)> {
    let mut references = Vec::new();
    let mut events = markup::parser(source).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::Image { link_type: LinkType::Inline, dest_url, .. }) => {
                let label = events.by_ref().take_while(|(_, inner)| *inner != range);
                let label_end = label.map(|(_, inner)| inner.end).max().unwrap_or(range.start);
                let address = address_after("](", source, label_end..range.end);
                references.extend(address.map(|address| (address, dest_url.into_string())));
            }
            Event::Start(Tag::Image { id, dest_url, .. }) => {
                let definition = events.reference_definitions().get(&id);
                let address =
                    definition.and_then(|definition| address_after("]:", source, definition.span.clone()));
                references.extend(address.map(|address| (address, dest_url.into_string())));
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                references.extend(img_sources(source, range))
            }
            _ => {}
        }
    }
    references
}

/// The link destination that follows the first `opener` in `within`.
fn address_after(opener: &str, source: &str, within: Range<usize>) -> Option<Range<usize>> {
    let rest = source[within.clone()].split_once(opener)?.1.trim_start();
    let start = within.end - rest.len();
    if rest.starts_with('<') {
        return Some(start..start + rest.find('>')? + 1);
    }
    let mut depth = 0;
    let mut chars = rest.char_indices();
    while let Some((index, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ')' | ' ' | '\t' | '\n' => return Some(start..start + index),
            _ => {}
        }
    }
    Some(start..within.end)
}

fn img_sources(source: &str, html: Range<usize>) -> impl Iterator<Item = (Range<usize>, String)> {
    static IMG: LazyLock<Regex> = LazyLock::new(|| {
        let attributes = r#"(?:[^>"']|"[^"]*"|'[^']*')*?"#;
        Regex::new(&format!(
            r#"(?is)<!--.*?-->|<img{attributes}\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"#
        ))
        .unwrap()
    });
    IMG.captures_iter(&source[html.clone()]).filter_map(move |tag| {
        let value = tag.iter().skip(1).flatten().next()?;
        Some((html.start + value.start()..html.start + value.end(), value.as_str().replace("&amp;", "&")))
    })
}
