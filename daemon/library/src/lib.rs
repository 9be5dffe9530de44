//! The library: every ingested document, searchable.

mod error;
mod pipeline;
mod settings;

pub use async_trait::async_trait;

pub use self::{
    error::{Error, Result},
    pipeline::{Download, Pipeline},
    settings::{Endpoint, Secret, Settings},
};
