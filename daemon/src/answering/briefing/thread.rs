//! A request for a responder, which cannot ask for more and so is given the thread with it.

use rabbithole_wire::{BranchRequest, Card, Event};

use super::{
    budget::{Budget, size},
    card::{for_agent, to_be_cut},
    request::Briefer,
};
use crate::{
    error::Result,
    store::{LONG_TEXT_BYTES, SessionRow},
};

pub struct WithThread {
    pub request: BranchRequest,
    /// Down to the parent, from as far up as there is room for. Empty for a synthesis or an ask of the whole hole.
    pub thread: Vec<Card>,
}

pub async fn with_thread(
    briefer: &Briefer,
    session: &SessionRow,
    call_id: &str,
    budget: usize,
) -> Result<Option<WithThread>> {
    let Some(Event::BranchRequest(request)) = briefer.for_held_ask(session, call_id, budget).await? else {
        return Ok(None);
    };
    let request = BranchRequest { parent: None, ..*request };
    let mut tx = briefer.db.read().await?;
    let origin = tx.card(&request.hole_id, &request.node_id).await?.and_then(|card| card.origin);
    let has_thread = !request.synthesis && origin.is_none_or(|origin| origin.whole_hole.is_none());
    let mut lineage = match tx.card(&request.hole_id, &request.parent_node_id).await? {
        Some(parent) if has_thread => tx.lineage(parent.key).await?,
        _ => Vec::new(),
    };
    let (mut budget, mut thread) = (Budget::new(budget.saturating_sub(size(&request))), Vec::new());
    while let Some(card) = lineage.pop() {
        let whole = match card.length > LONG_TEXT_BYTES {
            true => to_be_cut(&mut tx, &card, budget.left()).await?,
            false => for_agent(&card, tx.body(card.key).await?),
        };
        let Some(kept) = budget.share(if lineage.is_empty() { 100 } else { 60 }, |part| part.card(whole))
        else {
            break;
        };
        thread.insert(0, kept);
    }
    Ok(Some(WithThread { request, thread }))
}
