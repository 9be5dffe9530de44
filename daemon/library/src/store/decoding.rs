//! Reading rows, whose columns are the same in both backends.

use serde::de::DeserializeOwned;
use sqlx::{FromRow, Row, postgres::PgRow, sqlite::SqliteRow};

use super::{Arrival, Chunk, DocumentRow, Identity, JobRow, Passage, from_word, reach_from_text};

pub(super) fn from_json<T: DeserializeOwned>(json: &str) -> sqlx::Result<T> {
    serde_json::from_str(json).map_err(|error| sqlx::Error::Decode(error.into()))
}

/// Postgres has no unsigned numbers.
fn unsigned(number: i64) -> u32 {
    number as u32
}

/// A macro, since generic code would need a bound for the type of every column.
macro_rules! read_from {
    ($Row:ty) => {
        impl FromRow<'_, $Row> for JobRow {
            fn from_row(row: &$Row) -> sqlx::Result<Self> {
                Ok(Self {
                    number: row.try_get("number")?,
                    request: from_json(row.try_get("request")?)?,
                    reach: row.try_get::<Option<&str>, _>("reach")?.map(reach_from_text),
                    arrival: Arrival {
                        ticket: row.try_get("ticket")?,
                        origin: row.try_get("origin")?,
                        digest: row.try_get("digest")?,
                    },
                    phase: from_word(row.try_get("phase")?)?,
                    attempt: row.try_get("attempt")?,
                    abandoned: row.try_get("abandoned")?,
                    report: from_json(row.try_get("report")?)?,
                    created_at: row.try_get("created_at")?,
                    updated_at: row.try_get("updated_at")?,
                })
            }
        }

        impl FromRow<'_, $Row> for DocumentRow {
            fn from_row(row: &$Row) -> sqlx::Result<Self> {
                Ok(Self {
                    number: row.try_get("number")?,
                    identity: Identity {
                        id: row.try_get("id")?,
                        origin: row.try_get("origin")?,
                        source: row.try_get("source")?,
                        job_id: row.try_get("job_id")?,
                        folder: row.try_get("folder")?,
                        fingerprint: row.try_get("fingerprint")?,
                        disk: row.try_get("disk")?,
                        ticket: row.try_get("ticket")?,
                    },
                    title: row.try_get("title")?,
                    category: from_word(row.try_get("category")?)?,
                    metadata: from_json(row.try_get("metadata")?)?,
                    chunk_count: unsigned(row.try_get("chunk_count")?).into(),
                    updated_at: row.try_get("updated_at")?,
                })
            }
        }

        impl FromRow<'_, $Row> for Passage {
            fn from_row(row: &$Row) -> sqlx::Result<Self> {
                Ok(Self {
                    id: row.try_get("chunk")?,
                    position: unsigned(row.try_get("position")?),
                    chunk: Chunk::from_row(row)?,
                    document: DocumentRow::from_row(row)?,
                })
            }
        }

        impl FromRow<'_, $Row> for Chunk {
            fn from_row(row: &$Row) -> sqlx::Result<Self> {
                Ok(Self {
                    content: row.try_get("content")?,
                    terms: row.try_get("terms")?,
                    line: unsigned(row.try_get("line")?),
                    heading: row.try_get("heading")?,
                    page: row.try_get::<Option<i64>, _>("page")?.map(unsigned),
                    seconds: row.try_get::<Option<i64>, _>("seconds")?.map(unsigned),
                })
            }
        }
    };
}

read_from!(SqliteRow);
read_from!(PgRow);
