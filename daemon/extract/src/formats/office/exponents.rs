//! Keeps raised and lowered digits. anydoc drops that formatting, which would turn 10⁶ into 106, so the
//! digits are replaced by Unicode's own before it sees the file.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Match, Regex};

const LEVEL: &str = "0123456789+-−=()n";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙ";

/// The part written again, if it has any such digits.
pub fn spell_out(xml: &str) -> Option<String> {
    let edits: Vec<_> = runs(xml)
        .filter_map(|(position, text)| Some((text.range(), shift(text.as_str(), position)?)))
        .collect();
    (!edits.is_empty()).then(|| rabbithole_text::splice(xml, edits))
}

/// Each run of text that has a vertical position, with that position as its format spells it.
fn runs(xml: &str) -> impl Iterator<Item = (&str, Match<'_>)> {
    static RUN: LazyLock<Regex> = LazyLock::new(|| {
        let word = r#"<w:vertAlign w:val="(\w+)" ?/>(?:<[^>]*/>)*</w:rPr><w:t[^>]*>([^<]+)"#;
        let slides = r#"<a:rPr[^>]* baseline="(-?[0-9]+)"[^>]*>(?:</?a:[^t][^>]*>)*<a:t>([^<]+)"#;
        let book = r"<(sup|sub)(?: [^>]*)?>([^<]+)";
        let odf = r#"<text:span text:style-name="([^"]+)">([^<]+)"#;
        Regex::new(&[word, slides, book, odf].join("|")).unwrap()
    });
    static ODF_STYLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"style:name="([^"]+)"[^>]*><style:text-properties[^>]* style:text-position="([^ "%]+)"#)
            .unwrap()
    });
    let styles: HashMap<_, _> = ODF_STYLE
        .captures_iter(xml)
        .map(|style| style.extract().1)
        .map(|[name, position]| (name, position))
        .collect();
    RUN.captures_iter(xml).filter_map(move |run| {
        let mut groups = run.iter().skip(1).flatten();
        let position = groups.next()?.as_str();
        Some((styles.get(position).copied().unwrap_or(position), groups.next()?))
    })
}

/// `None` for level text, and for text such as the "th" of "4th", which reads well enough as it is.
pub fn shift(text: &str, position: &str) -> Option<String> {
    let shifted = match (position, position.parse().unwrap_or(0.0)) {
        ("sup" | "super" | "superscript", _) | (_, 1.0..) => RAISED,
        ("sub" | "subscript", _) | (_, ..-1.0) => LOWERED,
        _ => return None,
    };
    let shift =
        |c| LEVEL.chars().zip(shifted.chars()).find(|(level, _)| *level == c).map(|(_, shifted)| shifted);
    text.chars().map(|c| shift(c).or((c == ' ').then_some(c))).collect()
}
