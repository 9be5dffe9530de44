//! Finding words: in cards, and in the library.

pub mod cards;
pub mod index;
mod merging;
pub mod passages;
pub mod retrieval;
