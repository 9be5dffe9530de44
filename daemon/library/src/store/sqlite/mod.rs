//! The library in one SQLite file, which one daemon has to itself.

mod documents;
mod jobs;
mod keywords;
mod uploads;
mod vectors;

use std::{collections::HashSet, fs, path::Path, sync::Arc};

use async_trait::async_trait;
use rabbithole_sqlite::{Database, Durability, Pools, Transaction, Turn, is_damage};
use rabbithole_wire::ErrorCode;
use sqlx::migrate::Migrator;
use tokio::{runtime::Handle, sync::RwLock};

use super::{JobFilter, JobStore, Phase, Result, Store, StoreError};
use crate::{Error, backup, layout::Layout, signs::Signs, system};

static MIGRATOR: Migrator = sqlx_macros::migrate!("../../migrations/library");

pub struct SqliteStore {
    layout: Layout,
    db: Pools,
    signs: Arc<RwLock<Option<Signs>>>,
    /// A backup holds this alone, so that no upload goes between the copy of its job and its own.
    deleting: RwLock<()>,
}

impl SqliteStore {
    /// Opens or creates the library of a state folder. One that is up to date is not written to.
    pub async fn open(state_folder: &Path) -> Result<Self> {
        let layout = Layout::new(state_folder);
        let (path, marker) = (layout.database(), layout.first_use_marker());
        // On a full disk the library must still be read.
        fs::create_dir_all(layout.own_folder()).ok();
        let (file, backups, was_used, runtime) =
            (path.clone(), layout.backups(), marker.exists(), Handle::current());
        // The writer's thread starts here and keeps the low priority. Readers connect later.
        let opening = system::in_background(move || {
            runtime
                .block_on(Database { path: &file, migrator: &MIGRATOR, backups: &backups, was_used }.open())
        });
        let db = (opening.await?)
            .map_err(|error| Error::new(ErrorCode::Storage, format!("{}: {error}.", path.display())))?;
        if !was_used {
            fs::write(marker, "").ok();
        }
        Ok(Self { layout, db, signs: Arc::default(), deleting: RwLock::default() })
    }

    async fn write(&self, durability: Durability) -> Result<(Transaction, Turn)> {
        self.db.write(durability).await.map_err(file_failure)
    }

    async fn execute(&self, sql: &'static str) -> Result<()> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        sqlx::query(sql).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}

#[async_trait]
impl Store for SqliteStore {
    async fn backup_to(&self, folder: &Path) -> Result<Option<String>> {
        let _alone = self.deleting.write().await;
        let copy = Layout::new(folder).database();
        fs::create_dir_all(folder).map_err(Error::storage)?;
        let damage = match self.db.copy_to(&copy).await {
            Ok(()) => backup::sync(copy).await.map(|()| None)?,
            Err(error) if is_damage(&error) => {
                fs::remove_file(copy).ok();
                Some(StoreError::from(error).to_string())
            }
            Err(error) => return Err(error.into()),
        };
        backup::copy_uploads(&self.layout, folder).await?;
        Ok(damage)
    }

    async fn sweep_uploads(&self) -> Result<()> {
        let mut jobs = self.find_jobs(JobFilter::Unfinished).await?;
        jobs.retain(|job| job.phase != Phase::Embedding);
        let awaited: HashSet<_> = jobs.iter().filter_map(|job| self.upload_of(&job.request)).collect();
        let files =
            fs::read_dir(self.layout.uploads()).into_iter().flatten().flatten().map(|file| file.path());
        let mut strays = files.filter(|file| !awaited.contains(file));
        Ok(strays.try_for_each(fs::remove_file).map_err(Error::storage)?)
    }

    async fn scrub(&self) -> Result<()> {
        let is_due = sqlx::query_scalar::<_, bool>("SELECT awaits_scrub FROM corpus");
        if !is_due.fetch_one(&self.db.readers).await? {
            return Ok(());
        }
        let _no_backup = self.deleting.read().await;
        // FTS5 keeps a deleted chunk's terms until its segments are merged.
        self.execute("INSERT INTO keywords (keywords) VALUES ('optimize')").await?;
        self.db.scrub().await.map_err(file_failure)?;
        self.execute("UPDATE corpus SET awaits_scrub = 0").await
    }

    async fn release_memory(&self) {
        *self.signs.write().await = None;
    }

    async fn close(&self) {
        self.db.close().await;
    }
}

/// Elsewhere an I/O error is taken for a lost connection to Postgres.
fn file_failure(error: sqlx::Error) -> StoreError {
    if let sqlx::Error::Io(cause) = error { Error::storage(cause).into() } else { error.into() }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
