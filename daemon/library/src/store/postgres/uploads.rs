//! Uploads travel through the database, in pieces, to whichever daemon takes their job.

use std::path::Path;

use sqlx::{PgConnection, PgPool};
use tokio::{
    fs::File,
    io::{AsyncReadExt, AsyncWriteExt},
};

use crate::{Error, store::Result};

const PIECE_BYTES: u64 = 1 << 20;

pub(super) async fn put(db: &mut PgConnection, job: i64, from: &Path) -> Result<()> {
    let mut file = File::open(from).await.map_err(Error::storage)?;
    for position in 0_i32.. {
        let mut piece = Vec::new();
        if (&mut file).take(PIECE_BYTES).read_to_end(&mut piece).await.map_err(Error::storage)? == 0 {
            break;
        }
        let insert = sqlx::query("INSERT INTO uploads VALUES ($1, $2, $3)");
        insert.bind(job).bind(position).bind(piece).execute(&mut *db).await?;
    }
    Ok(())
}

pub(super) async fn discard(db: &mut PgConnection, job: i64) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM uploads WHERE job = $1").bind(job).execute(db).await.map(drop)
}

pub(super) async fn get(pool: &PgPool, job: i64, to: &Path) -> Result<()> {
    let mut file = File::create(to).await.map_err(Error::storage)?;
    for position in 0_i32.. {
        let select =
            sqlx::query_scalar::<_, Vec<u8>>("SELECT bytes FROM uploads WHERE job = $1 AND position = $2");
        let Some(piece) = select.bind(job).bind(position).fetch_optional(pool).await? else { break };
        file.write_all(&piece).await.map_err(Error::storage)?;
    }
    Ok(file.flush().await.map_err(Error::storage)?)
}
