//! Agents, their sessions and the answers they write.

use macro_rules_attribute::apply;

use crate::AssetFile;

/// The `hole_id` that stands for every hole.
pub const EVERY_HOLE: &str = "*";

/// Whoever answers.
#[apply(record)]
pub struct Agent {
    /// The process it speaks through. Its asks are queued again when that goes away.
    pub shim_id: String,
    /// Tells apart the chats that share a shim.
    pub chat_id: Option<String>,
    /// Its host's name, for people.
    pub name: String,
}

impl Agent {
    pub fn id(&self) -> String {
        match &self.chat_id {
            Some(chat_id) => format!("{}:{chat_id}", self.shim_id),
            None => self.shim_id.clone(),
        }
    }
}

#[apply(record)]
pub struct AgentRef {
    pub id: String,
    pub name: String,
}

#[apply(record)]
pub struct OpenSession {
    /// Becomes the `session_id`, unless the agent has a session on this hole already.
    pub id: String,
    pub agent: Agent,
    pub hole_id: String,
    /// The agent has just made this hole, so it needs no rehydration.
    pub created: Option<bool>,
    pub ingest_id: Option<String>,
    pub assets: Option<Vec<AssetFile>>,
}

#[apply(record)]
pub struct SessionOpened {
    pub session_id: String,
    /// What it listens to: the hole asked for, or `*` if that is where its ask on the hole is.
    pub scope: String,
    /// A tab is showing the hole.
    pub has_tab: bool,
}

#[apply(record)]
pub struct Listen {
    /// The same on a retry, and different for each call that the agent makes.
    pub call_id: String,
    pub wait_ms: u64,
    /// The most bytes of JSON that the event may take.
    pub budget: usize,
}

/// The agent will never see what this call returned, so an ask that it took goes back.
#[apply(record)]
pub struct AbandonCall {
    pub call_id: String,
}

#[apply(record)]
pub struct AnswerPart {
    /// Sending it again changes nothing.
    pub id: String,
    pub request_id: String,
    pub content: String,
    pub partial: bool,
    pub title: Option<String>,
    pub base_url: Option<String>,
    pub assets: Option<Vec<AssetFile>>,
}

#[apply(choice)]
#[derive(Default)]
pub enum AnswerOutcome {
    #[default]
    Written,
    /// The request had its final call before.
    Duplicate,
    /// The ask was stopped, deleted or given to another agent. The text was dropped.
    Cancelled,
}

#[apply(record)]
pub struct AnswerReceipt {
    pub outcome: AnswerOutcome,
    pub hole_id: String,
    /// Absent when the card was deleted.
    pub node_id: Option<String>,
    /// What to pass as `hole_id` to go on listening.
    pub listen_to: String,
    /// The agent has been told that the session closed.
    pub session_over: bool,
    pub warnings: Vec<String>,
}

#[apply(record)]
pub struct ReadQuery {
    pub node_id: Option<String>,
    /// Such as `7` or `7-9`.
    pub page: Option<String>,
    pub heading: Option<String>,
    pub cursor: Option<String>,
    pub budget: Option<usize>,
}
