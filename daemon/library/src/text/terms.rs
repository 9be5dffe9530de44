//! Index terms: words without case, accents or endings. They hold no spaces and no ASCII punctuation,
//! so no query can be read as an operator.

use std::collections::BTreeMap;

use rabbithole_text::first_bytes;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::is_stop_word;

const LONGEST_TERM: usize = 64;
const PROMINENCE_MARK: char = '+';
const REPEATS_FOR_PROMINENCE: usize = 3;

/// In reading order.
pub fn terms(text: &str) -> Vec<String> {
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{fe00}'..='\u{fe0f}');
    let text: String =
        if text.is_ascii() { text.into() } else { text.nfkd().filter(|c| !is_accent(c)).nfc().collect() };
    let mut terms = Vec::new();
    for word in text.split(|c: char| !(c.is_alphanumeric() || c == '_' || is_combining_mark(c))) {
        let letters: Vec<char> = word.chars().collect();
        for run in letters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            if is_unspaced(run[0]) {
                add_characters_and_pairs(run, &mut terms)
            } else {
                add_word(run, &mut terms)
            }
        }
    }
    terms
}

/// A chunk's terms as they are stored: in order, then a marked copy of each one that it dwells on.
///
/// When a term is in too many chunks to rank them all, its marked copy leads to the few that matter.
pub fn index_terms(text: &str) -> String {
    let mut terms = terms(text);
    let mut counts = BTreeMap::<&str, usize>::new();
    terms.iter().for_each(|term| *counts.entry(term).or_default() += 1);
    counts.retain(|term, count| *count >= REPEATS_FOR_PROMINENCE && !is_stop_word(term));
    let marked: Vec<_> = counts.into_keys().map(prominent).collect();
    terms.extend(marked);
    terms.join(" ")
}

/// The marked copy of a term.
pub fn prominent(term: &str) -> String {
    format!("{term}{PROMINENCE_MARK}")
}

/// Stored terms without the marked copies.
pub fn written_terms(stored: &str) -> impl Iterator<Item = &str> {
    stored.split_ascii_whitespace().take_while(|term| !term.ends_with(PROMINENCE_MARK))
}

/// Korean has spaces, but joins its particles to its words.
fn is_unspaced(c: char) -> bool {
    rabbithole_text::is_unspaced(c) || matches!(c, '\u{ac00}'..='\u{d7af}')
}

fn add_characters_and_pairs(run: &[char], terms: &mut Vec<String>) {
    for (at, c) in run.iter().enumerate() {
        terms.push(c.to_string());
        terms.extend(run.get(at..at + 2).map(String::from_iter));
    }
}

/// `max_retry_count` and `maxRetryCount` both give the whole name, and then its three parts.
fn add_word(word: &[char], terms: &mut Vec<String>) {
    let parts: Vec<&[char]> = (word.split(|c| *c == '_'))
        .flat_map(|piece| piece.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())))
        .collect();
    if parts.len() > 1 {
        terms.push(stem(&parts.concat()));
    }
    terms.extend(parts.into_iter().map(stem));
}

fn stem(letters: &[char]) -> String {
    let word = String::from_iter(letters).to_lowercase().replace('ß', "ss");
    if is_stop_word(&word) {
        return word;
    }
    let word = first_bytes(&word, LONGEST_TERM);
    let stem = Stemmer::create(Algorithm::English).stem(word);
    // "Owned" must not become a stop word.
    if is_stop_word(&stem) { word.to_owned() } else { stem.into_owned() }
}
