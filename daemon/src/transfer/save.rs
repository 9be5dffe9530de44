//! Storing an imported hole, whole or not at all, and never twice.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use rabbithole_wire::{
    AskState, ErrorCode, Hole, Imported, ImportedHole, NodeKind, NodeStatus, PdfText, Version,
};
use sha2::{Digest, Sha256};

use super::{Bundle, Card, Content};
use crate::{
    app::{App, Write},
    asks::queue,
    error::Result,
    holes::{self, assets},
    pdfs, stamps,
    store::{AskRow, Durability, HoleRow, NodeKey, NodeRow},
    text::{self, markdown},
};

pub async fn save(app: &Arc<App>, mut bundle: Bundle, durability: Durability) -> Result<Imported> {
    let (files, contents) = (app.home.files(), std::mem::take(&mut bundle.assets));
    let store = move |(name, content): (String, Content)| match content {
        Content::Bytes(bytes) => assets::store_content(&files, &name, &bytes),
        Content::File(path) => assets::store_file(&files, &name, &path),
    };
    let results: Vec<_> = tokio::task::spawn_blocking(|| contents.into_iter().map(store).collect()).await?;
    let (mut stored, mut problems) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(asset) => stored.push(asset),
            Err(error) if error.code == ErrorCode::Storage => return Err(error),
            Err(error) => problems.push(format!("“{}”: {error}", bundle.hole.title)),
        }
    }
    problems.extend(drop_missing_assets(&mut bundle, &stored));

    let mut write = app.write(durability).await?;
    let (hole_id, existing) = choose_id(&mut write, &bundle).await?;
    let mut unread_pdfs = Vec::new();
    if existing {
        holes::trash::take_out_of_trash(&mut write, &hole_id).await?;
        add_late_assets(&mut write, &hole_id, bundle, stored).await?;
    } else {
        unread_pdfs = insert(&mut write, &hole_id, bundle).await?;
        assets::attach(&mut write, &hole_id, stored).await?;
    }
    let title = holes::announce(&mut write, &hole_id).await?.title;
    write.commit().await?;
    for key in unread_pdfs {
        pdfs::begin_text(app, key, u32::MAX).await;
    }
    problems.retain(|_| !existing);
    Ok(Imported { holes: vec![ImportedHole { hole_id, title, existing }], problems })
}

/// A PDF that did not come along leaves its card with the text version.
fn drop_missing_assets(bundle: &mut Bundle, stored: &[assets::Stored]) -> Option<String> {
    let present: HashSet<&String> = stored.iter().map(|(name, _)| name).collect();
    let is_missing = |name: &String| !present.contains(name);
    let mut missing = Vec::new();
    for Card { node, markdown, .. } in &mut bundle.cards {
        missing.extend(node.pdf.take_if(|pdf| is_missing(&pdf.asset)).map(|pdf| pdf.asset));
        let pasted = node.origin.iter().flat_map(|origin| origin.attachments.clone()).flatten();
        missing.extend(markdown::asset_names(markdown).into_iter().chain(pasted).filter(is_missing));
    }
    missing.sort();
    missing.dedup();
    let advice = "They are in the `assets` folder beside a hole's JSON, and inside a .rabbithole file.";
    let names = text::abbreviate(&missing.join(", "), 300);
    (!missing.is_empty()).then(|| format!("“{}” came without {names}. {advice}", bundle.hole.title))
}

/// A hole that first came without its assets gets them from a later import.
async fn add_late_assets(
    write: &mut Write,
    hole_id: &str,
    bundle: Bundle,
    mut stored: Vec<assets::Stored>,
) -> Result<()> {
    let present: HashMap<_, _> = write.assets(hole_id).await?.into_iter().collect();
    stored.retain(|(name, _)| !present.contains_key(name));
    assets::attach(write, hole_id, stored).await?;
    for Card { node, .. } in bundle.cards.into_iter().filter(|card| card.node.pdf.is_some()) {
        if let Some(here) = write.node(hole_id, &node.id).await?.filter(|here| here.pdf.is_none()) {
            write.save_node(&NodeRow { pdf: node.pdf, ..here.clone() }).await?;
            write.announce_node(here.key).await?;
        }
    }
    Ok(())
}

/// The file's own id, unless a hole here has that id and lacks some of the file's text. The file then
/// becomes a copy, under an id that it would get again. True when nothing needs adding.
async fn choose_id(write: &mut Write, bundle: &Bundle) -> Result<(String, bool)> {
    let own_id = &bundle.hole.hole_id;
    if write.hole(own_id).await?.is_none() {
        return Ok((own_id.clone(), false));
    }
    let mut digest = Sha256::new_with_prefix(own_id);
    let mut has_all = true;
    for card in &bundle.cards {
        digest.update([card.node.id.as_str(), &card.markdown].join("\n"));
        has_all = has_all && is_here(write, &bundle.hole, card).await?;
    }
    if has_all {
        return Ok((own_id.clone(), true));
    }
    let copy_id = stamps::id_from(digest);
    let exists = write.hole(&copy_id).await?.is_some();
    Ok((copy_id, exists))
}

