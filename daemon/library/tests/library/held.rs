//! A parser that a test can make slow.

use std::{fs, path::Path};

use rabbithole_extract::{Job, Output};
use rabbithole_library::{Download, Pipeline, Reach, Result, async_trait};
use tokio::sync::watch;

use crate::{in_process::InProcess, support::in_time};

/// A file with this word in it is read at once, but its text is held back until [`Held::release`].
pub const SLOW: &str = "sluggish";

#[derive(Default)]
pub struct Held {
    reached: watch::Sender<usize>,
    is_released: watch::Sender<bool>,
}

impl Held {
    pub async fn holds(&self, files: usize) {
        in_time(self.reached.subscribe().wait_for(|reached| *reached >= files)).await.unwrap();
    }

    pub fn release(&self) {
        self.is_released.send_replace(true);
    }

    async fn hold_if_slow(&self, contents: Vec<u8>) {
        if String::from_utf8_lossy(&contents).contains(SLOW) {
            self.reached.send_modify(|reached| *reached += 1);
            self.is_released.subscribe().wait_for(|is_released| *is_released).await.unwrap();
        }
    }
}

#[async_trait]
impl Pipeline for Held {
    async fn download(&self, url: &str, to: &Path, reach: Reach) -> Result<Download> {
        InProcess.download(url, to, reach).await
    }

    async fn extract(&self, job: Job) -> Result<Output> {
        let Job::Read(read) = &job else { return InProcess.extract(job).await };
        let contents = fs::read(&read.input).unwrap_or_default();
        let output = InProcess.extract(job).await;
        self.hold_if_slow(contents).await;
        output
    }
}
