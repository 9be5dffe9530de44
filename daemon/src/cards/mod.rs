//! Holes and the cards in them, with their versions, their assets and the trash.

pub mod asset_names;
pub mod assets;
pub mod authors;
pub mod editing;
#[cfg(test)]
mod editing_test;
pub mod find;
#[cfg(test)]
pub mod fixture;
pub mod holes;
pub mod trash;
pub mod versions;
pub mod warnings;
