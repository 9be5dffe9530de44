//! What spans several subjects.

pub mod backup;
pub mod erase;
pub mod health;
#[cfg(test)]
mod model_test;
pub mod open_passage;
pub mod programs;
pub mod research;
pub mod shown_settings;
pub mod tour;
pub mod transfer;
pub mod trash;
#[cfg(test)]
mod trash_test;
