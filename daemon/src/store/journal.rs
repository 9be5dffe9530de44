//! What a transaction has altered. Each query that alters something a tab shows notes it here.

use std::collections::BTreeSet;

use rabbithole_wire::Rect;

use super::rows::{AssetRow, CardKey, CardRow, CountedHole};

pub enum Alteration {
    Card(Box<CardRow>),
    Chunk {
        node_id: String,
        text: String,
    },
    /// The ids of cards that went to the trash.
    Trashed(Vec<String>),
    Moved(Vec<(String, Rect)>),
    Assets(Vec<AssetRow>),
    Hole(CountedHole),
}

#[derive(Default)]
pub struct Journal {
    /// In order, each with its hole's id.
    pub entries: Vec<(String, Alteration)>,
    /// Altered, but not entered yet: a card or a hole is entered once, however often it was saved.
    pub cards: BTreeSet<CardKey>,
    pub holes: BTreeSet<String>,
    /// No tab has these yet, so their cards are not entered.
    pub new_holes: BTreeSet<String>,
    /// Other files may be followed now.
    pub followed_files: bool,
}

impl Journal {
    pub fn enter(&mut self, hole_id: &str, alteration: Alteration) {
        self.entries.push((hole_id.to_owned(), alteration));
    }
}
