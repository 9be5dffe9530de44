//! `rabbitholed`, in layers. `docs/architecture.md` describes them, and `tests/layers.rs` holds imports to them.

mod access;
mod answering;
mod cards;
mod changes;
mod documents;
mod error;
mod http;
mod input;
mod links;
mod operations;
mod process;
mod responders;
mod review;
mod search;
mod settings;
mod shutdown;
mod signer;
mod stamps;
mod store;
mod text;
mod web;

pub use process::main;
