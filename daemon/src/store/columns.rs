//! Reading columns.

use serde::de::DeserializeOwned;
use sqlx::{Row, sqlite::SqliteRow, types::Json};

/// Reads a JSON column that may be null.
pub fn json_column<T: DeserializeOwned>(row: &SqliteRow, column: &str) -> sqlx::Result<Option<T>> {
    Ok(row.try_get::<Option<Json<T>>, _>(column)?.map(|json| json.0))
}
