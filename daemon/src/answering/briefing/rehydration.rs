//! The hole so far, for an agent that has just arrived.

use std::collections::HashSet;

use rabbithole_wire::{NodeStatus, Rehydration, SavedAsk};

use super::{
    budget::{Budget, FIELD_NAMES, TITLE_CHARS, size},
    card::{for_agent, to_be_cut},
    notes,
    prompts::spell_out,
};
use crate::{
    error::Result,
    input::non_empty,
    store::{CardKey, CardRow, HoleRow, Tx},
    text,
};

/// Below this, a cut card would be all ids and no text.
const SMALLEST_CARD: usize = 400;

pub async fn build(
    tx: &mut Tx,
    hole: &HoleRow,
    lineage: &[CardRow],
    asked: CardKey,
    left_out: &HashSet<CardKey>,
    budget: &mut Budget,
) -> Result<Rehydration> {
    let cards = tx.cards(&hole.id).await?;
    // An agent that saw half an answer to its own ask might only finish it.
    let settled: Vec<_> = cards
        .iter()
        .filter(|card| card.has_text() && card.key != asked && !left_out.contains(&card.key))
        .collect();
    let pending = cards.iter().filter(|card| card.status() == NodeStatus::Pending);
    let saved_asks: Vec<SavedAsk> = pending.map(saved_ask).collect();
    let mut all = Rehydration {
        title: text::abbreviate(&hole.title, TITLE_CHARS),
        node_count: cards.len(),
        ..Rehydration::default()
    };
    let frame = size(&all) + FIELD_NAMES;
    all.notes = notes::all(tx, &hole.id).await?;
    all.saved_asks = non_empty(saved_asks);

    if settled.iter().map(|card| card.length).sum::<usize>() < budget.left() {
        for card in &settled {
            all.nodes.push(for_agent(card, tx.whole_text(card.key).await?));
        }
        if budget.spend(size(&all)) {
            return Ok(all);
        }
    }

    // The thread from the parent up, then the other cards from the newest back.
    budget.spend(frame.min(budget.left()));
    let saved_asks =
        all.saved_asks.map(|asks| budget.share(15, |part| part.list(asks.into_iter().map(shorten))));
    let notes = budget.share(15, |part| notes::fit(part, all.notes));
    let thread: HashSet<_> = lineage.iter().map(|card| card.key).collect();
    let others = settled.into_iter().rev().filter(|card| !thread.contains(&card.key));
    let mut fitted = Vec::new();
    for card in lineage.iter().rev().chain(others) {
        if budget.left() < SMALLEST_CARD {
            break;
        }
        let share = (budget.left() / 2).max(SMALLEST_CARD);
        let whole = to_be_cut(tx, card, share).await?;
        fitted.extend(budget.at_most(share, |part| part.card(whole)).map(|kept| (card.key, kept)));
    }
    fitted.sort_by_key(|(key, _)| *key);
    let nodes = fitted.into_iter().map(|(_, card)| card).collect();
    Ok(Rehydration { nodes, notes, saved_asks, truncated: true, ..all })
}

fn saved_ask(card: &CardRow) -> SavedAsk {
    let origin = card.origin.clone().unwrap_or_default();
    SavedAsk { node_id: card.id.clone(), question: spell_out(&origin), selected_text: origin.selected_text }
}

/// Each comes in full when its turn does.
fn shorten(ask: SavedAsk) -> SavedAsk {
    SavedAsk {
        question: text::abbreviate(&ask.question, TITLE_CHARS),
        selected_text: text::abbreviate(&ask.selected_text, TITLE_CHARS),
        ..ask
    }
}
