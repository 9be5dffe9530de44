//! Reaching the database, preparing it on first use, and explaining its failures without its address.

use std::{fmt::Display, time::Duration};

use rabbithole_wire::ErrorCode;
use sqlx::{
    ConnectOptions, Connection, PgConnection, PgPool,
    migrate::{MigrateError, Migrator},
    postgres::{PgConnectOptions, PgDatabaseError, PgPoolOptions},
};
use tokio::time::timeout;

use crate::{
    Error, Secret,
    store::{Result, StoreError},
};

static MIGRATOR: Migrator = sqlx_macros::migrate!("../../migrations/library_postgres");

const PATIENCE: Duration = Duration::from_secs(5);
/// The first with iterative index scans, without which deleted chunks crowd out living ones.
const OLDEST_PGVECTOR: [u32; 2] = [0, 8];

/// Every query has an index made for it. A plan chosen while the tables were small must not outlast that.
/// A daemon that freezes in a transaction loses its locks.
const SESSION: &str = "
    SELECT set_config('search_path', 'rabbithole, ' || current_setting('search_path'), false);
    SET enable_seqscan = off;
    SET jit = off;
    SET max_parallel_workers_per_gather = 0;
    SET idle_in_transaction_session_timeout = '60s';
    SET client_min_messages = error;
    SET hnsw.ef_search = 400;
    SET hnsw.iterative_scan = relaxed_order";

pub(super) async fn pool(url: &Secret, connections: u32) -> Result<PgPool> {
    let options = options(url)?;
    // A pool would keep trying, and then not say why it could not connect.
    let connecting = timeout(PATIENCE, options.connect()).await;
    let mut db = connecting.map_err(|_| sqlx::Error::PoolTimedOut)?.map_err(|error| match error {
        sqlx::Error::Tls(cause) => refusal(cause, "Check `sslmode` and `sslrootcert` in `database_url`."),
        error => error.into(),
    })?;
    prepare(&mut db).await?;
    db.close().await?;
    let pool = PgPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(PATIENCE)
        .acquire_slow_threshold(PATIENCE)
        .after_connect(|db, _| Box::pin(configure(db)));
    Ok(pool.connect_lazy_with(options))
}

fn options(url: &Secret) -> Result<PgConnectOptions> {
    let url = url.expose().trim();
    let is_postgres = url.starts_with("postgres://") || url.starts_with("postgresql://");
    let options = is_postgres.then(|| url.parse::<PgConnectOptions>().ok()).flatten().ok_or_else(|| {
        Error::invalid(
            "The library's `database_url` cannot be read. Write it as \
             postgres://USER:PASSWORD@HOST/DATABASE, with the password percent-encoded.",
        )
    })?;
    Ok(options.application_name("rabbitholed").disable_statement_logging())
}

async fn configure(db: &mut PgConnection) -> sqlx::Result<()> {
    sqlx::raw_sql(SESSION).execute(db).await.map(drop)
}

async fn prepare(db: &mut PgConnection) -> Result<()> {
    // Held until the connection closes, so that daemons starting together take turns.
    sqlx::query("SELECT pg_advisory_lock(hashtext('rabbithole schema'))").execute(&mut *db).await?;
    let (encoding, has_schema): (String, bool) = sqlx::query_as(
        "SELECT current_setting('server_encoding'), to_regnamespace('rabbithole') IS NOT NULL",
    )
    .fetch_one(&mut *db)
    .await?;
    if encoding != "UTF8" {
        return Err(refusal(
            format!("its encoding is {encoding}"),
            "Make one with `createdb -E UTF8 -T template0`.",
        ));
    }
    require_pgvector(db).await?;
    if !has_schema {
        sqlx::query("CREATE SCHEMA rabbithole").execute(&mut *db).await?;
    }
    configure(db).await?;
    MIGRATOR.run_direct(None, db, false).await.map_err(|error| match error {
        MigrateError::VersionMissing(_) => {
            refusal("a newer Rabbithole wrote it, so it was left untouched", "Upgrade Rabbithole to open it.")
        }
        MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error.into(),
        error => refusal(error, "Restore it from a backup."),
    })
}

async fn require_pgvector(db: &mut PgConnection) -> Result<()> {
    let version =
        || sqlx::query_scalar::<_, String>("SELECT extversion FROM pg_extension WHERE extname = 'vector'");
    // Azure refuses the statement to all but its administrators, even when it would do nothing.
    if version().fetch_optional(&mut *db).await?.is_none()
        && let Err(error) = sqlx::query("CREATE EXTENSION IF NOT EXISTS vector").execute(&mut *db).await
    {
        return Err(match error.as_database_error().filter(|cause| !is_transient(cause.code().as_deref())) {
            Some(cause) => refusal(
                format!("it lacks pgvector: {}", cause.message()),
                "Install pgvector on the server, and run `CREATE EXTENSION vector` in the database as a superuser.",
            ),
            None => error.into(),
        });
    }
    let version = version().fetch_one(db).await?;
    if version.split('.').map(|part| part.parse().unwrap_or(0)).lt(OLDEST_PGVECTOR) {
        let advice = "Install 0.8 or later, and run `ALTER EXTENSION vector UPDATE` in the database.";
        return Err(refusal(format!("its pgvector is version {version}"), advice));
    }
    Ok(())
}

/// None when the error is not from Postgres. SQLite's come neither from a socket nor from a crowded pool.
pub fn failure(error: &sqlx::Error) -> Option<StoreError> {
    let outage = |cause: &dyn Display| {
        let advice = "Check that Postgres is running and can be reached, then try again.";
        Error::outage(format!("The library's database is not answering ({cause}). {advice}")).into()
    };
    Some(match error {
        sqlx::Error::Io(cause) => outage(cause),
        sqlx::Error::PoolTimedOut => outage(&"no connection came in time"),
        sqlx::Error::Database(cause) => match cause.try_downcast_ref::<PgDatabaseError>()? {
            cause if is_transient(Some(cause.code())) => outage(&cause.message()),
            cause => refusal(cause.message(), "Check `database_url`, its user's rights and Postgres's log."),
        },
        _ => return None,
    })
}

/// By SQLSTATE: a lost connection, a deadlock, a server that is full, starting or stopping, or a failover.
fn is_transient(code: Option<&str>) -> bool {
    code.is_some_and(|code| {
        ["08", "40", "53", "57P", "25006", "25P03"].iter().any(|class| code.starts_with(class))
    })
}

fn refusal(cause: impl Display, advice: &str) -> StoreError {
    Error::new(
        ErrorCode::Storage,
        format!("The library's Postgres database cannot be used ({cause}). {advice}"),
    )
    .into()
}
