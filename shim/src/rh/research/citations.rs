//! Finding the citations in a text, however a model wrote them. Code, maths, links and `arr[5]` are not citations.

use std::{ops::Range, sync::LazyLock};

use pulldown_cmark::{Event, Tag};
use regex::Regex;

use super::prose::{self, pattern};

/// `[1]`, `[1, 2]`, `[1-3]`, `[^1]`, `[Source 1]`, `[1, p. 4]`, `\[1\]`, `[[1]]` or `【1†…】`. No source is
/// numbered 0 or 2024, so `[0, 1]` and `[2024]` are only text.
static CITATION: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"(?:\^|sources? ?)?[1-9][0-9]{0,2}";
    let list = format!(r"{number}(?: ?(?:[,;，、–—-]|,? ?and) ?{number})*");
    pattern(&format!(
        r"(?i)\[\[({list})\]\]|(?:\\?\[|【) ?({list})(?:, pp?\. ?[0-9–-]+|†[^\]】\n]*)? ?(?:\\?\]|】)"
    ))
});
/// A name with brackets hard against it, and what follows them.
static INDEXED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)([A-Za-z_][A-Za-z0-9_]*)(?:\[[0-9, :-]+\])+(\.\B|[,;:!?]\B|$)?"));
static PLAIN_WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Za-z][a-z]{3,}$"));
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9]+)(?: ?[–—-] ?([0-9]+))?"));

/// Citations that stand side by side.
pub struct Citation {
    pub range: Range<usize>,
    pub numbers: Vec<usize>,
}

/// `sources` is how many there are.
pub fn find(markdown: &str, sources: usize) -> Vec<Citation> {
    let mut is_off_limits = prose::verbatim(markdown);
    let mut found = Vec::new();
    for (event, range) in prose::events(markdown) {
        let (Event::Start(Tag::Link { .. }) | Event::InlineHtml(_)) = event else { continue };
        // `[1](address)` is a citation, to an address that we do not take on trust.
        let written = &markdown[range.clone()];
        let label = written.rfind("](").map_or("", |close| &written[..=close]);
        let inner = label.get(1..label.len().saturating_sub(1)).unwrap_or_default();
        let is_whole = |text: &&str| CITATION.find(text).is_some_and(|found| found.len() == text.len());
        if let Some(label) = [label, inner].into_iter().find(is_whole).filter(|_| !is_off_limits[range.start])
        {
            found.extend(
                CITATION
                    .captures(label)
                    .map(|written| Citation { range: range.clone(), numbers: numbers(&written) }),
            );
        }
        is_off_limits[range].fill(true);
    }
    for indexed in INDEXED.captures_iter(markdown).filter(|indexed| !is_cited_word(indexed, sources)) {
        is_off_limits[indexed.get_match().range()].fill(true);
    }
    let plain = CITATION.captures_iter(markdown);
    let plain =
        plain.map(|written| Citation { range: written.get_match().range(), numbers: numbers(&written) });
    found.extend(plain.filter(|citation| !is_off_limits[citation.range.start]));
    found.sort_by_key(|citation| citation.range.start);
    found.dedup_by(|next, last| {
        let between = markdown.get(last.range.end..next.range.start).unwrap_or_default();
        let is_beside = matches!(between, "" | " " | "," | ", ");
        if is_beside {
            last.range.end = next.range.end;
            last.numbers.append(&mut next.numbers);
        }
        is_beside
    });
    found
}

/// Some models write `is fast[1].` In any doubt the brackets are an index, since that changes no text.
fn is_cited_word(indexed: &regex::Captures, sources: usize) -> bool {
    let cited: Vec<_> = CITATION.captures_iter(&indexed[0]).flat_map(|written| numbers(&written)).collect();
    let ends_a_clause = indexed.get(2).is_some();
    ends_a_clause && PLAIN_WORD.is_match(&indexed[1]) && cited.iter().all(|number| *number <= sources)
}

