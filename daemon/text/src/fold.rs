//! Comparing text regardless of case and accents.

use std::{borrow::Cow, ops::Range};

use unicode_normalization::{
    UnicodeNormalization,
    char::{decompose_compatible, is_combining_mark},
};

fn fold_char(c: char, mut emit: impl FnMut(char)) {
    if c.is_ascii() {
        return emit(c.to_ascii_lowercase());
    }
    decompose_compatible(c, |part| {
        for lower in part.to_lowercase().filter(|lower| !is_combining_mark(*lower)) {
            match plain_spelling(lower) {
                Some(letters) => letters.chars().for_each(&mut emit),
                None => emit(lower),
            }
        }
    });
}

/// For small letters that Unicode does not take apart, though people type them without the stroke.
pub(crate) fn plain_spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'ø' => "o",
        'ł' => "l",
        'đ' => "d",
        'ı' => "i",
        'ς' => "σ",
        _ => return None,
    })
}

fn fold_keeping(text: &str, keep: fn(char) -> bool) -> String {
    let mut folded = String::with_capacity(text.len());
    for c in text.chars() {
        fold_char(c, |part| folded.extend(keep(part).then_some(part)));
    }
    folded
}

/// Without case or any mark, as someone might type it. Stored with each hole's title.
pub fn fold(text: &str) -> String {
    fold_keeping(text, |_| true)
}

/// Gentler than [`fold`]: case stays, and so do the marks that tell words apart in Hindi, Thai or kana.
pub(crate) fn without_accents(text: &str) -> Cow<'_, str> {
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{fe00}'..='\u{fe0f}');
    if text.is_ascii() { text.into() } else { text.nfkd().filter(|c| !is_accent(c)).nfc().collect() }
}

/// The first match, preferring one that starts a word.
pub fn find_folded(text: &str, needle: &str) -> Option<Range<usize>> {
    find_keeping(text, needle, |_| true)
}

/// The first match by letters and digits alone, which are all that rendering leaves as they were.
pub fn find_words(text: &str, needle: &str) -> Option<Range<usize>> {
    find_keeping(text, needle, char::is_alphanumeric)
}

fn find_keeping(text: &str, needle: &str, keep: fn(char) -> bool) -> Option<Range<usize>> {
    let needle = Some(fold_keeping(needle, keep)).filter(|needle| !needle.is_empty())?;
    let folded = fold_keeping(text, keep);
    let starts_word = |at: &usize| !folded[..*at].ends_with(char::is_alphanumeric);
    let found =
        folded.match_indices(&needle).map(|(at, _)| at).find(starts_word).or_else(|| folded.find(&needle))?;

    let (mut seen, mut start) = (0, None);
    for (at, c) in text.char_indices() {
        fold_char(c, |part| seen += if keep(part) { part.len_utf8() } else { 0 });
        if seen > found {
            let start = *start.get_or_insert(at);
            if seen >= found + needle.len() {
                return Some(start..at + c.len_utf8());
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_is_reported_as_it_was_written() {
        for (text, needle, expected) in [
            ("Un Café Crème", "cafe creme", Some("Café Crème")),
            ("die Straße", "STRASSE", Some("Straße")),
            ("ﬁlter", "filt", Some("ﬁlt")),
            ("concatenate the Cat", "cat", Some("Cat")),
            ("布隆过滤器", "过滤", Some("过滤")),
            ("anything", "", None),
            ("anything", "else", None),
        ] {
            assert_eq!(find_folded(text, needle).map(|range| &text[range]), expected, "{needle} in {text}");
        }
    }
}
