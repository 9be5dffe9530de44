//! `rabbitholed`. Subjects sit between `http` above and `store` below; see `docs/architecture.md`.

mod access;
mod app;
mod asks;
mod backup;
mod briefing;
mod checks;
mod documents;
mod erase;
mod error;
mod holes;
mod http;
mod input;
mod library;
mod pdfs;
mod process;
mod responders;
mod sessions;
mod settings;
mod stamps;
mod store;
mod text;
mod transfer;
mod web;

pub use process::main;
