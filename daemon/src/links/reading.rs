//! What callers are told of citations and links. Each waits for the checks that are due.

use rabbithole_wire::{Backlink, Backlinks, Citation, Citations};

use super::checking::{MOST_CITATIONS, catch_up};
use crate::{
    cards::find,
    changes::Database,
    error::Result,
    store::{BacklinkRow, CardRow, CitationRow, Tx},
    text::{abbreviate, markdown},
};

const MOST_WARNINGS: usize = 8;

pub async fn citations(db: &Database, hole_id: &str, node_id: &str) -> Result<Citations> {
    catch_up(db, Some(hole_id)).await;
    let mut tx = db.read().await?;
    let card = find::card(&mut tx, hole_id, node_id).await?;
    Ok(Citations { citations: with_anchors(&mut tx, &card).await? })
}

pub async fn with_anchors(tx: &mut Tx, card: &CardRow) -> Result<Vec<Citation>> {
    let whole = |CitationRow { citation, anchor, .. }| Citation { anchor, ..citation };
    Ok(tx.citations(card.key).await?.into_iter().map(whole).collect())
}

pub async fn backlinks(db: &Database, hole_id: &str, node_id: &str) -> Result<Backlinks> {
    catch_up(db, None).await;
    let mut tx = db.read().await?;
    find::card(&mut tx, hole_id, node_id).await?;
    let backlink = |BacklinkRow { hole_id, hole_title, node_id, title }| Backlink {
        hole_id,
        hole_title,
        node_id,
        title,
    };
    Ok(Backlinks { backlinks: tx.backlinks(hole_id, node_id).await?.into_iter().map(backlink).collect() })
}

/// For whoever has just committed the card's text: each citation that is not verified.
pub async fn warnings(db: &Database, hole_id: &str, node_id: &str) -> Result<Vec<String>> {
    let bodies = db.read().await?.bodies(hole_id, &[node_id.into()]).await?;
    if !bodies.values().any(|body| markdown::may_cite(body)) {
        return Ok(Vec::new());
    }
    catch_up(db, Some(hole_id)).await;
    let card = db.read().await?.card(hole_id, node_id).await?;
    let citations = card.and_then(|card| card.citations).unwrap_or_default();
    let mut warnings = Vec::new();
    for warning in citations.iter().filter_map(warning) {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.drain(MOST_WARNINGS - 1..).count();
        warnings.push(format!("{more} more citations are shown as unverified."));
    }
    if citations.len() == MOST_CITATIONS {
        warnings.push(format!(
            "Only a card's first {MOST_CITATIONS} citations are checked. Put more in another card."
        ));
    }
    Ok(warnings)
}

fn warning(Citation { reference, quote, node_id, problem, .. }: &Citation) -> Option<String> {
    let problem = problem.as_ref()?;
    let advice = match node_id {
        None => "Use the `ref` of a passage, or the `node_id` of a card, from this hole.",
        Some(_) => "Copy one unbroken stretch of the source, word for word.",
    };
    let (reference, quote) = (abbreviate(reference, 80), abbreviate(quote, 200));
    Some(format!("The citation (cite:{reference} \"{quote}\") is shown as unverified. {problem} {advice}"))
}
