//! Uploads wait for their jobs as files beside the database.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rabbithole_wire::library::{NewJob, Source};
use tokio::task::spawn_blocking;

use super::SqliteStore;
use crate::{Error, store::Result};

impl SqliteStore {
    /// Only the file's name counts, since the state folder may have been moved or restored elsewhere.
    pub fn upload_of(&self, request: &NewJob) -> Option<PathBuf> {
        let Source::Upload { spooled, .. } = &request.source else { return None };
        Some(self.layout.uploads().join(spooled.file_name()?))
    }

    pub(super) async fn discard_upload(&self, request: &NewJob) {
        if let Some(file) = self.upload_of(request) {
            let _no_backup = self.deleting.read().await;
            tokio::fs::remove_file(file).await.ok();
        }
    }
}

/// Returns the request with its upload, if it has one, moved into `folder`.
pub(super) async fn keep(request: &NewJob, folder: &Path) -> Result<NewJob> {
    let mut request = request.clone();
    if let Source::Upload { spooled, .. } = &mut request.source {
        let kept = folder.join(uuid::Uuid::new_v4().to_string());
        let (from, to) = (std::mem::replace(spooled, kept.clone()), kept);
        spawn_blocking(move || move_durably(&from, &to)).await?.map_err(Error::storage)?;
    }
    Ok(request)
}

fn move_durably(from: &Path, to: &Path) -> io::Result<()> {
    let folder = to.parent().unwrap_or(to);
    fs::create_dir_all(folder)?;
    fs::rename(from, to).or_else(|_| fs::copy(from, to).and_then(|_| fs::remove_file(from)))?;
    fs::File::open(to)?.sync_all()?;
    fs::File::open(folder)?.sync_all()
}
