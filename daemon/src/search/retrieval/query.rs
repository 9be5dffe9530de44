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
    /// What the terms were made of, to be read in other languages.
    pub(super) wording: String,
}

impl Query {
    pub fn of(text: &str) -> Self {
        let mut query = Self::default();
        query.add_text(text, f32::INFINITY);
        query.say(text);
        query
    }

    /// Those that tell what a text is about.
    pub fn terms_of(text: &str) -> Vec<String> {
        terms(first_bytes(text, PART_BYTES)).into_iter().filter(|term| !is_stop_word(term)).collect()
    }

    pub fn add_text(&mut self, text: &str, weight: f32) {
        self.add(&[text], Self::terms_of, weight);
    }

    /// Each term weighs 1, or less if that keeps them together within `weight`. False if there are none.
    pub fn add(&mut self, texts: &[&str], terms_of: fn(&str) -> Vec<String>, weight: f32) -> bool {
        self.wording.extend(texts.iter().flat_map(|text| [first_bytes(text, PART_BYTES), "\n"]));
        let mut terms: Vec<_> = texts.iter().flat_map(|text| terms_of(text)).collect();
        let has_terms = !terms.is_empty();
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
        has_terms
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
