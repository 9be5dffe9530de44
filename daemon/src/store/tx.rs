//! A transaction, and what its failures mean.

use rabbithole_sqlite::{Transaction, is_damage, result_code};
use rabbithole_wire::ErrorCode;
use sqlx::SqliteConnection;

use super::journal::Journal;
use crate::error::{Error, Result};

/// A transaction. Each file of this folder adds the queries of one table to it.
pub struct Tx {
    transaction: Transaction,
    pub(super) journal: Journal,
}

impl Tx {
    pub(super) fn new(transaction: Transaction) -> Self {
        Self { transaction, journal: Journal::default() }
    }

    pub(super) fn db(&mut self) -> &mut SqliteConnection {
        &mut self.transaction
    }

    pub async fn commit(self) -> Result<()> {
        Ok(self.transaction.commit().await?)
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
