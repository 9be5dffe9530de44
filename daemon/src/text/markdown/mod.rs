//! The little that the daemon needs to know of markdown. Rendering is the canvas's job.

mod rewrite;

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
pub use rabbithole_text::markdown::{front_matter, front_matter_value};

pub use self::rewrite::{escape, images, transplant};

fn parse(markdown: &str) -> Parser<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    Parser::new_ext(markdown, options)
}

/// The words of a document without their markup, and the way back to the source.
pub struct Plain {
    pub text: String,
    /// Where each run of `text` starts, and where it came from.
    runs: Vec<(usize, Range<usize>)>,
}

impl Plain {
    pub fn of(markdown: &str) -> Self {
        let mut plain = Self { text: String::new(), runs: Vec::new() };
        let skipped = front_matter(markdown).map_or(0, |(_, end)| end);
        for (event, source) in parse(&markdown[skipped..]).into_offset_iter() {
            match event {
                Event::Text(run) | Event::Code(run) | Event::Html(run) => {
                    plain.runs.push((plain.text.len(), source.start + skipped..source.end + skipped));
                    plain.text.push_str(&run);
                }
                _ if parts_words(&event) && plain.text.ends_with(|last| last != ' ') => plain.text.push(' '),
                _ => {}
            }
        }
        plain
    }

    /// The place in the markdown, to within a few bytes, of an offset in `text`.
    pub fn source_offset(&self, offset: usize) -> usize {
        let run = self.runs.partition_point(|(start, _)| *start <= offset).checked_sub(1);
        run.map_or(0, |run| {
            let (start, source) = &self.runs[run];
            (source.start + offset - start).min(source.end)
        })
    }
}

/// A block's start counts as well as its end: the text of a tight list item has no end of its own.
fn parts_words(event: &Event) -> bool {
    let is_styling =
        |tag| matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link);
    match event {
        Event::Start(tag) => !is_styling(tag.to_end()),
        Event::End(tag) => !is_styling(*tag),
        Event::InlineHtml(tag) => tag.trim_matches(['<', '>', '/', ' ']).eq_ignore_ascii_case("br"),
        Event::SoftBreak | Event::HardBreak | Event::Rule => true,
        _ => false,
    }
}

/// The language and content of each fenced block.
pub fn fences(markdown: &str) -> Vec<(String, String)> {
    let mut fences = Vec::new();
    let mut events = parse(markdown);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
            let content = events.by_ref().map_while(|event| match event {
                Event::Text(text) => Some(text.into_string()),
                _ => None,
            });
            fences
                .push((info.split_whitespace().next().unwrap_or_default().to_lowercase(), content.collect()));
        }
    }
    fences
}

/// The names after `asset:` in images, whether in markdown, in inline HTML or in a `show` block.
pub fn asset_names(markdown: &str) -> Vec<String> {
    let mut names = Vec::new();
    if !markdown.contains("asset:") {
        return names;
    }
    for event in parse(markdown) {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                names.extend(dest_url.strip_prefix("asset:").map(String::from))
            }
            Event::Html(html) | Event::InlineHtml(html) => names.extend(quoted_assets(&html)),
            _ => {}
        }
    }
    for (_, html) in fences(markdown).iter().filter(|(language, _)| language == "show") {
        names.extend(quoted_assets(html));
    }
    names.sort();
    names.dedup();
    names
}

fn quoted_assets(html: &str) -> impl Iterator<Item = String> {
    html.split(['"', '\'']).filter_map(|value| value.strip_prefix("asset:")).map(String::from)
}

/// Errs towards yes, but not for prices.
pub fn may_have_maths(markdown: &str) -> bool {
    let is_maths = |event| matches!(event, Event::InlineMath(_) | Event::DisplayMath(_));
    ["$$", r"\(", r"\[", r"\begin{"].iter().any(|opener| markdown.contains(opener))
        || Parser::new_ext(markdown, Options::ENABLE_MATH).any(is_maths)
}
