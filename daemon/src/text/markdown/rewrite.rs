//! Changing markdown in place, leaving every other byte as its author wrote it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::{front_matter, parse};
use crate::text::{one_line, splice};

/// Text on one line that markdown will show as it is.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in one_line(text).char_indices() {
        let opens_list = matches!(c, '-' | '+' | '=') && at == 0
            || matches!(c, '.' | ')') && escaped.parse::<u32>().is_ok();
        if opens_list || r"\`*_[]<>#|~$&".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

pub struct Image {
    pub address: String,
    pub alt: String,
    pub source: Range<usize>,
}

pub fn images(markdown: &str) -> Vec<Image> {
    let mut images = Vec::new();
    let mut events = parse(markdown).into_offset_iter();
    while let Some((event, source)) = events.next() {
        if let Event::Start(Tag::Image { dest_url, .. }) = event {
            let inside = events
                .by_ref()
                .map(|(event, _)| event)
                .take_while(|event| *event != Event::End(TagEnd::Image));
            let alt = inside.filter_map(|event| match event {
                Event::Text(text) | Event::Code(text) => Some(text.into_string()),
                _ => None,
            });
            images.push(Image { address: dest_url.into_string(), alt: alt.collect(), source });
        }
    }
    images
}

/// Readies a card to stand among others in another program: no front matter, addresses passed through
/// `resolve`, footnotes and link labels made its own by `number`, and no fence left open.
pub fn transplant(markdown: &str, number: usize, resolve: impl Fn(&str) -> Option<String>) -> String {
    let markdown =
        markdown[front_matter(markdown).map_or(0, |(_, end)| end)..].trim_start_matches('\n').trim_end();
    let mut edits = Vec::new();
    let mut readdress = |source: &Range<usize>, address: &str| {
        let at = markdown[source.clone()]
            .rfind(address)
            .filter(|_| !address.is_empty())
            .map(|at| source.start + at);
        edits.extend(at.and_then(|at| Some((at..at + address.len(), resolve(address)?))));
    };
    let parser = parse(markdown);
    let mut others = Vec::new();
    let prefix = if number > 0 { format!("{number}-") } else { String::new() };
    let insert = |at: usize, text: String| (at..at, text);
    for (_, definition) in parser.reference_definitions().iter() {
        readdress(&definition.span, &definition.dest);
        let label = markdown[definition.span.clone()].find('[');
        others.extend(label.map(|at| insert(definition.span.start + at + 1, prefix.clone())));
    }
    for (event, source) in parser.into_offset_iter() {
        match event {
            Event::Start(
                Tag::Image { dest_url, link_type, id, .. } | Tag::Link { dest_url, link_type, id, .. },
            ) => {
                let last_bracket = |end: usize| markdown[..end].rfind('[').map_or(end, |at| at + 1);
                match link_type {
                    LinkType::Inline => readdress(&source, &dest_url),
                    _ if prefix.is_empty() => {}
                    LinkType::Reference => others.push(insert(last_bracket(source.end), prefix.clone())),
                    LinkType::Shortcut => others.push(insert(source.end, format!("[{prefix}{id}]"))),
                    LinkType::Collapsed => {
                        let end = source.end + if markdown[..source.end].ends_with("[]") { 0 } else { 2 };
                        others.push(insert(end - 1, format!("{prefix}{id}")));
                    }
                    _ => {}
                }
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                html.split(['"', '\''])
                    .filter(|value| value.starts_with("asset:"))
                    .for_each(|value| readdress(&source, value));
            }
            Event::FootnoteReference(_) | Event::Start(Tag::FootnoteDefinition(_)) => {
                let label = markdown[source.clone()].find("[^").map(|at| source.start + at + 2);
                others.extend(label.map(|at| insert(at, prefix.clone())));
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) if source.end == markdown.len() => {
                let block = &markdown[source.clone()];
                let fence = &block[..block.len() - block.trim_start_matches(['`', '~']).len()];
                let is_top_level = source.start == 0 || markdown[..source.start].ends_with('\n');
                if is_top_level
                    && !block.rsplit_once('\n').is_some_and(|(_, last)| last.trim().starts_with(fence))
                {
                    others.push(insert(source.end, format!("\n{fence}")));
                }
            }
            _ => {}
        }
    }
    edits.extend(others);
    splice(markdown, edits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transplanted_card_keeps_to_itself() {
        let resolve = |address: &str| address.strip_prefix("asset:").map(|name| format!("assets/{name}"));
        for (markdown, expected) in [
            ("---\nurl: x\n---\n\nText\n", "Text"),
            ("![asset:a.png](asset:a.png) `asset:a.png`", "![asset:a.png](assets/a.png) `asset:a.png`"),
            ("![a][r]\n\n[r]: asset:a.png", "![a][7-r]\n\n[7-r]: assets/a.png"),
            ("<img src=\"asset:a.png\">", "<img src=\"assets/a.png\">"),
            ("Fact[^1]\n\n[^1]: Source", "Fact[^7-1]\n\n[^7-1]: Source"),
            ("````rust\nlet x", "````rust\nlet x\n````"),
            ("```\ncode\n```", "```\ncode\n```"),
        ] {
            assert_eq!(transplant(markdown, 7, resolve), expected);
        }
    }

    #[test]
    fn escaped_text_renders_as_itself() {
        for text in ["<b>x</b> &amp; *y*", "1. [a](b) `c`", "- # $5 \\ a_b_ ~~z~~"] {
            assert_eq!(super::super::Plain::of(&escape(text)).text.trim_end(), text);
        }
    }
}
