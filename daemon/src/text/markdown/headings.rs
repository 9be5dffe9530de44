//! Fitting a card's headings beneath its title.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::{
    html, maths,
    syntax::{Plain, parse},
};
use crate::text::{one_line, splice};

pub const DEEPEST_HEADING: usize = 6;

enum Written {
    Hashes,
    /// Over a line of `=` or `-`, with its words.
    Underlined(String),
    /// The digit of a tag.
    Html,
}

/// Moves the headings down together until none is above `highest`, and drops a first one that only repeats
/// the title.
pub fn under_title(markdown: &str, title: &str, highest: usize) -> String {
    let (mut edits, mut headings) = (Vec::new(), Vec::<(usize, Range<usize>, Written)>::new());
    for (event, source) in parse(&maths::masked(markdown)).into_offset_iter() {
        for tag in html::tags(markdown, &event, &source) {
            if let [b'h' | b'H', digit @ b'1'..=b'6'] = *markdown[tag.name.clone()].as_bytes() {
                headings.push((usize::from(digit - b'0'), tag.name.start + 1..tag.name.end, Written::Html));
            }
        }
        let Event::Start(Tag::Heading { level, .. }) = event else { continue };
        let (level, block) = (level as usize, markdown[source.clone()].trim_end());
        if source.start == 0 && Plain::of(block).text.trim() == one_line(title) {
            let rest = markdown[source.end..].trim_start_matches(['\r', '\n']);
            edits.push((0..markdown.len() - rest.len(), String::new()));
        } else if let Some((above, _)) = block.rsplit_once('\n') {
            let words = Written::Underlined(maths::unwrapped(above));
            headings.push((level, source.start..source.start + block.len(), words));
        } else if let Some(at) = block.find(&"#".repeat(level)) {
            headings.push((level, source.start + at..source.start + at + level, Written::Hashes));
        }
    }
    let shift = headings.iter().map(|(level, ..)| highest.saturating_sub(*level)).max().unwrap_or(0);
    edits.extend(headings.into_iter().filter(|_| shift > 0).map(|(level, source, written)| {
        let level = (level + shift).min(DEEPEST_HEADING);
        let replacement = match written {
            Written::Hashes => "#".repeat(level),
            Written::Underlined(words) => format!("{} {words}", "#".repeat(level)),
            Written::Html => level.to_string(),
        };
        (source, replacement)
    }));
    splice(markdown, edits)
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_heading_outranks_the_title() {
        for (markdown, expected) in [
            ("# A\n\n## B\n\n###### C", "### A\n\n#### B\n\n###### C"),
            ("#### Low enough", "#### Low enough"),
            ("# The *title*\n\n## B\n\n## The title", "### B\n\n### The title"),
            ("Two\nlines\n===\nText\n\n> B\n> ---", "### Two lines\nText\n\n> #### B"),
            ("- # A\n\n  # $x$ #", "- ### A\n\n  ### $x$ #"),
            ("<H2 id=a>A</H2>\n\n### B", "<H3 id=a>A</H3>\n\n#### B"),
            ("```\n# code\n```\n\n$$\na\n=\nb\n$$", "```\n# code\n```\n\n$$\na\n=\nb\n$$"),
        ] {
            assert_eq!(super::under_title(markdown, "The title", 3), expected);
        }
    }
}
