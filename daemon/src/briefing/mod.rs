//! What an agent is told, cut to what its host will let it read. The question's own thread comes first.

mod budget;
mod context;
mod ingest;
mod notes;
mod prompts;
mod reading;
mod rehydration;
mod request;
mod thread;

use rabbithole_wire::{Card, CloseReason, EVERY_HOLE, NodeKind, SessionClosed};

use self::budget::{Budget, size};
pub use self::{
    ingest::fit_ingest,
    prompts::spell_out,
    reading::read,
    request::for_held_ask,
    thread::{WithThread, with_thread},
};
use crate::{
    error::Result,
    input::non_empty,
    store::{NodeRow, SessionRow, Tx},
    text,
};

const DEFAULT_BUDGET: usize = 24_000;
const TITLE_CHARS: usize = 120;
/// Room for the names of fields that are still to be added.
const FIELD_NAMES: usize = 200;

pub async fn session_closed(
    tx: &mut Tx,
    session: &SessionRow,
    reason: CloseReason,
    budget: usize,
) -> Result<SessionClosed> {
    let mut closed = SessionClosed {
        session_id: session.id.clone(),
        hole_id: Some(session.scope.clone()),
        reason,
        ..SessionClosed::default()
    };
    if session.scope != EVERY_HOLE {
        let mut budget = Budget::new(budget.saturating_sub(size(&closed) + FIELD_NAMES));
        closed.notes = non_empty(notes::fit(&mut budget, notes::all(tx, &session.scope).await?));
        closed.truncated = budget.was_cut();
    }
    Ok(closed)
}

fn short_title(node: &NodeRow) -> String {
    text::abbreviate(&node.title, TITLE_CHARS)
}

fn card(node: &NodeRow, markdown: String) -> Card {
    let origin = node.origin.as_ref();
    Card {
        id: node.id.clone(),
        parent_id: node.parent_id.clone(),
        title: short_title(node),
        kind: (node.kind == NodeKind::Note).then_some(node.kind),
        question: origin.filter(|_| node.kind == NodeKind::Answer).map(spell_out),
        selected_text: origin.map(|origin| origin.selected_text.clone()).filter(|text| !text.is_empty()),
        markdown,
        truncated: false,
    }
}
