//! A passage's id says where it is, so the index alone can be narrowed to a hole and grouped by card.

use std::ops::RangeInclusive;

use super::rows::CardKey;

pub type PassageId = i64;

const POSITION_BITS: u32 = 17;
const CARD_BITS: u32 = 26;
/// Set for answers and notes.
const NO_DOCUMENT: PassageId = 1 << (POSITION_BITS + CARD_BITS);
/// The triggers of `passages` know this too.
const HOLE_SHIFT: u32 = POSITION_BITS + CARD_BITS + 1;

/// The last position stays free, so that the passages of two cards are never neighbours.
pub const MOST_IN_A_CARD: usize = (1 << POSITION_BITS) - 1;

pub fn first_of_card(hole_key: i64, is_document: bool, card: CardKey) -> PassageId {
    hole_key << HOLE_SHIFT | if is_document { 0 } else { NO_DOCUMENT } | card << POSITION_BITS
}

pub fn of_hole(hole_key: i64) -> RangeInclusive<PassageId> {
    hole_key << HOLE_SHIFT..=((hole_key + 1) << HOLE_SHIFT) - 1
}

pub fn card(id: PassageId) -> CardKey {
    (id & (NO_DOCUMENT - 1)) >> POSITION_BITS
}

pub fn is_of_document(id: PassageId) -> bool {
    id & NO_DOCUMENT == 0
}
