//! Cards that show a PDF: its text version, pictures of it for agents, and staged page images.

mod alignment;
pub mod cache;
pub mod files;
pub mod ingest;
pub mod numbering;
pub mod pictures;
pub mod texts;
pub mod transcription;
