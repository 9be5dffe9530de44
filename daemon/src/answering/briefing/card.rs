//! A card, as an agent sees it.

use rabbithole_wire::{Card, NodeKind};

use super::{budget::TITLE_CHARS, prompts::spell_out};
use crate::{
    error::Result,
    store::{CardRow, OPENING_BYTES, Tx},
    text,
};

pub fn short_title(card: &CardRow) -> String {
    text::abbreviate(&card.title, TITLE_CHARS)
}

pub fn for_agent(card: &CardRow, markdown: String) -> Card {
    let origin = card.origin.as_ref();
    Card {
        id: card.id.clone(),
        parent_id: card.parent_id.clone(),
        title: short_title(card),
        kind: (card.kind == NodeKind::Note).then_some(card.kind),
        question: origin.filter(|_| card.kind == NodeKind::Answer).map(|origin| match origin.mode {
            // Its long instructions were for that one answer.
            Some(_) => origin.question.clone(),
            None => spell_out(origin),
        }),
        selected_text: origin.map(|origin| origin.selected_text.clone()).filter(|text| !text.is_empty()),
        markdown,
        truncated: false,
    }
}

/// For a card that will be cut to `room`, so that a long text is not loaded for the sake of its start.
pub async fn to_be_cut(tx: &mut Tx, card: &CardRow, room: usize) -> Result<Card> {
    let opening = if room < OPENING_BYTES { tx.opening(card).await? } else { None };
    Ok(match opening {
        Some(opening) => for_agent(card, opening),
        None => for_agent(card, tx.whole_text(card.key).await?),
    })
}
