//! A file whose hole is here already.

use std::collections::HashSet;

use rabbithole_home::Home;
use rabbithole_wire::{Hole, ImportedHole, NodeKind, NodeStatus};
use sha2::{Digest, Sha256};

use super::bundle::{Bundle, Card};
use crate::{
    cards::{assets, holes},
    changes::Write,
    error::Result,
    operations::trash,
    stamps,
    store::{AssetRow, CardKey, CardRow, Tx},
};

/// The file's own id, unless a hole here has that id and lacks some of the file's text. The file then
/// becomes a copy, under an id that it would get again. True when that hole is here.
pub async fn choose_id(tx: &mut Tx, bundle: &Bundle) -> Result<(String, bool)> {
    let own_id = &bundle.hole.hole_id;
    if tx.hole(own_id).await?.is_none() {
        return Ok((own_id.clone(), false));
    }
    if has_all(tx, own_id, bundle).await? {
        return Ok((own_id.clone(), true));
    }
    let mut digest = Sha256::new_with_prefix(own_id);
    for card in &bundle.cards {
        digest.update([card.node.id.as_str(), &card.markdown].join("\n"));
        tokio::task::coop::consume_budget().await;
    }
    loop {
        let copy_id = stamps::id_from(digest.clone());
        if tx.hole(&copy_id).await?.is_none() {
            return Ok((copy_id, false));
        }
        if has_all(tx, &copy_id, bundle).await? {
            return Ok((copy_id, true));
        }
        // The copy has lost some of the text too, as when a branch of it was erased.
        digest.update(copy_id);
    }
}

async fn has_all(tx: &mut Tx, hole_id: &str, bundle: &Bundle) -> Result<bool> {
    for card in &bundle.cards {
        let Some(here) = tx.card(hole_id, &card.node.id).await? else { return Ok(false) };
        if !has_text_of(tx, &here, &bundle.hole, card).await? {
            return Ok(false);
        }
    }
    Ok(true)
}

async fn has_text_of(tx: &mut Tx, here: &CardRow, hole: &Hole, card: &Card) -> Result<bool> {
    let Card { node, markdown, .. } = card;
    let versions = tx.versions(here.key).await?;
    // A note keeps no earlier text, so only the times tell which side has edited it.
    if node.kind == NodeKind::Note
        && (here.kind != NodeKind::Note
            || versions.iter().any(|version| version.created_at > hole.updated_at))
    {
        return Ok(true);
    }
    let mut texts: Vec<String> = versions.into_iter().map(|version| version.markdown).collect();
    if here.status() == NodeStatus::Pending {
        texts.push(tx.body(here.key).await?);
    }
    // An answer that was unfinished in the file may have gone on here.
    let is_unfinished = node.status != NodeStatus::Answered;
    let has = |wanted: &str| {
        wanted.is_empty()
            || texts.iter().any(|text| text == wanted || (is_unfinished && text.starts_with(wanted)))
    };
    // A followed file's earlier saves may have been thinned out here, on purpose.
    let mut answers =
        card.versions.iter().filter(|version| node.kind == NodeKind::Answer && !version.interrupted);
    Ok(has(markdown) && answers.all(|version| has(&version.markdown)))
}

/// One card of each deletion that took some of the file's cards to the trash.
pub async fn deleted_branches(tx: &mut Tx, hole_id: &str, bundle: &Bundle) -> Result<HashSet<CardKey>> {
    let mut branches = HashSet::new();
    for card in &bundle.cards {
        branches.extend(tx.card(hole_id, &card.node.id).await?.and_then(|here| here.trashed_with));
    }
    Ok(branches)
}

/// Takes the hole and those branches out of the trash, and gives it the assets that it lacks.
pub async fn restore(
    write: &mut Write,
    home: &Home,
    hole_id: &str,
    branches: HashSet<CardKey>,
    bundle: &Bundle,
    stored: Vec<AssetRow>,
) -> Result<ImportedHole> {
    let before = holes::describe(write, hole_id).await?;
    trash::restore_with_branches(write, hole_id, branches).await?;
    add_late_assets(write, home, hole_id, bundle, stored).await?;
    let Hole { hole_id, title, node_count, .. } = holes::describe(write, hole_id).await?;
    let restored = node_count - if before.deleted_at.is_some() { 0 } else { before.node_count };
    Ok(ImportedHole { hole_id, title, existing: true, restored: (restored > 0).then_some(restored) })
}

/// A hole that first came without its assets gets them from a later import.
async fn add_late_assets(
    write: &mut Write,
    home: &Home,
    hole_id: &str,
    bundle: &Bundle,
    mut stored: Vec<AssetRow>,
) -> Result<()> {
    let present: HashSet<_> = write.assets(hole_id).await?.into_iter().map(|asset| asset.name).collect();
    stored.retain(|asset| !present.contains(&asset.name));
    assets::attach(write, home, hole_id, stored).await?;
    for Card { node, .. } in &bundle.cards {
        if node.pdf.is_some()
            && let Some(here) = write.card(hole_id, &node.id).await?.filter(|here| here.pdf.is_none())
        {
            write.save_card(&CardRow { pdf: node.pdf.clone(), ..here }).await?;
        }
    }
    Ok(())
}
