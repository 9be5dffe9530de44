//! What chunking needs to know of a document's markdown: its headings, and the bytes that are only syntax.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use rabbithole_text::markdown::body_events;

#[derive(Default)]
pub struct Outline {
    pub headings: Vec<Heading>,
    /// Escapes, and the brackets and addresses of links. In no order.
    pub syntax: Vec<Range<usize>>,
}

pub struct Heading {
    pub range: Range<usize>,
    pub level: HeadingLevel,
    pub text: String,
}

pub fn headings(markdown: &str) -> Vec<Heading> {
    outline(markdown).headings
}

pub fn outline(markdown: &str) -> Outline {
    let mut outline = Outline::default();
    let mut heading: Option<Heading> = None;
    // The end of the last piece of content. What lies between it and the next is syntax.
    let mut read = 0;
    for (event, range) in body_events(markdown) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                heading = Some(Heading { range, level, text: String::new() })
            }
            Event::End(TagEnd::Heading(_)) => outline.headings.extend(heading.take()),
            Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
                read = range.start + if matches!(tag, Tag::Link { .. }) { "[".len() } else { "![".len() };
                outline.syntax.push(range.start..read);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                outline.syntax.push(read.min(range.end)..range.end);
                read = range.end;
            }
            Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => {
                if read < range.start && markdown[..range.start].ends_with('\\') {
                    outline.syntax.push(range.start - 1..range.start);
                }
                if let Some(heading) = &mut heading {
                    heading.text.push_str(&text);
                }
                read = range.end;
            }
            Event::Start(_) => {}
            _ => read = range.end,
        }
    }
    outline
}
