//! What agents read. Shims pass these on as they are, so an old shim carries a new daemon's fields.

use macro_rules_attribute::apply;
use serde::{Deserialize, Serialize};

use crate::{CardPassage, Lens, NodeKind, NodeStatus, Passage, is_false};

/// How a listening call ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Event {
    BranchRequest(Box<BranchRequest>),
    ConvertRequest(ConvertRequest),
    KeepListening { session_id: String, hole_id: String },
    AlreadyListening { session_id: String, hole_id: String },
    SessionClosed(SessionClosed),
}

#[apply(record)]
pub struct BranchRequest {
    pub session_id: String,
    pub request_id: String,
    pub hole_id: String,
    pub node_id: String,
    pub parent_node_id: String,
    pub parent_node_title: String,
    pub selected_text: String,
    pub question: String,
    #[serialize_always]
    pub lens: Option<Lens>,
    pub mode: Option<crate::AskMode>,
    /// Titles from the root to the parent.
    pub lineage: Vec<String>,
    /// The parent's markdown around the selection.
    pub context: String,
    /// The parent as a whole, unless `context` or `rehydration` has it.
    pub parent: Option<Card>,
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub saved: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub synthesis: bool,
    /// The cards to draw together in a synthesis.
    pub sources: Option<Vec<Card>>,
    pub attachments: Option<Vec<Attachment>>,
    pub region: Option<Region>,
    /// Where the selection is in a file of code, as `path:line`.
    pub location: Option<String>,
    pub notes: Option<Vec<Note>>,
    pub checks: Option<Vec<QuizReport>>,
    /// What the hole's documents and earlier answers say on the question, best first.
    pub passages: Option<Vec<CardPassage>>,
    /// The hole's documents, but for those that the person left out.
    pub documents: Option<Vec<DocumentTitle>>,
    /// Passages of the library that bear on the question.
    pub related: Option<Vec<Passage>>,
    pub rehydration: Option<Rehydration>,
    /// Something here was cut to fit the budget.
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub truncated: bool,
}

#[apply(record)]
pub struct DocumentTitle {
    pub node_id: String,
    pub title: String,
}

/// A picture of what was selected on a PDF's page.
#[apply(record)]
pub struct Region {
    pub page: u32,
    pub image_path: String,
}

/// The person wants a PDF's text version written from its pages.
#[apply(record)]
pub struct ConvertRequest {
    pub session_id: String,
    pub request_id: String,
    pub hole_id: String,
    pub node_id: String,
    pub page_count: u32,
    pub pages: Vec<PageImage>,
    /// The PDF itself, for pages beyond those listed.
    pub file_path: String,
    pub rules: String,
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub saved: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub truncated: bool,
}

#[apply(record)]
pub struct PageImage {
    pub n: u32,
    pub image_path: String,
}

#[apply(record)]
pub struct Card {
    pub id: String,
    #[serialize_always]
    pub parent_id: Option<String>,
    pub title: String,
    /// Set only for notes.
    pub kind: Option<NodeKind>,
    pub question: Option<String>,
    pub selected_text: Option<String>,
    pub markdown: String,
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub truncated: bool,
}

#[apply(record)]
pub struct Attachment {
    pub kind: String,
    pub image_path: String,
    pub source: String,
}

#[apply(record)]
pub struct Note {
    pub note_id: String,
    #[serialize_always]
    pub on_node_id: Option<String>,
    #[serialize_always]
    pub on_selected_text: Option<String>,
    pub content: String,
    pub created_at: String,
    /// The note is itself an ancestor of the ask.
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub on_lineage: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub truncated: bool,
}

#[apply(record)]
pub struct QuizReport {
    pub node_id: String,
    pub question: Option<String>,
    pub chosen: Option<String>,
    pub correct: bool,
    pub attempts: u32,
}

#[apply(record)]
pub struct Rehydration {
    pub title: String,
    pub nodes: Vec<Card>,
    pub notes: Vec<Note>,
    pub saved_asks: Option<Vec<SavedAsk>>,
    pub node_count: usize,
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub truncated: bool,
}

#[apply(record)]
pub struct SavedAsk {
    pub node_id: String,
    pub question: String,
    pub selected_text: String,
}

#[apply(choice)]
#[derive(Default)]
pub enum CloseReason {
    Done,
    /// The last tab closed.
    Disconnected,
    Timeout,
    Stopped,
    Deleted,
    AgentExited,
    /// The session is unknown, or its close was reported before.
    #[default]
    SessionClosed,
}

#[apply(record)]
pub struct SessionClosed {
    pub session_id: String,
    pub hole_id: Option<String>,
    pub reason: CloseReason,
    pub notes: Option<Vec<Note>>,
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub truncated: bool,
}

/// One page of a hole's outline, or of one card.
#[apply(record)]
pub struct Reading {
    pub hole_id: String,
    pub title: String,
    pub root_id: String,
    pub node_count: usize,
    pub nodes: Option<Vec<OutlineEntry>>,
    pub node: Option<Card>,
    pub next_cursor: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub truncated: bool,
}

#[apply(record)]
pub struct OutlineEntry {
    pub id: String,
    #[serialize_always]
    pub parent_id: Option<String>,
    pub title: String,
    pub kind: NodeKind,
    pub status: NodeStatus,
    pub length: usize,
}