fn numbers(written: &regex::Captures) -> Vec<usize> {
    let list = written.get(1).or(written.get(2)).map_or("", |list| list.as_str());
    let span = |span: regex::Captures| {
        let first: usize = span[1].parse().unwrap_or_default();
        let last = span.get(2).and_then(|last| last.as_str().parse().ok()).unwrap_or(first);
        first.min(last)..=first.max(last)
    };
    NUMBERS.captures_iter(list).flat_map(span).collect()
}

/// Replaces each citation with what `write` gives for each number and its offset. Where that is nothing, the
/// space before it goes too.
pub fn rewrite(markdown: &str, sources: usize, mut write: impl FnMut(usize, usize) -> String) -> String {
    let edit = |Citation { mut range, numbers }| {
        let mut seen = std::collections::HashSet::new();
        let once_each = numbers.into_iter().filter(|number| seen.insert(*number));
        let text: String = once_each.map(|number| write(number, range.start)).collect();
        let before = &markdown[..range.start];
        if text.is_empty() && before.strip_suffix(' ').is_some_and(|before| !before.ends_with([' ', '\n'])) {
            let runs_on =
                markdown[range.end..].starts_with(|c: char| c.is_alphanumeric() || "([".contains(c));
            range.start -= usize::from(!runs_on);
        }
        (range, text)
    };
    rabbithole_text::splice(markdown, find(markdown, sources).into_iter().map(edit).collect())
}

pub fn strip(markdown: &str) -> String {
    rewrite(markdown, usize::MAX, |_, _| String::new())
}

#[cfg(test)]
mod tests {
    fn with_three_sources(text: &str) -> String {
        super::rewrite(text, 3, |number, _| if number <= 3 { format!("[{number}]") } else { String::new() })
    }

    #[test]
    fn every_way_of_citing_is_checked() {
        let cases = [
            ("A [1]. B [9].", "A [1]. B."),
            ("A [1, 9, 2] b [3;1]", "A [1][2] b [3][1]"),
            ("A [1][9][2][1].", "A [1][2]."),
            ("A [9], [8], and b [1], [9].", "A, and b [1]."),
            ("A [2-5] b [1–2]", "A [2][3] b [1][2]"),
            (
                "It is fast[1, 2]. Use arr[5] [9] or m[2] [3, 1].",
                "It is fast[1][2]. Use arr[5] or m[2] [3][1].",
            ),
            ("A[^1] b[^9].", "A[1] b."),
            (r"A \[1\] b \[9\] c [[2]]", "A [1] b c [2]"),
            ("A [Source 2] b [sources 1 and 9] c [3, p. 14]", "A [2] b [1] c [3]"),
            ("甲【1†L4-L9】乙【9】", "甲[1]乙"),
            ("A [1](https://made.up/7) b [[9]](https://made.up).", "A [1] b."),
            ("It costs $5 [9] or $6[9]-$7.", "It costs $5 or $6-$7."),
            ("It costs $5 [9] or 10$ abroad", "It costs $5 or 10$ abroad"),
            ("| a [9] | b [1] |\n\n> **c [9]**", "| a | b [1] |\n\n> **c**"),
        ];
        for (written, expected) in cases {
            assert_eq!(with_three_sources(written), expected);
        }
    }

    #[test]
    fn code_maths_and_links_are_left_alone() {
        let texts = [
            "`a[9]` and\n\n```\nb[9]\n```\n\n    c[9]\n",
            r"$x \in [1, 9]$ and $$y[9]$$ and \(z[9]\) and \[ w[9] \] and \[v[9]=1\]",
            "[RFC [9] notes](https://a.example/?q[9]=1) and <https://a.example/[9]>",
            "Read arr[5] first, then arr[1, 2]. Set grid[2][7], items[1, 2] and my_list[1, 3]. See array[9].",
            "In [0, 9], since [2024], at [1.5], - [x] done",
        ];
        for text in texts {
            assert_eq!(with_three_sources(text), text);
        }
    }
}
