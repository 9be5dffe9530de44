//! What callers send to the library's routes, beside a new job.

use macro_rules_attribute::apply;

use crate::library::RecallMode;

#[apply(record)]
#[serde(rename_all = "camelCase")]
pub struct RecallQuery {
    pub q: String,
    pub top_k: Option<usize>,
    pub mode: Option<RecallMode>,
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
