//! Parsing markdown, and finding its words, fences and images.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
pub(super) use rabbithole_text::markdown::parser as parse;
use rabbithole_text::markdown::{body_start, escape_phrase, guard_line_start, parser_with_maths};
use rabbithole_text::pages;

/// Text on one line that markdown will show as it is.
pub fn escape(text: &str) -> String {
    guard_line_start(escape_phrase(text))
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
        let skipped = body_start(markdown);
        for (event, source) in parse(&markdown[skipped..]).into_offset_iter() {
            match event {
                Event::Html(run) if pages::is_marker(&run) => {}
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
            fences.push((language(&info), content.collect()));
        }
    }
    fences
}

/// As the canvas reads it from what follows a fence, which may be `{.check}` or `check{id=a}`.
pub(super) fn language(info: &str) -> String {
    let name = info.trim_start_matches(|c: char| c.is_whitespace() || "{.".contains(c));
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric() && !"_+#.-".contains(c));
    words.next().unwrap_or_default().to_lowercase()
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

/// The name in an `asset:` address.
pub fn asset_name(address: &str) -> Option<&str> {
    Some(address.strip_prefix("asset:")?.trim_start_matches('/'))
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
                names.extend(asset_name(&dest_url).map(String::from))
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
    html.split(['"', '\'']).filter_map(asset_name).map(String::from)
}

/// Errs towards yes, but not for prices.
pub fn may_have_maths(markdown: &str) -> bool {
    let is_maths = |event| matches!(event, Event::InlineMath(_) | Event::DisplayMath(_));
    ["$$", r"\(", r"\[", r"\begin{"].iter().any(|opener| markdown.contains(opener))
        || parser_with_maths(markdown).any(is_maths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fence_has_the_language_that_the_canvas_gives_it() {
        for info in ["check", "Check id=a", "{.check}", "check{id=a}", " check,x"] {
            assert_eq!(fences(&format!("```{info}\nx\n```")), [("check".into(), "x\n".into())]);
        }
    }
}
