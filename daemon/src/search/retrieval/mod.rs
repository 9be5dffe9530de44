//! The passages of holes: cut and scored as the library's are, but kept beside their cards.

mod indexing;
mod meaning;
mod query;
mod ranking;

pub use self::{
    indexing::Indexer,
    meaning::keep_embedding,
    query::Query,
    ranking::{Found, Scope, find, for_wire},
};
