//! Finding the parts of markdown that may be edited, and editing them.

use std::{ops::Range, sync::LazyLock};

use pulldown_cmark::{Event, OffsetIter, Tag};
use regex::Regex;

/// Maths in TeX's own brackets. `\[1\]` is only a pair of brackets.
static TEX: LazyLock<Regex> = LazyLock::new(|| {
    let inside = r"(?:[^\\\n]|\\[^\]\n])";
    pattern(&format!(
        r"\\\(.+?\\\)|\\\[\s(?s:.+?)\\\]|\\\[{inside}+[=^_]{inside}*\\\]|\\begin\{{(?s:.+?)\\end\{{"
    ))
});

/// It ends before the sentence's own punctuation, and before a bracket that it did not open.
static BARE_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"https?://(?:[^\s<>()\[\]"]|\([^\s()]*\))*(?:[\w/=]|\([^\s()]*\))"#));

static PRICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9][0-9.,]* \["));

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are constants")
}

pub fn events(markdown: &str) -> OffsetIter<'_> {
    rabbithole_text::markdown::parser_with_maths(markdown).into_offset_iter()
}

/// For each byte, whether it is in code or maths.
pub fn verbatim(markdown: &str) -> Vec<bool> {
    let mut flags = vec![false; markdown.len()];
    for (event, range) in events(markdown) {
        let is_verbatim = match event {
            // In `$5[1]-$6` and `$5 [1] or 6$`, the dollars are money.
            Event::InlineMath(inside) => {
                !markdown[range.end..].starts_with(|c: char| c.is_ascii_digit()) && !PRICE.is_match(&inside)
            }
            Event::Code(_) | Event::DisplayMath(_) | Event::Start(Tag::CodeBlock(_)) => true,
            _ => false,
        };
        if is_verbatim {
            flags[range].fill(true);
        }
    }
    TEX.find_iter(markdown).for_each(|maths| flags[maths.range()].fill(true));
    flags
}

/// Those of links, and those in plain text, which the canvas makes links of.
pub fn addresses(markdown: &str) -> Vec<String> {
    let (mut is_off_limits, mut found) = (verbatim(markdown), Vec::new());
    for (event, range) in events(markdown) {
        if let Event::Start(Tag::Link { dest_url, .. }) = event {
            found.extend(dest_url.contains("://").then(|| dest_url.into_string()));
            is_off_limits[range].fill(true);
        }
    }
    let bare = BARE_ADDRESS.find_iter(markdown).filter(|address| !is_off_limits[address.start()]);
    found.extend(bare.map(|address| address.as_str().to_owned()));
    found.sort();
    found.dedup();
    found
}

/// An image loads as soon as it is shown, and its address can carry away what the model has read.
pub fn without_images(markdown: &str) -> String {
    let edit = |(event, range): (Event, Range<usize>)| match event {
        Event::Start(Tag::Image { .. }) => Some((range, String::new())),
        Event::Html(html) | Event::InlineHtml(html) if html.to_lowercase().contains("<im") => {
            Some((range, html.replace('<', "&lt;")))
        }
        _ => None,
    };
    let text = rabbithole_text::splice(markdown, events(markdown).filter_map(edit).collect());
    // Taking one out can join the halves of another.
    if events(&text).filter_map(edit).next().is_some() {
        text.replace("![", "! [").replace('<', "&lt;")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_address_is_found_in_a_link_or_bare_but_not_in_code() {
        let text = "See [a](https://a.example), <https://b.example>, (https://c.example/X_(y)) and \
                    https://d.example/?q=1.[1] Run `curl http://localhost:8080`.";
        let expected =
            ["https://a.example", "https://b.example", "https://c.example/X_(y)", "https://d.example/?q=1"];
        assert_eq!(super::addresses(text), expected);
    }
}
