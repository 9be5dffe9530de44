//! Spending a host's result budget. Sizes are bytes of JSON, which are never fewer than characters.

use rabbithole_wire::Card;
use serde::Serialize;

pub const DEFAULT_BUDGET: usize = 24_000;
pub const TITLE_CHARS: usize = 120;
/// Room for the names of fields that are still to be added.
pub const FIELD_NAMES: usize = 200;
/// What it takes to add `"truncated":true` to an object.
pub const TRUNCATED_FIELD: usize = 17;

/// With the comma that follows it.
pub fn size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len()) + 1
}

/// The longest start of `text` that takes at most `room` bytes inside a JSON string, and those bytes.
pub fn prefix(text: &str, room: usize) -> (&str, usize) {
    let mut used = 0;
    for (at, c) in text.char_indices() {
        let escaped = match c {
            '"' | '\\' | '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => 2,
            '\0'..' ' => 6,
            _ => c.len_utf8(),
        };
        if used + escaped > room {
            return (&text[..at], used);
        }
        used += escaped;
    }
    (text, used)
}

#[derive(Clone)]
pub struct Budget {
    left: usize,
    cut: bool,
}

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self { left: bytes, cut: false }
    }

    pub fn left(&self) -> usize {
        self.left
    }

    pub fn was_cut(&self) -> bool {
        self.cut
    }

    pub fn mark_cut(&mut self) {
        self.cut = true;
    }

    /// Sets aside a percentage of what is left, until [`Self::rejoin`] gives back what was not spent.
    pub fn split(&mut self, percent: usize) -> Self {
        self.split_bytes(self.left / 100 * percent)
    }

    fn split_bytes(&mut self, bytes: usize) -> Self {
        let part = Self::new(bytes.min(self.left));
        self.left -= part.left;
        part
    }

    pub fn rejoin(&mut self, part: Self) {
        self.left += part.left;
        self.cut |= part.cut;
    }

    pub fn share<T>(&mut self, percent: usize, spend: impl FnOnce(&mut Self) -> T) -> T {
        self.at_most(self.left / 100 * percent, spend)
    }

    pub fn at_most<T>(&mut self, bytes: usize, spend: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = self.split_bytes(bytes);
        let bought = spend(&mut part);
        self.rejoin(part);
        bought
    }

    /// Spends all of `bytes` or nothing.
    pub fn spend(&mut self, bytes: usize) -> bool {
        let fits = bytes <= self.left;
        self.left -= if fits { bytes } else { 0 };
        self.cut |= !fits;
        fits
    }

    /// As much of the text as fits.
    pub fn text(&mut self, text: &str) -> String {
        let (kept, used) = prefix(text, self.left);
        self.left -= used;
        self.cut |= kept.len() < text.len();
        kept.to_owned()
    }

    /// Items up to the first that does not fit.
    pub fn list<T: Serialize>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        items.into_iter().take_while(|item| self.spend(size(item))).collect()
    }

    /// The card with as much of its text as fits, or nothing if not even its ids do.
    pub fn card(&mut self, mut card: Card) -> Option<Card> {
        if card.markdown.len() < self.left && size(&card) <= self.left {
            return self.spend(size(&card)).then_some(card);
        }
        self.cut = true;
        let markdown = std::mem::take(&mut card.markdown);
        let asked =
            [&mut card.question, &mut card.selected_text].map(|text| text.as_mut().map(std::mem::take));
        if !self.spend(size(&card) + TRUNCATED_FIELD) {
            return None;
        }
        [card.question, card.selected_text] =
            asked.map(|text| text.map(|text| self.share(25, |part| part.text(&text))));
        Some(Card { markdown: self.text(&markdown), truncated: true, ..card })
    }
}