async fn is_here(write: &mut Write, hole: &Hole, Card { node, markdown, .. }: &Card) -> Result<bool> {
    let Some(here) = write.node(&hole.hole_id, &node.id).await? else { return Ok(false) };
    let versions = write.versions(here.key).await?;
    // A note keeps no earlier text, so only the times tell which side has edited it.
    let is_outdated_note = node.kind == NodeKind::Note
        && (here.kind != NodeKind::Note
            || versions.iter().any(|version| version.created_at > hole.updated_at));
    Ok(markdown.is_empty()
        || is_outdated_note
        || versions.iter().any(|version| version.markdown == *markdown))
}

/// Returns the PDFs whose text is still to be extracted.
async fn insert(write: &mut Write, hole_id: &str, bundle: Bundle) -> Result<Vec<NodeKey>> {
    let order = parents_first(&bundle);
    let Bundle { hole, view, cards, .. } = bundle;
    let (title, root_id, created_at, updated_at) =
        (hole.title, hole.root_id, hole.created_at, hole.updated_at);
    write
        .insert_hole(&HoleRow {
            id: hole_id.into(),
            title,
            root_id,
            created_at,
            updated_at,
            ..HoleRow::default()
        })
        .await?;
    if let Some(view) = view {
        write.save_view(hole_id, &view).await?;
    }
    let mut cards: Vec<_> = cards.into_iter().map(Some).collect();
    let (mut keys, mut unread_pdfs) = (HashMap::new(), Vec::new());
    for card in order.into_iter().filter_map(|index| cards[index].take()) {
        let parent_key = card.node.parent_id.as_ref().and_then(|id| keys.get(id)).copied();
        let row = insert_card(write, hole_id, parent_key, card).await?;
        unread_pdfs.extend(row.pdf.is_some_and(|pdf| pdf.text == PdfText::Extracting).then_some(row.key));
        keys.insert(row.id, row.key);
    }
    queue::offer_all(write, hole_id).await?;
    Ok(unread_pdfs)
}

/// The file's own order where that has the root and every parent first, as it nearly always does.
fn parents_first(bundle: &Bundle) -> Vec<usize> {
    let mut seen = HashSet::new();
    let in_order = bundle.cards.iter().all(|Card { node, .. }| {
        let is_ready = node.parent_id.as_ref().is_none_or(|id| seen.contains(id));
        seen.insert(&node.id) && is_ready && seen.contains(&bundle.hole.root_id)
    });
    if in_order {
        (0..bundle.cards.len()).collect()
    } else {
        bundle.walk().into_iter().map(|(index, _)| index).collect()
    }
}

async fn insert_card(
    write: &mut Write,
    hole_id: &str,
    parent_key: Option<NodeKey>,
    card: Card,
) -> Result<NodeRow> {
    let Card { mut node, markdown, mut versions, renamed, kept_for_export } = card;
    let (status, problem) = (node.status, node.ask.take().and_then(|ask| ask.problem));
    let mut row = NodeRow { hole_id: hole_id.into(), parent_key, renamed, ..node.into() };
    row.docked &= parent_key.is_some();
    let shown = versions.extract_if(.., |version| version.version == row.version).last();
    let has_text = status == NodeStatus::Answered || (status == NodeStatus::Stopped && !markdown.is_empty());
    if has_text {
        row.length = markdown.len();
        let first = || Version {
            title: row.title.clone(),
            author: row.author.clone(),
            interrupted: status == NodeStatus::Stopped,
            created_at: row.created_at.clone(),
            ..Version::default()
        };
        versions.push(Version { version: row.version, markdown, ..shown.unwrap_or_else(first) });
    }
    // Files that carry only the version on show leave gaps in the numbers.
    versions.sort_by_key(|version| version.version);
    let position =
        versions.iter().position(|version| version.version == row.version).unwrap_or(versions.len());
    row.version = position as u32 + 1;
    row.version_count = row.version.max(versions.len() as u32);
    write.insert_node(&mut row).await?;
    for (number, version) in (1..).zip(versions) {
        write.save_version(row.key, &Version { version: number, ..version }).await?;
    }
    if let Some(kept) = kept_for_export {
        write.keep_for_export(row.key, &kept).await?;
    }
    let state = match status {
        NodeStatus::Answered => return Ok(row),
        NodeStatus::Pending => AskState::Queued,
        NodeStatus::Stopped => AskState::Stopped,
    };
    let (node_key, hole_id, asked_at) = (row.key, hole_id.into(), row.created_at.clone());
    let ask = AskRow {
        node_key,
        hole_id,
        state,
        request_id: stamps::new_id(),
        saved: true,
        problem,
        asked_at,
        ..AskRow::default()
    };
    write.add_attempt(&ask.request_id, row.key).await?;
    write.save_ask(&ask).await?;
    Ok(row)
}
