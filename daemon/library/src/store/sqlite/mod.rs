//! The library in one SQLite file, which one daemon has to itself.

mod documents;
mod jobs;
mod keywords;
mod signs;
mod uploads;
mod vectors;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use async_trait::async_trait;
use rabbithole_sqlite::{Database, Durability, OpenError, Pools, is_damage};
use rabbithole_wire::ErrorCode;
use serde::de::DeserializeOwned;
use sqlx::{Row, migrate::Migrator, sqlite::SqliteRow, types::Json};
use tokio::{runtime::Handle, sync::RwLock};

use self::signs::Signs;
use super::{Store, postgres};
use crate::{
    Error, Result,
    layout::{DATABASE, Layout},
    system,
};

static MIGRATOR: Migrator = sqlx::migrate!("../../migrations/library");

pub struct SqliteStore {
    uploads: PathBuf,
    db: Pools,
    signs: Arc<RwLock<Option<Signs>>>,
}

impl SqliteStore {
    /// Opens or creates the library of a state folder.
    pub async fn open(state_folder: &Path) -> Result<Self> {
        let store = Self::visit(state_folder).await?;
        let (mut tx, _turn) = store.db.write(Durability::Committed).await?;
        // Whoever held these leases was an earlier run of this daemon.
        sqlx::query("UPDATE jobs SET leased_until = 0 WHERE phase = 'working'").execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(store)
    }

    /// Opens it to be read, beside a daemon that may be running.
    pub async fn visit(state_folder: &Path) -> Result<Self> {
        let layout = Layout::new(state_folder);
        let (path, marker) = (layout.database(), layout.first_use_marker());
        fs::create_dir_all(layout.own_folder()).map_err(Error::storage)?;
        let (file, backups, was_used, runtime) =
            (path.clone(), layout.backups(), marker.exists(), Handle::current());
        // The writer's thread starts here and keeps the low priority. Readers connect later.
        let opening = system::in_background(move || {
            runtime
                .block_on(Database { path: &file, migrator: &MIGRATOR, backups: &backups, was_used }.open())
        });
        let db = (opening.await?)
            .map_err(|error| Error::new(ErrorCode::Storage, format!("{}: {error}.", path.display())))?;
        fs::write(marker, "").map_err(Error::storage)?;
        Ok(Self { uploads: layout.uploads(), db, signs: Arc::default() })
    }
}

#[async_trait]
impl Store for SqliteStore {
    async fn backup_to(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).map_err(Error::storage)?;
        Ok(self.db.copy_to(&folder.join(DATABASE)).await?)
    }

    async fn release_memory(&self) {
        *self.signs.write().await = None;
    }

    async fn close(&self) {
        self.db.close().await;
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        if let Some(failure) = postgres::failure(&error) {
            return failure;
        }
        match error {
            sqlx::Error::PoolClosed => Self::closing(),
            _ if is_damage(&error) => {
                Self::new(ErrorCode::Storage, format!("{DATABASE}: {}.", OpenError::from(error)))
            }
            sqlx::Error::Database(cause) => Self::storage(cause.message()),
            _ => Self::internal(error),
        }
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn json_column<T: DeserializeOwned>(row: &SqliteRow, column: &str) -> sqlx::Result<T> {
    Ok(row.try_get::<Json<T>, _>(column)?.0)
}
