//! What the library needs from a database. All SQL is in the backends below this module.
//!
//! A backend only finds candidates. Scoring happens above it, so that every backend ranks alike.

mod columns;
mod decoding;
mod failure;
mod postgres;
mod rows;
mod sqlite;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::Duration,
};

use async_trait::async_trait;
use rabbithole_sqlite::{from_word, to_word};
use rabbithole_wire::library::NewJob;

use self::{
    columns::{Counts, forgotten_key, forgotten_keys, reach_from_text, reach_to_text},
    decoding::from_json,
    failure::{Result, lease_lost},
};
pub use self::{failure::StoreError, postgres::PostgresStore, rows::*, sqlite::SqliteStore};

/// How many times more chunks pass the first stage of a vector search than are asked for.
const OVERSAMPLING: usize = 4;
const CHUNKS_PER_STATEMENT: usize = 500;

#[async_trait]
pub trait Store: JobStore + DocumentStore + KeywordIndex + VectorIndex + Send + Sync {
    /// This daemon's id, if other daemons may be using the store too.
    fn shared_as(&self) -> Option<&str> {
        None
    }

    /// Tells of what other daemons may have done, for as long as there can be any.
    async fn follow(&self, _tell: &(dyn Fn(News) + Sync)) {}

    /// Copies the library into another state folder. Returns why, if a damaged database was left out.
    async fn backup_to(&self, _folder: &Path) -> Result<Option<String>> {
        Ok(None)
    }

    /// Removes the uploads that a crash left without a job. Call it before any job is queued.
    async fn sweep_uploads(&self) -> Result<()> {
        Ok(())
    }

    /// Wipes every trace of deleted rows from the store's files, if anything was forgotten since the last time.
    async fn scrub(&self) -> Result<()> {
        Ok(())
    }

    /// Drops whatever is cached.
    async fn release_memory(&self);

    async fn close(&self);
}

#[async_trait]
pub trait JobStore {
    async fn draw_ticket(&self) -> Result<Ticket>;

    /// Queues the job durably, with its upload, and returns its number, or none if the queue is full.
    /// One with the same id is replaced if it has ended or this one starts over, and otherwise left as it is.
    async fn enqueue(&self, request: &NewJob, admission: &Admission) -> Result<Option<i64>>;

    /// Ends the leases that an earlier run of this daemon held.
    async fn release_leases(&self) -> Result<()>;

    /// Takes the oldest job that is queued, or whose lease has run out.
    async fn claim(&self, lease: Duration) -> Result<Option<JobRow>>;

    /// The job's upload as a file on this machine. A copy goes in `scratch`.
    async fn upload(&self, claim: &JobRow, scratch: &Path) -> Result<PathBuf>;

    /// Extends the lease. False when the job has passed to another worker.
    async fn renew(&self, claim: &JobRow, lease: Duration) -> Result<bool>;

    /// Does nothing when the job has passed to another worker. The upload goes once the job is past reading it.
    async fn report(&self, claim: &JobRow, phase: Phase, report: &Report) -> Result<()>;

    /// Ends the job for good, unless it has ended. Its upload goes, and its worker can store no more.
    /// Its documents stop waiting for vectors, and those that lack any count as changed files.
    async fn cancel(&self, id: &str) -> Result<Option<JobRow>>;

    /// Takes the source's name, and all that was said of it, out of those jobs that have ended.
    async fn anonymize(&self, jobs: &[JobRow]) -> Result<()>;

    async fn job(&self, id: &str) -> Result<Option<JobRow>>;

