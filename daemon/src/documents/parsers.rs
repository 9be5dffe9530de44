//! The library borrows our document pipeline.

use std::path::Path;

use rabbithole_extract::{
    Job, Output,
    child::{self, Pace},
};
use rabbithole_library::{Download, Pipeline, Reach, async_trait};

use super::fetch;
use crate::error::Result;

pub struct Parsers;

#[async_trait]
impl Pipeline for Parsers {
    async fn download(&self, url: &str, to: &Path, reach: Reach) -> Result<Download> {
        fetch::download(url, to, reach).await
    }

    async fn extract(&self, job: Job) -> Result<Output> {
        Ok(child::run(job, Pace::Background).await?)
    }
}
