//! Finding things in the HTML that markdown may hold.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

/// An opening or closing tag. Its ranges count in the markdown.
pub struct HtmlTag {
    pub source: Range<usize>,
    pub name: Range<usize>,
}

pub struct Attribute {
    /// With the space before it.
    pub source: Range<usize>,
    pub value: Range<usize>,
}

/// The tags of an event that is HTML, and none of any other.
pub fn tags(markdown: &str, event: &Event, source: &Range<usize>) -> Vec<HtmlTag> {
    if !matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
        return Vec::new();
    }
    let found = regex!(r#"</?([A-Za-z][A-Za-z0-9]*)(?:"[^"]*"|'[^']*'|[^<>"'])*>"#)
        .captures_iter(&markdown[source.clone()])
        .filter_map(|tag| {
            Some(HtmlTag { source: within(source, tag.get(0)?), name: within(source, tag.get(1)?) })
        });
    found.collect()
}

impl HtmlTag {
    pub fn attribute(&self, markdown: &str, name: &str) -> Option<Attribute> {
        let found = regex!(r#"\s+([A-Za-z:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"#)
            .captures_iter(&markdown[self.source.clone()])
            .find(|attribute| attribute[1].eq_ignore_ascii_case(name))?;
        let value = found.iter().skip(2).flatten().next()?;
        Some(Attribute { source: within(&self.source, found.get(0)?), value: within(&self.source, value) })
    }
}

fn within(outer: &Range<usize>, found: regex::Match) -> Range<usize> {
    outer.start + found.start()..outer.start + found.end()
}