    async fn find_jobs(&self, filter: JobFilter<'_>) -> Result<Vec<JobRow>>;

    async fn newest_jobs(&self, limit: usize) -> Result<Vec<JobRow>>;

    /// Adds a notice to every job that waits for embedding, and returns how many there are.
    async fn tell_embedding_jobs(&self, notice: &str) -> Result<u64>;

    /// Completes the jobs whose chunks are all embedded or, given an excuse, all that wait for embedding.
    /// The excuse does not count while another daemon can embed.
    async fn complete_embedding_jobs(&self, excuse: Option<&str>) -> Result<()>;
}

#[async_trait]
pub trait DocumentStore {
    /// Replaces any document with the same id or origin. The new chunks await embedding.
    /// False, with nothing changed, when the origin was stored or forgotten under a later ticket.
    /// Fails if `claim` is for a job that was cancelled or has passed to another worker.
    async fn put_document(&self, document: &NewDocument, claim: Option<&JobRow>) -> Result<bool>;

    /// From here on, no ingest that has already drawn its ticket can store anything at or under `origin`.
    async fn mark_forgotten(&self, origin: &str) -> Result<()>;

    async fn set_disk(&self, numbers: &[i64], disk: &str) -> Result<()>;

    async fn find_documents(&self, filter: Filter<'_>) -> Result<Vec<DocumentRow>>;

    /// The newest documents with a number below `before`, and how many the library holds in all.
    async fn document_page(&self, before: i64, limit: usize) -> Result<(Vec<DocumentRow>, u64)>;

    async fn body(&self, document: &DocumentRow) -> Result<Option<Body>>;

    async fn delete_documents(&self, numbers: &[i64]) -> Result<()>;

    /// Makes a job wait for the embedding of everything that came from a folder.
    async fn assign_folder(&self, folder: &str, job_id: &str) -> Result<()>;

    async fn watched_folders(&self) -> Result<Vec<String>>;

    async fn set_watched(&self, folder: &str, watched: bool) -> Result<()>;

    async fn chunks_of(&self, documents: &[i64]) -> Result<Vec<ChunkId>>;

    /// In the order asked for, without those that are gone.
    async fn passages(&self, chunks: &[ChunkId]) -> Result<Vec<Passage>>;
}

#[async_trait]
pub trait KeywordIndex {
    async fn corpus(&self) -> Result<Corpus>;

    /// How many chunks hold each term. Terms that none holds are left out.
    async fn chunk_counts(&self, terms: &[String]) -> Result<HashMap<String, u64>>;

    /// The best chunks that hold any of the terms. May take time for each chunk that matches.
    async fn best_with_any(&self, terms: &[String], limit: usize) -> Result<Vec<ChunkId>>;

    /// The newest chunks that hold all of the terms. Must be quick however many match.
    async fn newest_with_all(&self, terms: &[String], limit: usize) -> Result<Vec<ChunkId>>;

    /// The number of the newest document whose terms were made by an earlier release.
    async fn with_stale_terms(&self) -> Result<Option<i64>>;

    /// Gives those of the document's chunks other terms, unless it has gone or is no longer stale.
    async fn renew_terms(&self, document: i64, changes: &[TermChange]) -> Result<()>;

    /// Vectors are included only if they belong to `space`.
    async fn candidates(&self, chunks: &[ChunkId], space: Option<&Space>) -> Result<Vec<Candidate>>;
}

#[async_trait]
pub trait VectorIndex {
    /// Unless `space` is the current one, drops every vector and queues every chunk for embedding.
    /// The very first space queues nothing, so that what a cancel took out of the queue stays out.
    /// False, with nothing changed, when the current one is another daemon's choice.
    async fn adopt_space(&self, space: &Space) -> Result<bool>;

    /// The newest chunks that await embedding, less those that other daemons are working on.
    async fn unembedded(&self, limit: usize) -> Result<Vec<ChunkId>>;

    async fn embedding_progress(&self, job_id: &str) -> Result<rabbithole_wire::library::Progress>;

    /// A chunk given no vector stops waiting for one. Does nothing unless `space` is the current one.
    async fn put_vectors(&self, space: &Space, vectors: &[(ChunkId, Option<Vec<f32>>)]) -> Result<()>;

    /// Empty unless `space` is the current one.
    async fn nearest(&self, space: &Space, query: &[f32], limit: usize) -> Result<Vec<ChunkId>>;
}
