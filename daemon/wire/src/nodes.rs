//! Nodes: the cards of a hole.

use std::collections::BTreeMap;

use macro_rules_attribute::apply;

use crate::{Agent, AgentRef, Ask, AssetFile, Citation, DocumentSource, Origin, Pdf};

#[apply(choice)]
#[derive(Default)]
pub enum NodeKind {
    /// The root, a document added later, or a card that an agent added unasked.
    #[default]
    Document,
    Answer,
    Note,
}

#[apply(choice)]
#[derive(Default)]
pub enum NodeStatus {
    Pending,
    #[default]
    Answered,
    Stopped,
}

#[apply(choice)]
pub enum Colour {
    /// Takes a card's colour away.
    Plain,
    Yellow,
    Green,
    Blue,
    Red,
    Purple,
}

/// A card's place on the canvas.
#[apply(record)]
#[derive(Copy)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub w: f64,
    pub h: f64,
}

/// How the person did on one `check` block.
#[apply(record)]
pub struct QuizResult {
    pub attempts: u32,
    /// The option last picked, from 0.
    pub option: u32,
    pub correct: bool,
    pub revealed: bool,
    /// The question and the picked option's words, for the agent.
    pub question: Option<String>,
    pub chosen: Option<String>,
    /// Tells this quiz from another that has the same block id.
    pub fingerprint: Option<String>,
    /// What the person gave themselves, where the answer was hidden.
    pub grade: Option<crate::Grade>,
    /// Where their days turn.
    pub time_zone: Option<String>,
}

/// Everything about a card but its body.
#[apply(record)]
pub struct Node {
    pub id: String,
    /// Absent on the root and on cards that float free.
    pub parent_id: Option<String>,
    pub kind: NodeKind,
    pub title: String,
    pub status: NodeStatus,
    pub origin: Option<Origin>,
    /// Present until the ask is answered.
    pub ask: Option<Ask>,
    pub author: Option<AgentRef>,
    /// The version on show, from 1. A card that is asked again stays on its earlier one until new text comes.
    pub version: u32,
    pub version_count: u32,
    /// Changes whenever the body is replaced rather than appended to.
    pub revision: u32,
    /// The body's size in bytes, leaving out chunks of an unfinished answer.
    pub length: usize,
    pub base_url: Option<String>,
    /// Absent until a tab places the card.
    pub rect: Option<Rect>,
    pub collapsed: bool,
    pub unread: bool,
    /// A note drawn in its parent's margin rather than as a card.
    pub docked: bool,
    /// A note on words that has a colour and no text is a highlight.
    pub colour: Option<Colour>,
    /// How much larger than usual its text is.
    pub text_scale: Option<f32>,
    /// By block id, or by `ID~FINGERPRINT` where another quiz has had that id.
    pub checks: Option<BTreeMap<String, QuizResult>>,
    pub pdf: Option<Pdf>,
    /// What was left out or guessed while reading the document.
    pub notices: Option<Vec<String>>,
    /// Set on each of the hole's documents: its root, and those added later.
    pub document: Option<DocumentSource>,
    /// Those of the text on show, in its order.
    pub citations: Option<Vec<Citation>>,
    /// How many cards link to this one, from any hole.
    pub linked_from: Option<usize>,
    pub created_at: String,
}

/// A note, or with `agent` a card that nobody asked for.
#[apply(record)]
pub struct NewNode {
    /// Becomes the node's id. Sending it again returns the same node.
    pub id: Option<String>,
    pub parent_node_id: Option<String>,
    pub title: Option<String>,
    pub content: String,
    pub selected_text: Option<String>,
    pub anchor: Option<crate::Anchor>,
    pub rect: Option<Rect>,
    pub docked: Option<bool>,
    pub colour: Option<Colour>,
    pub base_url: Option<String>,
    pub assets: Option<Vec<AssetFile>>,
    pub agent: Option<Agent>,
}

#[apply(record)]
pub struct NodeAdded {
    pub node_id: String,
    pub warnings: Option<Vec<String>>,
}

#[apply(record)]
pub struct NodePatch {
    pub title: Option<String>,
    /// Notes only.
    pub content: Option<String>,
    pub collapsed: Option<bool>,
    pub unread: Option<bool>,
    pub docked: Option<bool>,
    pub colour: Option<Colour>,
    pub text_scale: Option<f32>,
    /// Merged into the results already there.
    pub checks: Option<BTreeMap<String, QuizResult>>,
    /// Puts an earlier version on show.
    pub version: Option<u32>,
    /// Stops or resumes following the file that a document was read from.
    pub following: Option<bool>,
}

/// A card's whole text anew, which becomes its next version.
#[apply(record)]
pub struct Rewrite {
    /// Sending it again changes nothing.
    pub id: Option<String>,
    pub content: String,
    pub title: Option<String>,
    pub assets: Option<Vec<AssetFile>>,
    /// Absent when the person wrote it.
    pub agent: Option<Agent>,
}

#[apply(record)]
pub struct Rewritten {
    pub node_id: String,
    pub version: u32,
    pub warnings: Option<Vec<String>>,
}

#[apply(record)]
pub struct Placement {
    pub id: String,
    pub rect: Rect,
}

#[apply(record)]
pub struct Layout {
    pub cards: Vec<Placement>,
    /// Leaves alone the cards that have a place, so two tabs placing new cards cannot undo a move.
    pub only_unplaced: Option<bool>,
}

#[apply(record)]
pub struct BodyQuery {
    pub ids: Vec<String>,
}

/// Markdown by node id, with every change up to `seq` in it. Unknown ids are left out.
#[apply(record)]
pub struct Bodies {
    pub seq: i64,
    pub bodies: BTreeMap<String, String>,
}

#[apply(record)]
pub struct Version {
    pub version: u32,
    pub title: String,
    pub markdown: String,
    pub author: Option<AgentRef>,
    /// The answer was cut short.
    pub interrupted: bool,
    pub created_at: String,
}

/// Oldest first. An answer still streaming is not a version yet.
#[apply(record)]
pub struct Versions {
    pub versions: Vec<Version>,
    /// Leads to the older ones.
    pub next_cursor: Option<String>,
}

#[apply(record)]
pub struct VersionQuery {
    /// Only this many, from the newest back.
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}
