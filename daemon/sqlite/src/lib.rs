//! What the holes' database and the library's have in common: many readers, and one writer at a time.

mod open;

use std::{
    convert::Infallible,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use rabbithole_home::HeldFile;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{Sqlite, SqlitePool, query, query_scalar};
use tokio::sync::{Mutex, OwnedMutexGuard};

pub use self::open::{Database, OpenError};

/// Each try waits five seconds for readers of the old pages, such as an export.
const TRIES_TO_EMPTY_LOG: usize = 12;
const FLUSH_EVERY: Duration = Duration::from_millis(5);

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
    file: HeldFile,
    backups: PathBuf,
}

impl Pools {
    pub async fn write(&self, durability: Durability) -> sqlx::Result<(Transaction, Turn)> {
        let turn = self.turn.clone().lock_owned().await;
        // SQLite would go on writing to a file that nobody will open again.
        if !self.file.is_in_place() {
            let path = self.file.path().display();
            let problem = format!("{path} was moved or deleted; run `rabbitholectl restart`");
            return Err(io::Error::other(problem).into());
        }
        let begin = match durability {
            Durability::Synced => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
            Durability::Committed => "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
        };
        Ok((self.writer.begin_with(begin).await?, turn))
    }

    /// Writes a consistent copy while others keep using the database.
    pub async fn copy_to(&self, path: &Path) -> sqlx::Result<()> {
        let mut connection = self.readers.acquire().await?;
        tokio::select! {
            copied = open::copy(&mut connection, path) => copied,
            never = keep_flushing(path) => match never {},
        }
    }

    /// Leaves no trace of deleted rows in the file, its log or the copies made before upgrades. Other
    /// writes wait while the file is rewritten. `secure_delete` would not do: it misses the cells that
    /// stay behind when pages are rebalanced.
    pub async fn scrub(&self) -> sqlx::Result<()> {
        open::remove_upgrade_copies(&self.backups, self.file.path())?;
        // On a full disk, the rewrite needs the room that the log has.
        self.empty_log().await?;
        let rewritten = {
            let _turn = self.turn.lock().await;
            query("VACUUM").execute(&self.writer).await
        };
        let emptied = self.empty_log().await;
        rewritten.and(emptied)
    }

    async fn empty_log(&self) -> sqlx::Result<()> {
        for _ in 0..TRIES_TO_EMPTY_LOG {
            let _turn = self.turn.lock().await;
            let is_busy: bool =
                query_scalar("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(&self.writer).await?;
            if !is_busy {
                return Ok(());
            }
        }
        Err(io::Error::other("something is still reading the database").into())
    }

    /// Closing the last connection folds the write-ahead log into the database.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// Left to the end, the whole copy would reach the disk at once, and an ask's own sync would wait behind it.
async fn keep_flushing(path: &Path) -> Infallible {
    loop {
        tokio::time::sleep(FLUSH_EVERY).await;
        if let Ok(file) = tokio::fs::File::open(path).await {
            file.sync_data().await.ok();
        }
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
