//! Cutting a page into passages short enough to choose among.

use pulldown_cmark::{Event, Tag};
use rabbithole_extract::Document;
use rabbithole_text::{first_bytes, first_chars, splice};
use unicode_segmentation::UnicodeSegmentation;

use super::{citations, evidence::Passage, prose};
use crate::terminal::printable;

/// A passage ends with the paragraph that takes it past this.
const SHORTEST_BYTES: usize = 350;
const LONGEST_BYTES: usize = 900;
/// About 300 printed pages.
const DOCUMENT_BYTES: usize = 1 << 20;
const HEADING_CHARS: usize = 120;
const FENCE: &str = "```";

pub fn of_document(Document { markdown, pages, .. }: &Document) -> Vec<Passage> {
    if pages.is_empty() {
        return cut(&clean(first_bytes(markdown, DOCUMENT_BYTES)));
    }
    let pages = pages.iter().filter(|page| page.range.start < DOCUMENT_BYTES);
    let on_page = |page: &rabbithole_extract::Page| {
        let (text, number) = (markdown.get(page.range.clone()).unwrap_or_default(), page.number);
        let text = text.trim_start().trim_start_matches(&format!("[Page {number}]"));
        cut(&clean(text)).into_iter().map(move |passage| Passage { page: Some(number.into()), ..passage })
    };
    pages.flat_map(on_page).collect()
}

/// Without addresses, which waste the budget, or the text's own `[12]`, which a model would copy.
pub fn clean(markdown: &str) -> String {
    let text = citations::strip(&prose::without_images(&printable(markdown)));
    let mut edits = Vec::new();
    for (event, range) in prose::events(&text) {
        if let Event::Start(Tag::Link { .. }) = event
            && text[range.clone()].starts_with('[')
            && let Some(close) = text[range.clone()].rfind("](")
        {
            edits.extend([
                (range.start..range.start + 1, String::new()),
                (range.start + close..range.end, String::new()),
            ]);
        }
    }
    splice(&text, edits)
}

fn cut(markdown: &str) -> Vec<Passage> {
    let mut cutter = Cutter::default();
    for line in markdown.split_inclusive('\n') {
        let heading = line.strip_prefix('#').and_then(|rest| rest.trim_start_matches('#').strip_prefix(' '));
        if let Some(heading) = heading.filter(|_| !cutter.is_in_code) {
            cutter.end_passage();
            cutter.heading = Some(first_chars(heading.trim(), HEADING_CHARS).replace(['\\', '*', '`'], ""));
        } else if line.trim().is_empty() && !cutter.is_in_code && cutter.text.len() >= SHORTEST_BYTES {
            cutter.end_passage();
        } else if line.trim_start().starts_with(FENCE) {
            cutter.text.push_str(line);
            cutter.is_in_code ^= true;
        } else {
            line.split_sentence_bounds().for_each(|sentence| cutter.add(sentence));
        }
    }
    cutter.end_passage();
    cutter.passages
}

#[derive(Default)]
struct Cutter {
    passages: Vec<Passage>,
    text: String,
    heading: Option<String>,
    is_in_code: bool,
}

impl Cutter {
    fn add(&mut self, mut sentence: &str) {
        while !sentence.is_empty() {
            let (piece, rest) = sentence.split_at(sentence.floor_char_boundary(LONGEST_BYTES));
            if self.text.len() + piece.len() > LONGEST_BYTES {
                self.end_passage();
            }
            self.text.push_str(piece);
            sentence = rest;
        }
    }

    /// A listing that is cut is closed, and opened again in the next passage.
    fn end_passage(&mut self) {
        let mut text = std::mem::take(&mut self.text).trim().to_owned();
        if self.is_in_code {
            text = format!("{text}\n{FENCE}");
            self.text = format!("{FENCE}\n");
        }
        if text.chars().any(char::is_alphanumeric) {
            self.passages.push(Passage { text, heading: self.heading.clone(), ..Passage::default() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_images_and_footnote_marks_go() {
        let page = r"A [*filter*](https://a.example/x) is small.[\[12\]](#cite-12) ![Chart](c.png)`a[1]` is set [3].";
        assert_eq!(clean(page), "A *filter* is small. `a[1]` is set.");
    }

    #[test]
    fn passages_are_short_and_keep_their_headings_and_fences() {
        let page =
            format!("# One\n\n{}\n\n## Two\n\n```sh\n{}```\n", "語".repeat(700), "# a comment\n".repeat(100));
        let passages = cut(&page);
        assert!(passages.iter().all(|passage| passage.text.len() <= LONGEST_BYTES + 2 * FENCE.len()));
        let under = |name| passages.iter().filter(move |passage| passage.heading.as_deref() == Some(name));
        assert_eq!(under("One").map(|passage| &*passage.text).collect::<String>(), "語".repeat(700));
        assert_eq!(
            under("Two").map(|passage| passage.text.matches(FENCE).count()).collect::<Vec<_>>(),
            [2, 2]
        );
    }
}
