//! Holes and the cards in them, with their versions, their assets and the trash.

pub mod asset_names;
pub mod assets;
#[cfg(test)]
mod assets_test;
pub mod authors;
pub mod editing;
#[cfg(test)]
mod editing_test;
pub mod find;
#[cfg(test)]
pub mod fixture;
pub mod holes;
#[cfg(test)]
mod holes_test;
pub mod quizzes;
pub mod rewriting;
pub mod trash;
#[cfg(test)]
mod trash_test;
pub mod versions;
pub mod warnings;
