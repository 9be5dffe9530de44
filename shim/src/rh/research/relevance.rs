//! Scoring texts against a question by BM25. `rh` has no model of its own to do it by meaning.

use std::collections::HashMap;

use rabbithole_text::{terms, words};

const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.75;

/// One score for each text, which is 0 if it has none of the question's words.
pub fn scores(question: &str, texts: impl Iterator<Item = impl AsRef<str>>) -> Vec<f64> {
    let mut asked = terms(question);
    asked.sort();
    asked.dedup();

    // Stemming is the slow part, and most words recur.
    let mut known = HashMap::<String, Vec<Option<usize>>>::new();
    let look_up = |word: &str| terms(word).iter().map(|term| asked.binary_search(term).ok()).collect();
    let mut count = |text: &str| {
        let (mut counts, mut length) = (vec![0.0; asked.len()], 0.0);
        for word in words(text) {
            let indexes = known.entry(word.into()).or_insert_with(|| look_up(word));
            indexes.iter().flatten().for_each(|index| counts[*index] += 1.0);
            length += indexes.len() as f64;
        }
        (counts, length)
    };
    let counted: Vec<(Vec<f64>, f64)> = texts.map(|text| count(text.as_ref())).collect();

    let total = counted.len() as f64;
    let usual_length = (counted.iter().map(|(_, length)| length).sum::<f64>() / total).max(1.0);
    let rarity = |index: usize| {
        let holding = counted.iter().filter(|(counts, _)| counts[index] > 0.0).count() as f64;
        ((total - holding + 0.5) / (holding + 0.5)).ln_1p()
    };
    let rarities: Vec<f64> = (0..asked.len()).map(rarity).collect();
    let score = |(counts, length): &(Vec<f64>, f64)| {
        let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / usual_length);
        counts.iter().zip(&rarities).map(|(count, rarity)| rarity * count / (count + damping)).sum()
    };
    counted.iter().map(score).collect()
}
