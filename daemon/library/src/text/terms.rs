//! A chunk's terms as the index stores them.

use std::collections::BTreeMap;

use rabbithole_text::{is_stop_word, terms};

const PROMINENCE_MARK: char = '+';
const REPEATS_FOR_PROMINENCE: usize = 3;

/// In order, then a marked copy of each one that it dwells on.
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
