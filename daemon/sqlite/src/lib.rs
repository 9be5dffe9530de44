//! What the holes' database and the library's have in common: many readers, and one writer at a time.

mod open;

use std::{path::Path, sync::Arc};

use serde::{Serialize, de::DeserializeOwned};
use sqlx::{Sqlite, SqlitePool};
use tokio::sync::{Mutex, OwnedMutexGuard};

pub use self::open::{Database, OpenError};

pub type Transaction = sqlx::Transaction<'static, Sqlite>;
/// No other write begins until this is dropped.
pub type Turn = OwnedMutexGuard<()>;

#[derive(Clone, Copy)]
pub enum Durability {
    /// Survives a power cut, and so does everything written before it. For whatever a person or an agent
    /// would have to do again.
    Synced,
    /// Survives any process dying.
    Committed,
}

pub struct Pools {
    pub readers: SqlitePool,
    /// Holds one connection.
    writer: SqlitePool,
    /// Writers queue here, where they cannot time out as they would at the pool.
    turn: Arc<Mutex<()>>,
}

impl Pools {
    pub async fn write(&self, durability: Durability) -> sqlx::Result<(Transaction, Turn)> {
        let turn = self.turn.clone().lock_owned().await;
        let begin = match durability {
            Durability::Synced => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
            Durability::Committed => "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
        };
        Ok((self.writer.begin_with(begin).await?, turn))
    }

    /// Writes a consistent copy while others keep using the database.
    pub async fn copy_to(&self, path: &Path) -> sqlx::Result<()> {
        open::copy(&mut *self.readers.acquire().await?, path).await
    }

    /// Closing the last connection folds the write-ahead log into the database.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// Enums are stored as the bare words they have in JSON.
pub fn to_word(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

pub fn from_word<T: DeserializeOwned>(word: &str) -> sqlx::Result<T> {
    serde_json::from_value(word.into()).map_err(|error| sqlx::Error::Decode(error.into()))
}

/// SQLite's primary result code, if that is where the error came from.
pub fn result_code(error: &sqlx::Error) -> Option<i32> {
    Some(error.as_database_error()?.code()?.parse::<i32>().ok()? & 0xff)
}

pub fn is_damage(error: &sqlx::Error) -> bool {
    const CORRUPT: i32 = 11;
    const NOT_A_DATABASE: i32 = 26;
    matches!(result_code(error), Some(CORRUPT | NOT_A_DATABASE))
}
