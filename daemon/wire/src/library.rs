//! The library: ingest jobs and recall.
//!
//! Scripts depend on these names and on their order, so additions go last. Times are ISO 8601 in UTC.

use std::path::PathBuf;

use macro_rules_attribute::apply;
use serde_json::{Map, Value};

/// A JSON object with camelCase keys. An absent field is `null` unless it asks to be left out.
macro_rules! camel_record {
    ($item:item) => {
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(default, rename_all = "camelCase")]
        $item
    };
}

pub type Metadata = Map<String, Value>;

#[apply(message)]
pub enum Source {
    /// A file or folder on the daemon's machine, by its absolute path.
    Path {
        path: PathBuf,
        /// Keeps a folder current as its files change.
        #[serde(default)]
        watch: bool,
    },
    Url {
        url: String,
    },
    /// A file that was sent to the daemon. The library moves it away from `spooled`.
    Upload {
        spooled: PathBuf,
        name: String,
        /// Where the sender keeps the file, so that a new version replaces the old one.
        /// An absolute path makes this a copy of that file on the daemon's machine.
        origin: Option<String>,
    },
}

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NewJob {
    pub job_id: String,
    pub source: Source,
    /// `application/octet-stream` and `text/html` are only hints.
    pub media_type: Option<String>,
}

#[apply(camel_record)]
pub struct Enqueued {
    pub success: bool,
    pub job_id: String,
    /// The job's place in the order of arrival.
    pub sidequest_id: i64,
    pub queue: String,
}

#[apply(choice)]
#[derive(Default)]
pub enum JobStatus {
    Queued,
    Processing,
    Completed,
    Failed,
    Cancelled,
    #[default]
    #[serde(other)]
    Unknown,
}

impl JobStatus {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Completed | Self::Failed | Self::Cancelled)
    }
}

#[apply(choice)]
pub enum Stage {
    Downloading,
    Reading,
    Transcribing,
    /// From here on the text can be recalled by keyword.
    Embedding,
}

#[apply(choice)]
pub enum Category {
    Text,
    Document,
    Audio,
    Video,
    Folder,
}

/// Counts files while reading, pieces while transcribing, and chunks while embedding.
#[apply(record)]
#[derive(Copy)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

#[apply(camel_record)]
pub struct Job {
    pub job_id: String,
    pub status: JobStatus,
    pub category: Option<Category>,
    /// In UTF-16 units.
    pub text_length: Option<u64>,
    pub artifacts_count: Option<u64>,
    pub error: Option<String>,
    pub updated_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub stage: Option<Stage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub progress: Option<Progress>,
    /// What was skipped, guessed or downloaded, in sentences. The list only grows while the job runs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub notices: Vec<String>,
}

#[apply(camel_record)]
pub struct JobResult {
    pub job_id: String,
    pub status: JobStatus,
    /// Null unless the job completed and its document is still in the library.
    pub result: Option<Extraction>,
}

#[apply(camel_record)]
pub struct Extraction {
    pub text: String,
    pub metadata: Metadata,
    pub artifacts: Vec<Artifact>,
    pub category: Option<Category>,
}

/// Names a page of a PDF or a segment of a transcript.
#[apply(camel_record)]
pub struct Artifact {
    pub key: String,
    pub media_type: String,
    pub label: String,
}

#[apply(camel_record)]
pub struct JobSummary {
    pub job_id: String,
    pub status: JobStatus,
    pub category: Option<Category>,
    pub error: Option<String>,
    pub created_at: String,
    pub updated_at: String,
    pub source: String,
}

#[apply(camel_record)]
pub struct Jobs {
    pub jobs: Vec<JobSummary>,
}

#[apply(choice)]
#[derive(Default)]
pub enum RecallMode {
    #[default]
    Hybrid,
    Keyword,
    Vector,
}

#[apply(camel_record)]
pub struct Recall {
    pub query: String,
    pub count: usize,
    pub hits: Vec<Hit>,
    /// Why the search was narrower than asked for, and what to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub notice: Option<String>,
}

#[apply(camel_record)]
pub struct Hit {
    pub document_id: String,
    /// The URL, or the file's name.
    pub source: String,
    pub chunk_index: u32,
    pub content: String,
    /// From 0 to 1.
    pub score: f64,
    pub metadata: Metadata,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub title: Option<String>,
    /// Where a local file was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub path: Option<String>,
    /// The headings above the passage, outermost first, joined by ` › `.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub heading: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub page: Option<u32>,
    /// Where the passage starts in a recording, as `HH:MM:SS`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub time: Option<String>,
    /// Where the passage starts in the document's markdown, counting from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub line: Option<u32>,
}

#[apply(camel_record)]
pub struct DocumentSummary {
    pub document_id: String,
    pub source: String,
    pub title: Option<String>,
    pub path: Option<String>,
    pub category: Option<Category>,
    pub chunk_count: u64,
    pub updated_at: String,
}

#[apply(camel_record)]
pub struct DocumentPage {
    /// Newest first.
    pub documents: Vec<DocumentSummary>,
    pub total: u64,
    pub next_cursor: Option<String>,
    pub watched_folders: Vec<String>,
}

#[apply(camel_record)]
pub struct Document {
    #[serde(flatten)]
    pub summary: DocumentSummary,
    pub markdown: String,
    /// What relative links resolve against.
    pub base_url: Option<String>,
    pub metadata: Metadata,
}

#[apply(camel_record)]
pub struct Forgotten {
    pub documents: u64,
    pub unwatched_folders: Vec<String>,
    /// The ids of the jobs that were still working on it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub cancelled_jobs: Vec<String>,
}

#[apply(record)]
#[serde(rename_all = "camelCase")]
pub struct RecallQuery {
    pub q: String,
    pub top_k: Option<usize>,
    pub mode: Option<RecallMode>,
    /// An absolute path: only that file, or the files in that folder.
    #[serde(rename = "in")]
    pub within: Option<String>,
}

#[apply(record)]
pub struct DocumentQuery {
    pub cursor: Option<String>,
    pub limit: Option<usize>,
}

#[apply(record)]
pub struct Forget {
    /// The id of a document or a job, a URL, an absolute path, or a name that one document has.
    pub what: String,
}
