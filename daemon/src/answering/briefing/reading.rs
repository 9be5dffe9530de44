//! A hole's outline, or one card, a page at a time.

use rabbithole_wire::{Card, OutlineEntry, ReadQuery, Reading};

use super::{
    budget::{Budget, DEFAULT_BUDGET, FIELD_NAMES, TITLE_CHARS, size},
    card::{for_agent, short_title},
    sections,
};
use crate::{
    cards::{find, holes},
    changes::Database,
    error::{Error, Result},
    input, text,
};

/// Enough for every page to make progress.
const SMALLEST_ROOM: usize = 1_500;
const SMALLEST_ENTRY: usize = 80;

pub async fn read(db: &Database, hole_id: &str, query: ReadQuery) -> Result<Reading> {
    let cursor =
        input::given(query.cursor).map_or(Ok(0), |cursor| cursor.parse::<u32>()).map_err(|_| bad_cursor())?;
    let mut tx = db.read().await?;
    find::hole(&mut tx, hole_id).await?;
    let hole = holes::describe(&mut tx, hole_id).await?;
    let mut reading = Reading {
        hole_id: hole.hole_id,
        title: text::abbreviate(&hole.title, TITLE_CHARS),
        root_id: hole.root_id,
        node_count: hole.node_count,
        ..Reading::default()
    };
    let room = query.budget.unwrap_or(DEFAULT_BUDGET).saturating_sub(size(&reading) + FIELD_NAMES);
    let mut budget = Budget::new(room.max(SMALLEST_ROOM));

    let (page, heading) = (input::given(query.page), input::given(query.heading));
    let is_of_a_part = page.is_some() || heading.is_some();
    if let Some(node_id) =
        input::given(query.node_id).or_else(|| is_of_a_part.then(|| reading.root_id.clone()))
    {
        let card = find::card(&mut tx, hole_id, &node_id).await?;
        let mut markdown = tx.whole_text(card.key).await?;
        if is_of_a_part {
            let select = move || sections::select(&markdown, page.as_deref(), heading.as_deref());
            markdown = tokio::task::spawn_blocking(select).await??;
        }
        let (page, next) = page_of(for_agent(&card, markdown), cursor as usize, &mut budget)?;
        (reading.node, reading.next_cursor) = (Some(page), next.map(|offset| offset.to_string()));
    } else {
        let cards =
            tx.cards_after(hole_id, cursor.into(), (budget.left() / SMALLEST_ENTRY + 1) as i64).await?;
        let entries = budget.list(cards.iter().map(|card| OutlineEntry {
            id: card.id.clone(),
            parent_id: card.parent_id.clone(),
            title: short_title(card),
            kind: card.kind,
            status: card.status(),
            length: card.length,
        }));
        reading.next_cursor =
            cards[..entries.len()].last().filter(|_| budget.was_cut()).map(|card| card.key.to_string());
        reading.nodes = Some(entries);
    }
    reading.truncated = reading.next_cursor.is_some();
    Ok(reading)
}

fn bad_cursor() -> Error {
    Error::invalid(
        "That `cursor` does not belong here, or the card has changed. Leave it out to start again.",
    )
}

/// Pages run through the question, the selection and the markdown in turn, so that a long question
/// can be read too. The cursor is a byte offset into the three.
fn page_of(mut card: Card, cursor: usize, budget: &mut Budget) -> Result<(Card, Option<usize>)> {
    let texts = [card.question.as_mut(), card.selected_text.as_mut(), Some(&mut card.markdown)];
    let texts = texts.map(|text| text.map(std::mem::take).unwrap_or_default());
    budget.spend(size(&card));
    let (mut skip, mut next) = (cursor, cursor);
    let mut pages = [const { String::new() }; 3];
    for (text, page) in texts.iter().zip(&mut pages) {
        if !budget.was_cut() {
            *page = budget.text(text.get(skip.min(text.len())..).ok_or_else(bad_cursor)?);
            next += page.len();
        }
        skip = skip.saturating_sub(text.len());
    }
    if skip > 0 {
        return Err(bad_cursor());
    }
    let [question, selected_text, markdown] = pages;
    let present = |text: String| (!text.is_empty()).then_some(text);
    let truncated = budget.was_cut();
    let page = Card {
        question: present(question),
        selected_text: present(selected_text),
        markdown,
        truncated,
        ..card
    };
    Ok((page, truncated.then_some(next)))
}
