//! What goes into a store and comes out of it. Times are milliseconds since the Unix epoch.

use rabbithole_outside::Reach;
use rabbithole_wire::library::{Artifact, Category, Metadata, NewJob, Progress, Source, Stage};
use serde::{Deserialize, Serialize};

pub type ChunkId = i64;

/// A place in the order of ingests and forgettings, which no clock can upset. The higher one wins.
pub type Ticket = i64;

/// Starts the origin of a file on another daemon's machine.
pub const ELSEWHERE: &str = "machine:";

/// Whether other origins can lie under this one.
pub fn is_path(origin: &str) -> bool {
    origin.starts_with('/') || origin.starts_with(ELSEWHERE)
}

/// What may have happened in a shared store.
#[derive(Debug, Clone, Copy)]
pub enum News {
    JobQueued,
    JobChanged,
    JobWithdrawn,
    ChunksWaiting,
}

impl News {
    pub const ALL: [Self; 4] = [Self::JobQueued, Self::JobChanged, Self::JobWithdrawn, Self::ChunksWaiting];
}

/// The terms on which a job is taken. There are none for this machine's own user.
#[derive(Debug, Clone, Default)]
pub struct Admission {
    /// Goes with the job, to whichever daemon runs it.
    pub reach: Option<Reach>,
    pub most_unfinished: Option<u32>,
    pub arrival: Arrival,
    /// Whether it takes the place of an unfinished job with its id.
    pub starts_over: bool,
}

/// What is known of a job's source from the moment it is accepted.
#[derive(Debug, Clone, Default)]
pub struct Arrival {
    pub ticket: Ticket,
    /// Of the document that it will make, or the path of its folder.
    pub origin: Option<String>,
    /// The SHA-256 of an upload.
    pub digest: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Queued,
    /// Held by a worker, under a lease.
    Working,
    /// Indexed by keyword, and held by no one.
    Embedding,
    Completed,
    Failed,
    Cancelled,
}

impl Phase {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Completed | Self::Failed | Self::Cancelled)
    }
}

#[derive(Debug, Clone)]
pub struct JobRow {
    pub number: i64,
    pub request: NewJob,
    /// For a job from another machine: where its download may go.
    pub reach: Option<Reach>,
    pub arrival: Arrival,
    pub phase: Phase,
    pub attempt: i64,
    /// How many workers died holding the job.
    pub abandoned: i64,
    pub report: Report,
    pub created_at: i64,
    pub updated_at: i64,
}

impl JobRow {
    /// What is kept of a job once its source is forgotten: nothing that names or quotes it.
    pub(super) fn anonymous(&self) -> (NewJob, Report) {
        let source = Source::Upload { spooled: "".into(), name: "(forgotten)".into(), origin: None };
        let Report { category, text_length, artifacts_count, .. } = self.report;
        let error = self.report.error.as_ref().map(|_| "Its source has since been forgotten.".into());
        (
            NewJob { job_id: self.request.job_id.clone(), source, media_type: None },
            Report { error, category, text_length, artifacts_count, ..Report::default() },
        )
    }
}

/// What a job has to say for itself so far.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub stage: Option<Stage>,
    pub progress: Option<Progress>,
    pub notices: Vec<String>,
    pub error: Option<String>,
    pub category: Option<Category>,
    pub text_length: Option<u64>,
    pub artifacts_count: Option<u64>,
    /// Of the document that the job made, or the path of its folder.
    pub origin: Option<String>,
    pub tally: Option<Tally>,
    /// The folder was not watched before this job, so a cancel ends the watch.
    pub begins_watch: bool,
}

/// What became of a folder's files.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub ingested: u64,
    pub unchanged: u64,
    pub skipped: u64,
    pub forgotten: u64,
}

#[derive(Debug, Clone)]
pub struct NewDocument {
    pub identity: Identity,
    pub title: Option<String>,
    pub category: Category,
    pub metadata: Metadata,
    pub body: Body,
    pub chunks: Vec<Chunk>,
}

#[derive(Debug, Clone, Default)]
pub struct Identity {
    pub id: String,
    /// What makes two ingests the same source: an absolute path, a URL, or `upload:` and a key.
    pub origin: String,
    /// The URL, or the file's name.
    pub source: String,
    pub job_id: Option<String>,
    /// For a file found in a folder: that folder, and the file's size and time when it was read.
    pub folder: Option<String>,
    pub fingerprint: Option<String>,
    /// For a local file: the disk that it was on.
    pub disk: Option<String>,
    pub ticket: Ticket,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Body {
    pub markdown: String,
    /// A plain text file as it was, which markdown has to escape.
    pub plain_text: Option<String>,
    pub base_url: Option<String>,
    pub artifacts: Vec<Artifact>,
}

impl Body {
    pub fn text(&self) -> &str {
        self.plain_text.as_deref().unwrap_or(&self.markdown)
    }
}

#[derive(Debug, Clone)]
pub struct DocumentRow {
    pub number: i64,
    pub identity: Identity,
    pub title: Option<String>,
    pub category: Category,
    pub metadata: Metadata,
    pub chunk_count: u64,
    pub updated_at: i64,
}

#[derive(Debug, Clone, Copy)]
pub enum Filter<'a> {
    Id(&'a str),
    Origin(&'a str),
    Source(&'a str),
    /// Local files at any depth in this folder.
    Under(&'a str),
}

#[derive(Debug, Clone, Copy)]
pub enum JobFilter<'a> {
    Unfinished,
    /// For this origin or, if it is a folder, anything in it.
    Within(&'a str),
}

#[derive(Debug, Clone, Default)]
pub struct Chunk {
    pub content: String,
    /// Index terms in reading order, with a space between.
    pub terms: String,
    pub line: u32,
    pub heading: Option<String>,
    pub page: Option<u32>,
    pub seconds: Option<u32>,
}

pub struct TermChange {
    pub chunk: ChunkId,
    pub old: String,
    pub new: String,
}

/// A chunk, with what it takes to show it.
#[derive(Debug, Clone)]
pub struct Passage {
    pub id: ChunkId,
    pub position: u32,
    pub chunk: Chunk,
    pub document: DocumentRow,
}

/// A chunk, with what it takes to score it.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub id: ChunkId,
    pub terms: String,
    /// Of length 1.
    pub vector: Option<Vec<f32>>,
}

/// Vectors can be compared only within one space.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Space {
    pub model: String,
    pub dimensions: usize,
}

impl Space {
    pub fn is_of_local_model(&self) -> bool {
        self.model.starts_with("onnx:")
    }
}

#[derive(Debug, Clone)]
pub struct Corpus {
    pub chunks: u64,
    /// Summed over all chunks.
    pub terms: u64,
    pub space: Option<Space>,
    pub may_change_space: bool,
    pub awaits_embedding: bool,
}
