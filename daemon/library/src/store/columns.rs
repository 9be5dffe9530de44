//! How values that both backends keep are written down.

use std::collections::{BTreeMap, HashSet};

use rabbithole_outside::Reach;
use sha2::{Digest, Sha256};

use super::is_path;

/// What a forgotten origin is remembered by.
pub fn forgotten_key(origin: &str) -> String {
    let origin = if is_path(origin) { origin.trim_end_matches('/') } else { origin };
    format!("{:.32x}", Sha256::digest(origin))
}

/// The keys of the origin, and of each folder that holds it.
pub fn forgotten_keys(origin: &str) -> Vec<String> {
    let folders = origin.match_indices('/').filter(|_| is_path(origin)).map(|(at, _)| &origin[..at]);
    folders.chain([origin]).map(forgotten_key).collect()
}

pub fn reach_to_text(reach: &Reach) -> String {
    match reach {
        Reach::Anywhere => "true".into(),
        Reach::PublicAnd(allowed) => allowed.join(","),
    }
}

pub fn reach_from_text(text: &str) -> Reach {
    text.parse().unwrap_or_default()
}

/// A change to the corpus's totals, and to how many chunks hold each term.
#[derive(Default)]
pub struct Counts {
    pub chunks: i64,
    pub length: i64,
    /// Sorted, so that the table is walked once.
    pub terms: BTreeMap<String, i64>,
}

impl Counts {
    /// `step` is 1 for a chunk that comes, and -1 for one that goes.
    pub fn add(&mut self, terms: &str, step: i64) {
        self.chunks += step;
        let distinct: HashSet<_> = terms.split_ascii_whitespace().inspect(|_| self.length += step).collect();
        for term in distinct {
            match self.terms.get_mut(term) {
                Some(count) => *count += step,
                None => drop(self.terms.insert(term.to_owned(), step)),
            }
        }
    }
}
