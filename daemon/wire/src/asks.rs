//! Asks: questions waiting to become a node's answer.

use macro_rules_attribute::apply;

use crate::{AgentRef, PdfAnchor, Rect};

#[apply(choice)]
pub enum Lens {
    Explain,
    Eli5,
    Example,
    Deeper,
}

/// Evidence of where a selection was, in the parent's rendered text.
#[apply(record)]
#[serde(default)]
pub struct Anchor {
    /// UTF-16 offsets. A hint that only counts where the words there are `exact`.
    pub start: usize,
    pub end: usize,
    pub exact: String,
    pub prefix: String,
    pub suffix: String,
    /// The markdown line, from 0, of the block where the selection starts.
    pub line: Option<usize>,
    /// How often the words stood in the card, which tells a copy that has moved from a lookalike.
    pub copies: Option<usize>,
    /// The same for the sentence around them.
    pub sentence_copies: Option<usize>,
    /// Set for a selection on the pages of a PDF, in place of the fields above.
    pub pdf: Option<PdfAnchor>,
}

/// What is wanted in place of an answer. The question spells it out too, for an agent that does not know this.
#[apply(choice)]
pub enum AskMode {
    Quiz,
    Tutor,
}

/// What a card grew from.
#[apply(record)]
#[serde(default)]
pub struct Origin {
    /// The person's own words. Empty for a note or a bare lens.
    pub question: String,
    /// Empty for a follow-up.
    pub selected_text: String,
    pub lens: Option<Lens>,
    pub mode: Option<AskMode>,
    /// May be absent even with a selection, which is then found by its words.
    pub anchor: Option<Anchor>,
    /// Names of pasted images among the hole's assets.
    pub attachments: Option<Vec<String>>,
    /// The cards to draw together. Empty for the whole hole.
    pub synthesis: Option<Vec<String>>,
    pub second_opinion_of: Option<String>,
    /// The ask was put to every document of the hole, so its card has no parent.
    pub whole_hole: Option<bool>,
    /// Documents that neither this ask nor its follow-ups draw on.
    pub left_out: Option<Vec<String>>,
}

#[apply(choice)]
#[derive(Default)]
pub enum AskState {
    #[default]
    Queued,
    Claimed,
    Answered,
    Stopped,
}

#[apply(record)]
pub struct Ask {
    pub state: AskState,
    /// No agent was attached when it was asked, or it has been left as a backlog that no responder takes unbidden.
    pub saved: bool,
    /// Only this agent may take it.
    pub addressed_to: Option<AgentRef>,
    /// Any agent but this one may take it.
    pub not_for: Option<AgentRef>,
    /// Why it stopped, when the person did not stop it. On a queued ask, why a responder failed: it stays
    /// saved for an agent, and readdressing it tries again.
    pub problem: Option<String>,
}

#[apply(record)]
pub struct NewAsk {
    /// May be empty with a lens, a mode, an attachment, a synthesis or a second opinion.
    #[serde(default)]
    pub question: String,
    /// Becomes the node's id. Sending it again returns the same ask.
    pub id: Option<String>,
    /// The root if absent.
    pub parent_node_id: Option<String>,
    pub selected_text: Option<String>,
    pub lens: Option<Lens>,
    pub mode: Option<AskMode>,
    pub anchor: Option<Anchor>,
    pub attachments: Option<Vec<String>>,
    pub synthesis: Option<Vec<String>>,
    /// Repeats that card's question beside it, for any agent but its author.
    pub second_opinion_of: Option<String>,
    /// Puts the ask to every document of the hole, in place of a parent.
    pub whole_hole: Option<bool>,
    /// The ids of documents not to draw on.
    pub left_out: Option<Vec<String>>,
    /// Addresses the ask to one agent.
    pub agent_id: Option<String>,
    pub rect: Option<Rect>,
}

/// Asks an answered or stopped card again, turns a note into an ask, or has a PDF transcribed.
#[apply(record)]
pub struct AskAgain {
    /// Becomes the `request_id`. Sending it again changes nothing.
    pub id: Option<String>,
    /// Without it, the ask keeps the agent that it was addressed to or kept from.
    pub agent_id: Option<String>,
}

/// Changes who may take a queued ask: one agent, or with no `agent_id` anyone.
#[apply(record)]
pub struct Readdress {
    pub agent_id: Option<String>,
}

/// A card that is no longer pending.
#[apply(record)]
pub struct Settled {
    pub node: crate::Node,
    pub markdown: String,
}

#[apply(record)]
pub struct Asked {
    pub node_id: String,
    pub request_id: String,
}
