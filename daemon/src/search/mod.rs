//! Finding words: in cards, and in the library.

pub mod cards;
pub mod index;
pub mod passages;
