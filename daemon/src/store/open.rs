//! Opening the database, and bringing it up to date.

use std::{path::Path, sync::Arc};

use rabbithole_home::Home;
use rabbithole_sqlite::{Database, Durability, Pools, Turn, is_damage};
use sqlx::{ConnectOptions, migrate::Migrator};

use super::tx::Tx;
use crate::error::{Error, Result};

static MIGRATOR: Migrator = sqlx_macros::migrate!("../migrations");

#[derive(Clone)]
pub struct Store(Arc<Pools>);

impl Store {
    pub async fn read(&self) -> Result<Tx> {
        Ok(Tx::new(self.0.readers.begin().await?))
    }

    pub async fn write(&self, durability: Durability) -> Result<(Tx, Turn)> {
        let (tx, turn) = self.0.write(durability).await?;
        Ok((Tx::new(tx), turn))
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

    pub async fn open(home: &Home) -> anyhow::Result<Self> {
        Self::open_with(home, &MIGRATOR).await
    }

    async fn open_with(home: &Home, migrator: &Migrator) -> anyhow::Result<Self> {
        let (path, backups) = (&home.database(), &home.backups());
        let opened = Database { path, migrator, backups, was_used: home.last_run().is_some() }.open().await;
        opened
            .map(|pools| Self(Arc::new(pools)))
            .map_err(|error| anyhow::anyhow!("{}: {error}", path.display()))
    }

    /// Reads the whole file, on a connection of its own: a pooled one would trust the pages it holds.
    pub async fn find_damage(&self) -> Result<Option<String>> {
        let verdict = async {
            let mut connection = self.0.readers.connect_options().connect().await?;
            sqlx::query_scalar::<_, String>("PRAGMA integrity_check(1)").fetch_one(&mut connection).await
        };
        match verdict.await {
            Err(error) if is_damage(&error) => Ok(Some(error.to_string())),
            verdict => Ok(Some(verdict?).filter(|verdict| verdict != "ok")),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use sqlx::{
        SqlSafeStr,
        migrate::{Migration, MigrationType},
        sqlite::SqliteConnectOptions,
    };

    use super::*;

    #[tokio::test]
    async fn an_upgrade_backs_up_first_and_cannot_be_undone_by_an_older_build() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::locate(Some(dir.path().into())).unwrap();
        Store::open(&home).await.unwrap().close().await;
        assert!(!home.backups().exists());

        let sql = "CREATE TABLE later (x)".into_sql_str();
        let later = Migration::new(9999, "later".into(), MigrationType::Simple, sql, false);
        let newer = Migrator::with_migrations(MIGRATOR.iter().cloned().chain([later]).collect());
        Store::open_with(&home, &newer).await.unwrap().close().await;
        let backups: Vec<_> =
            fs::read_dir(home.backups()).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert_eq!(backups.len(), 1);
        let mut backup = SqliteConnectOptions::new().filename(&backups[0]).connect().await.unwrap();
        assert_eq!(
            sqlx::query("SELECT 1 FROM _sqlx_migrations").fetch_all(&mut backup).await.unwrap().len(),
            MIGRATOR.iter().len()
        );

        let before = fs::read(home.database()).unwrap();
        let refusal = Store::open(&home).await.err().unwrap();
        assert!(format!("{refusal:#}").contains("newer Rabbithole"));
        assert!(fs::read(home.database()).unwrap() == before);
    }
}
