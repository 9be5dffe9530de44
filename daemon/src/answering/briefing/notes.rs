//! The person's notes, as an agent sees them.

use std::collections::HashSet;

use rabbithole_wire::{NodeKind, Note};

use super::budget::{Budget, TRUNCATED_FIELD, size};
use crate::{
    error::Result,
    store::{CardKey, CardRow, Tx},
};

const HIGHLIGHT: &str = "(Highlighted: the person found these words important.)";

async fn load(tx: &mut Tx, card: &CardRow, on_lineage: bool) -> Result<Note> {
    Ok(Note {
        note_id: card.id.clone(),
        on_node_id: card.parent_id.clone(),
        on_selected_text: card
            .origin
            .as_ref()
            .map(|origin| origin.selected_text.clone())
            .filter(|text| !text.is_empty()),
        content: if card.is_highlight() { HIGHLIGHT.into() } else { tx.body(card.key).await? },
        created_at: card.created_at.clone(),
        on_lineage,
        truncated: false,
    })
}

pub async fn all(tx: &mut Tx, hole_id: &str) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    for card in tx.notes(hole_id).await? {
        notes.push(load(tx, &card, false).await?);
    }
    Ok(notes)
}

/// Notes that are ancestors of the ask, then those on a source of its synthesis, then those that float free,
/// then those on an ancestor, then the highlights on an ancestor or on `documents`.
/// A note that is a source itself is told as that.
pub async fn for_thread(
    tx: &mut Tx,
    hole_id: &str,
    lineage: &[CardRow],
    sources: &[CardRow],
    documents: &[CardKey],
) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    for card in lineage.iter().filter(|card| card.kind == NodeKind::Note) {
        notes.push(load(tx, card, true).await?);
    }
    let is_ancestor = |key| lineage.iter().any(|card| card.key == key);
    let sources: HashSet<_> = sources.iter().map(|card| card.key).collect();
    let is_on_source = |note: &CardRow| note.parent_key.is_some_and(|key| sources.contains(&key));
    let mut others = tx.notes(hole_id).await?;
    others.retain(|note| !is_ancestor(note.key) && !sources.contains(&note.key));
    others.retain(|note| {
        is_on_source(note)
            || note.parent_key.is_none_or(is_ancestor)
            || note.is_highlight() && note.parent_key.is_some_and(|key| documents.contains(&key))
    });
    others.sort_by_key(|note| (!is_on_source(note), note.is_highlight(), note.parent_key.is_some()));
    for card in others {
        notes.push(load(tx, &card, false).await?);
    }
    Ok(notes)
}

/// A note that does not fit is cut to half of the room left, so that one long note hides no others.
pub fn fit(budget: &mut Budget, notes: Vec<Note>) -> Vec<Note> {
    let fit_one = |mut note: Note| {
        if budget.spend(size(&note)) {
            return Some(note);
        }
        let content = std::mem::take(&mut note.content);
        let selected = note.on_selected_text.as_mut().map(std::mem::take);
        budget.spend(size(&note) + TRUNCATED_FIELD).then(|| Note {
            on_selected_text: selected.map(|text| budget.share(10, |part| part.text(&text))),
            content: budget.share(50, |part| part.text(&content)),
            truncated: true,
            ..note
        })
    };
    notes.into_iter().map_while(fit_one).collect()
}
