//! The library: every ingested document, searchable by keyword and by meaning.
//!
//! It knows nothing of HTTP routes or holes. Only [`store`] holds SQL, and parsers and downloads
//! are left to the daemon's [`Pipeline`].

mod backup;
mod check;
mod copy;
mod documents;
mod embedding;
mod engine;
mod forget;
mod ingest;
mod jobs;
mod layout;
mod library;
mod listening;
mod models;
mod pipeline;
mod recall;
mod reindexing;
pub mod scoring;
mod settings;
mod signs;
pub mod store;
mod system;
mod tasks;
pub mod text;
mod vector;

pub use async_trait::async_trait;
pub use rabbithole_error::{Error, Result};
pub use rabbithole_outside::{Reach, Secret, fetch::Download, openai::Endpoint};

pub use self::{
    copy::{Copied, copy_to_postgres, take_over_model},
    documents::Provenance,
    ingest::{origin_of, upload_origin, url_origin, video_address, video_transcript, walk_folder},
    library::Library,
    listening::Listening,
    pipeline::Pipeline,
    settings::Settings,
};
