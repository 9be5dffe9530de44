//! The library borrows our document pipeline.

use std::path::Path;

use rabbithole_extract::{
    Job, Output,
    child::{self, Pace},
};
use rabbithole_library::{Download, Pipeline, Reach, async_trait};

use super::fetch;
use crate::error::Error;

pub struct Parsers;

#[async_trait]
impl Pipeline for Parsers {
    async fn download(&self, url: &str, to: &Path, reach: Reach) -> rabbithole_library::Result<Download> {
        Ok(fetch::download(url, to, reach).await?)
    }

    async fn extract(&self, job: Job) -> rabbithole_library::Result<Output> {
        Ok(child::run(job, Pace::Background).await.map_err(Error::from)?)
    }
}
