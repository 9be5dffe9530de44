//! Finding selected words, which are rendered text, in the markdown they came from.

use std::ops::Range;

use rabbithole_wire::Origin;

use crate::text::{self, markdown::Plain};

const SIDE_BYTES: usize = 700;
/// How far past the line that the page named we look for the words.
const SEARCHED_BYTES: usize = 256 << 10;
const END_CHARS: usize = 24;

/// The markdown around the selection, in about `room` bytes at most. For a follow-up, the opening.
pub fn around<'a>(markdown: &'a str, origin: &Origin, room: usize) -> &'a str {
    let selected = locate(markdown, origin);
    let side = SIDE_BYTES.min(room / 4);
    let from = markdown.ceil_char_boundary(selected.start.saturating_sub(side));
    let to = markdown.floor_char_boundary((selected.end + side).min(from + room * 3 / 4));

    // Start and end on whole paragraphs, or else whole words, where that costs none of the selection.
    let (before, after) =
        (&markdown[from..selected.start], markdown.get(selected.end..to).unwrap_or_default());
    let start =
        before.find("\n\n").or_else(|| before.find(' ')).filter(|_| from > 0).map_or(from, |at| from + at);
    let end = after.rfind("\n\n").or_else(|| after.rfind(' ')).filter(|_| to < markdown.len());
    markdown[start..end.map_or(to, |at| selected.end + at)].trim()
}

fn locate(markdown: &str, origin: &Origin) -> Range<usize> {
    let anchor = origin.anchor.clone().unwrap_or_default();
    let line_start = anchor.line.map(|line| text::offset_of_line(markdown, line));
    let near = line_start.and_then(|start| {
        let found = find(&markdown[start..markdown.floor_char_boundary(start + SEARCHED_BYTES)], origin)?;
        Some(start + found.start..start + found.end)
    });
    let fallback = line_start.unwrap_or(0);
    near.or_else(|| find(markdown, origin)).unwrap_or(fallback..fallback)
}

fn find(markdown: &str, origin: &Origin) -> Option<Range<usize>> {
    let words = &origin.selected_text;
    if words.is_empty() {
        return None;
    }
    let plain = Plain::of(markdown);
    let anchor = origin.anchor.clone().unwrap_or_default();
    let head: String = words.chars().take(END_CHARS).collect();
    let attempts = [format!("{}{words}{}", anchor.prefix, anchor.suffix), words.clone(), head];
    let found = attempts.iter().find_map(|needle| text::find_words(&plain.text, needle));
    let Some(found) = found else { return markdown.find(words.as_str()).map(|at| at..at + words.len()) };
    let start = markdown.floor_char_boundary(plain.source_offset(found.start));
    Some(start..markdown.ceil_char_boundary(plain.source_offset(found.end).max(start + words.len())))
}

#[cfg(test)]
mod tests {
    use rabbithole_wire::Anchor;

    use super::*;

    #[test]
    fn the_context_is_the_markdown_that_was_selected_in() {
        let filler = "Filler sentence, nothing more.\n\n".repeat(100);
        let document = format!(
            "# Top\n\nA repeated phrase, first.\n\n{filler}Bits are **set** by [`k` hashes](https://example.com/x) in $m/n$ time.\n\n\
             {filler}A repeated phrase, second.\n\n{filler}最后一段讲布隆过滤器。"
        );
        let second = text::line_at(&document, document.find("A repeated phrase, second").unwrap());
        let on_line = Some(Anchor { line: Some(second), ..Anchor::default() });
        let by_suffix = Some(Anchor { suffix: ", second".into(), ..Anchor::default() });
        for (selected, anchor, expected) in [
            ("", None, "# Top"),
            (
                "set by k hashes in $m/n$",
                None,
                "Bits are **set** by [`k` hashes](https://example.com/x) in $m/n$ time.",
            ),
            ("repeated phrase", None, "phrase, first."),
            ("repeated phrase", on_line, "phrase, second."),
            ("repeated phrase", by_suffix, "phrase, second."),
            ("布隆", None, "最后一段讲布隆过滤器。"),
            ("words that are nowhere", None, "# Top"),
        ] {
            let origin = Origin { selected_text: selected.into(), anchor, ..Origin::default() };
            let context = around(&document, &origin, 5000);
            assert!(context.contains(expected) && context.len() < 1600, "{selected:?} gave {context:?}");
        }
    }
}
