//! What is looked for: words from several places, each with its weight.

use std::collections::HashSet;

use rabbithole_text::{first_bytes, is_stop_word, terms};

/// More would cost time and tell little.
const MOST_TERMS: usize = 64;
const MOST_TERMS_OF_A_PART: usize = 48;
const PART_BYTES: usize = 1000;

#[derive(Default)]
pub struct Query {
    /// The terms of each part in order, and what each of them weighs.
    pub(super) parts: Vec<(Vec<String>, f32)>,
    /// Each once, those of earlier parts first.
    pub(super) terms: Vec<String>,
    /// For a model.
    pub(super) text: String,
}

impl Query {
    pub fn of(text: &str) -> Self {
        let mut query = Self::default();
        query.add(Self::terms_of(text), f32::INFINITY);
        query.say(text);
        query
    }

    /// Those that tell what a text is about.
    pub fn terms_of(text: &str) -> Vec<String> {
        terms(first_bytes(text, PART_BYTES)).into_iter().filter(|term| !is_stop_word(term)).collect()
    }

    /// Each term weighs 1, or less if that keeps them together within `weight`.
    pub fn add(&mut self, mut terms: Vec<String>, weight: f32) {
        let mut distinct = HashSet::new();
        terms.retain(|term| {
            let is_new = !self.terms.contains(term);
            if is_new && (self.terms.len() == MOST_TERMS || distinct.len() == MOST_TERMS_OF_A_PART) {
                return false;
            }
            self.terms.extend(is_new.then(|| term.clone()));
            distinct.insert(term.clone());
            true
        });
        if !terms.is_empty() {
            self.parts.push((terms, (weight / distinct.len() as f32).min(1.0)));
        }
    }

    /// Adds to what a model reads.
    pub fn say(&mut self, text: &str) {
        self.text = format!("{} {}", self.text, first_bytes(text, PART_BYTES)).trim().to_owned();
    }

    /// How many different terms it has.
    pub fn breadth(&self) -> usize {
        self.terms.len()
    }
}
