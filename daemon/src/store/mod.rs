//! SQLite. All SQL is in this folder.

mod access;
mod arrivals;
mod asks;
mod assets;
mod files;
mod history;
mod holes;
mod nodes;
mod open;
mod search;
mod sessions;
mod texts;
mod trash;

use std::path::Path;

pub use rabbithole_sqlite::{Durability, Turn};
use rabbithole_sqlite::{Pools, Transaction, from_word, is_damage, result_code, to_word};
use rabbithole_wire::ErrorCode;
use serde::de::DeserializeOwned;
use sqlx::{Row, SqliteConnection, sqlite::SqliteRow, types::Json};

pub use self::{
    asks::{AskRow, AttemptRow, Naming},
    files::FileRow,
    holes::{HoleFilter, HoleRow},
    nodes::{NodeKey, NodeRow},
    sessions::{RESPONDER_SHIM, SessionRow},
    trash::BranchRow,
};
use crate::error::{Error, Result};

pub struct Store(Pools);

impl Store {
    pub async fn read(&self) -> Result<Tx> {
        Ok(Tx(self.0.readers.begin().await?))
    }

    pub async fn write(&self, durability: Durability) -> Result<(Tx, Turn)> {
        let (tx, turn) = self.0.write(durability).await?;
        Ok((Tx(tx), turn))
    }

    pub async fn copy_to(&self, path: &Path) -> Result<()> {
        self.0.copy_to(path).await.map_err(Error::storage)
    }

    /// Leaves no trace of deleted rows.
    pub async fn scrub(&self) -> Result<()> {
        Ok(self.0.scrub().await?)
    }

    pub async fn close(&self) {
        self.0.close().await;
    }
}

/// A transaction. Each file of this folder adds the queries of one table to it.
pub struct Tx(Transaction);

impl Tx {
    fn db(&mut self) -> &mut SqliteConnection {
        &mut self.0
    }

    pub async fn commit(self) -> Result<()> {
        Ok(self.0.commit().await?)
    }
}

const DAMAGED: &str = "The database is damaged. Stop the daemon, move rabbithole.db and its -wal file aside, \
                       and put the one from a backup in its place";

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        // Busy, read-only, I/O error, full, cannot open.
        const DISK_TROUBLE: [i32; 5] = [5, 8, 10, 13, 14];
        match (result_code(&error), error.as_database_error()) {
            _ if is_damage(&error) => Self::new(ErrorCode::Storage, format!("{DAMAGED}.")),
            (Some(code), Some(cause)) if DISK_TROUBLE.contains(&code) => Self::storage(cause.message()),
            _ if matches!(error, sqlx::Error::PoolClosed) => Self::restarting(),
            _ => Self::internal(error),
        }
    }
}

/// Reads a JSON column that may be null.
fn json_column<T: DeserializeOwned>(row: &SqliteRow, column: &str) -> sqlx::Result<Option<T>> {
    Ok(row.try_get::<Option<Json<T>>, _>(column)?.map(|json| json.0))
}
