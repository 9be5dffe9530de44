//! Opening the database without ever harming one that we cannot use.

use std::{fs, path::Path, sync::Arc};

use anyhow::{Context, bail};
use rabbithole_home::Home;
use sqlx::{
    ConnectOptions, Connection, SqliteConnection, SqlitePool,
    migrate::Migrator,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions},
};

use super::{DAMAGED, Store, is_damage};
use crate::stamps;

static MIGRATOR: Migrator = sqlx::migrate!("../migrations");

const READERS: u32 = 4;
/// Checking reads the whole file. Past this size, damage is reported when a query meets it.
const LARGEST_CHECKED_AT_START: u64 = 128 << 20;

impl Store {
    pub async fn open(home: &Home) -> anyhow::Result<Self> {
        Self::open_with(home, &MIGRATOR).await.with_context(|| home.database().display().to_string())
    }

    async fn open_with(home: &Home, migrator: &Migrator) -> anyhow::Result<Self> {
        let options = SqliteConnectOptions::new().filename(home.database()).disable_statement_logging();
        match fs::metadata(home.database()).map(|metadata| metadata.len()) {
            // SQLite would take an emptied file for a new database, and throw its log away.
            Ok(0) if home.last_run().is_some() => bail!("{DAMAGED} (the file is empty)"),
            Ok(size @ 1..) => {
                let mut connection = options.clone().read_only(true).connect().await.map_err(explain)?;
                inspect(&mut connection, size, home, migrator).await?;
                connection.close().await?;
            }
            _ => {}
        }
        let options = options
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .pragma("fullfsync", "ON")
            .pragma("journal_size_limit", "8388608");
        let writer = pool(1).connect_with(options.clone()).await.map_err(explain)?;
        migrator.run(&writer).await?;
        let readers: SqlitePool = pool(READERS).connect_lazy_with(options.read_only(true));
        Ok(Self { readers, writer, turn: Arc::default() })
    }
}

/// With no time-outs, a pool runs no timers while the daemon is idle.
fn pool(connections: u32) -> SqlitePoolOptions {
    SqlitePoolOptions::new()
        .max_connections(connections)
        .idle_timeout(None)
        .max_lifetime(None)
        .test_before_acquire(false)
        // SQLite rolls back by itself when the disk fails, and sqlx then believes for ever that the
        // connection is in a transaction. Such a connection is replaced.
        .after_release(|connection, _| {
            Box::pin(async {
                connection.ping().await?;
                Ok(!connection.is_in_transaction())
            })
        })
}

async fn inspect(
    db: &mut SqliteConnection,
    size: u64,
    home: &Home,
    migrator: &Migrator,
) -> anyhow::Result<()> {
    let applied = applied_migrations(db).await.map_err(explain)?;
    if applied.iter().any(|version| !migrator.version_exists(*version)) {
        bail!(
            "A newer Rabbithole wrote this database, so it was left untouched. Upgrade Rabbithole to open it"
        );
    }
    if size <= LARGEST_CHECKED_AT_START {
        let verdict: String =
            sqlx::query_scalar("PRAGMA quick_check(1)").fetch_one(&mut *db).await.map_err(explain)?;
        if verdict != "ok" {
            bail!("{DAMAGED} ({})", crate::text::one_line(&verdict));
        }
    }
    if !applied.is_empty() && applied.len() < migrator.iter().len() {
        let copy = home.backups().join(format!("before-upgrade-{}.db", stamps::now_for_file()));
        fs::create_dir_all(home.backups())?;
        copy_database(db, &copy)
            .await
            .context("It could not be backed up before an upgrade. Free some space")?;
        fs::File::open(&copy)?.sync_all()?;
        tracing::info!("backed up the database to {} before migrating it", copy.display());
    }
    Ok(())
}

async fn applied_migrations(db: &mut SqliteConnection) -> sqlx::Result<Vec<i64>> {
    let table = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
    if table.fetch_optional(&mut *db).await?.is_none() {
        return Ok(Vec::new());
    }
    sqlx::query_scalar("SELECT version FROM _sqlx_migrations").fetch_all(db).await
}

pub(super) async fn copy_database(db: &mut SqliteConnection, to: &Path) -> sqlx::Result<()> {
    sqlx::query("VACUUM INTO ?").bind(to.to_string_lossy()).execute(db).await.map(drop)
}

fn explain(error: sqlx::Error) -> anyhow::Error {
    if is_damage(&error) {
        return anyhow::anyhow!("{DAMAGED} ({error})");
    }
    anyhow::anyhow!(
        "The database cannot be opened ({error}). Check its permissions and the disk's free space"
    )
}

#[cfg(test)]
mod tests {
    use sqlx::{
        SqlSafeStr,
        migrate::{Migration, MigrationType},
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
        assert_eq!(applied_migrations(&mut backup).await.unwrap().len(), MIGRATOR.iter().len());

        let before = fs::read(home.database()).unwrap();
        let refusal = Store::open(&home).await.err().unwrap();
        assert!(format!("{refusal:#}").contains("newer Rabbithole"));
        assert!(fs::read(home.database()).unwrap() == before);
    }
}
