//! A transaction.

use rabbithole_sqlite::Transaction;
use sqlx::SqliteConnection;

use super::journal::Journal;
use crate::error::Result;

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
