//! The library in Postgres with pgvector, which several daemons share.

mod connect;
mod documents;
mod import;
mod jobs;
mod keywords;
mod news;
mod uploads;
mod vectors;

use std::{borrow::Cow, path::Path, time::Duration};

use async_trait::async_trait;
use serde::Serialize;
use sqlx::{PgPool, Postgres, Transaction};

pub use self::connect::failure;
use super::{ELSEWHERE, News, Result, Store};
use crate::{Secret, Settings, layout::Layout};

pub struct PostgresStore {
    pool: PgPool,
    /// This daemon's id, which outlives its restarts.
    daemon: String,
    /// What this daemon's paths are stored behind, since another machine may have the same ones.
    own_paths: String,
    lease: Duration,
}

impl PostgresStore {
    /// Opens or creates the shared library, as the daemon of a state folder or beside it.
    pub async fn open(state_folder: &Path, url: &Secret, settings: &Settings) -> Result<Self> {
        let pool = connect::pool(url, settings.connection_count()).await?;
        let daemon = Layout::new(state_folder).daemon_id()?;
        Ok(Self { pool, own_paths: format!("{ELSEWHERE}{daemon}:"), daemon, lease: settings.lease() })
    }

    /// For work that would be done again by itself: it is on disk by the time any later write is.
    async fn begin_unsynced(&self) -> sqlx::Result<Transaction<'static, Postgres>> {
        self.pool.begin_with("BEGIN; SET LOCAL synchronous_commit = off").await
    }

    /// An origin or a folder as every daemon knows it.
    fn qualified(&self, origin: &str) -> String {
        let prefix = if origin.starts_with('/') { self.own_paths.as_str() } else { "" };
        format!("{prefix}{}", text(origin))
    }

    fn unqualified(&self, origin: String) -> String {
        origin.strip_prefix(&self.own_paths).map(str::to_owned).unwrap_or(origin)
    }
}

#[async_trait]
impl Store for PostgresStore {
    fn shared_as(&self) -> Option<&str> {
        Some(&self.daemon)
    }

    async fn follow(&self, tell: &(dyn Fn(News) + Sync)) {
        tokio::join!(self.relay_notifications(tell), self.prompt_regularly(tell));
    }

    async fn release_memory(&self) {}

    async fn close(&self) {
        self.stop_embedding().await.ok();
        self.pool.close().await;
    }
}

/// Postgres cannot hold NUL in text.
fn text(value: &str) -> Cow<'_, str> {
    if value.contains('\0') { value.replace('\0', "\u{fffd}").into() } else { value.into() }
}

fn to_json(value: &impl Serialize) -> sqlx::Result<String> {
    serde_json::to_string(value).map_err(|error| sqlx::Error::Encode(error.into()))
}
