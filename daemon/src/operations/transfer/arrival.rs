//! Writing a new hole in many short turns, so that no ask waits for it. Nobody sees it before the last.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use rabbithole_home::Home;
use rabbithole_library::url_origin;
use rabbithole_wire::{Ask, AskState, DocumentSource, Node, NodeKind, NodeStatus, PdfText, Version};

use super::bundle::{Bundle, Card};
use crate::{
    answering::queue,
    changes::{Database, Write},
    documents::pdfs::files,
    error::Result,
    review::log,
    stamps,
    store::{AskRow, AssetRow, CardKey, CardRow, DocumentRow, Durability, HoleRow, VersionRow},
};

const TURN: Duration = Duration::from_millis(4);
const DISCARDED_AT_ONCE: u32 = 32;

/// One long write as a series of transactions, between which other writers have their turns.
struct Turns<'a> {
    db: &'a Database,
    current: Option<(Write, Instant)>,
}

impl<'a> Turns<'a> {
    fn new(db: &'a Database) -> Self {
        Self { db, current: None }
    }

    async fn write(&mut self) -> Result<&mut Write> {
        if self.current.as_ref().is_some_and(|(_, began)| began.elapsed() > TURN) {
            self.commit().await?;
        }
        let turn = match self.current.take() {
            Some(turn) => turn,
            None => (self.db.write(Durability::Committed).await?, Instant::now()),
        };
        Ok(&mut self.current.insert(turn).0)
    }

    async fn commit(&mut self) -> Result<()> {
        let Some((write, _)) = self.current.take() else { return Ok(()) };
        write.commit_unpublished().await
    }
}

/// Returns the PDFs whose text is still to be extracted. After a failure, [`discard_unfinished`] is due.
pub async fn insert(
    db: &Database,
    hole_id: &str,
    bundle: Bundle,
    assets: Vec<AssetRow>,
    durability: Durability,
) -> Result<Vec<CardKey>> {
    let order = parents_first(&bundle);
    let Bundle { hole, view, cards, .. } = bundle;
    let (title, root_id, created_at, updated_at) =
        (hole.title, hole.root_id, hole.created_at, hole.updated_at);
    let row = HoleRow { id: hole_id.into(), title, root_id, created_at, updated_at, ..HoleRow::default() };
    let mut turns = Turns::new(db);
    turns.write().await?.insert_arriving_hole(&row).await?;
    if let Some(view) = view {
        turns.write().await?.save_view(hole_id, &view).await?;
    }
    for asset in &assets {
        turns.write().await?.put_assets(hole_id, vec![asset.clone()]).await?;
    }
    let mut cards: Vec<_> = cards.into_iter().map(Some).collect();
    let (mut keys, mut unread_pdfs) = (HashMap::with_capacity(cards.len()), Vec::new());
    for index in order {
        let Some(card) = cards[index].take() else { continue };
        let parent_key = card.node.parent_id.as_ref().and_then(|id| keys.get(id)).copied();
        let document = document_row(&card.node, &assets);
        let row = insert_card(&mut turns, hole_id, parent_key, card).await?;
        if let Some(document) = document {
            turns.write().await?.save_document(row.key, &document).await?;
        }
        unread_pdfs.extend(row.pdf.is_some_and(|pdf| pdf.text == PdfText::Extracting).then_some(row.key));
        keys.insert(row.id, row.key);
    }
    turns.commit().await?;

    let mut write = db.write(durability).await?;
    write.mark_arrived(hole_id).await?;
    queue::offer_all(&mut write, hole_id).await?;
    write.commit().await?;
    Ok(unread_pdfs)
}

/// Removes what imports left when they failed or were killed. None may be under way.
pub async fn discard_unfinished(db: &Database, home: &Home) -> Result<()> {
    let unfinished = db.read().await?.arriving_holes().await?;
    for hole_id in unfinished {
        let mut turns = Turns::new(db);
        while turns.write().await?.discard_arriving_cards(&hole_id, DISCARDED_AT_ONCE).await? {}
        // In the writer's turn, so that no row comes to name a file as it goes.
        for file in turns.write().await?.discard_arriving_hole(&hole_id).await? {
            std::fs::remove_file(home.files().join(file)).ok();
        }
        turns.commit().await?;
    }
    Ok(())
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

/// A file cannot make a card follow a path, or say what the library holds.
fn document_row(node: &Node, assets: &[AssetRow]) -> Option<DocumentRow> {
    let DocumentSource { name, folder, paper, .. } = node.document.clone()?;
    let pdf = node.pdf.as_ref().and_then(|pdf| assets.iter().find(|asset| asset.name == pdf.asset));
    Some(DocumentRow {
        source_key: name.as_deref().filter(|_| folder.is_none()).and_then(|name| url_origin(name).ok()),
        name,
        is_folder: folder == Some(true),
        paper,
        digest: pdf.map(|pdf| files::sha256_of(&pdf.file).into()),
        ..DocumentRow::default()
    })
}

async fn insert_card(
    turns: &mut Turns<'_>,
    hole_id: &str,
    parent_key: Option<CardKey>,
    card: Card,
) -> Result<CardRow> {
    let Card { mut node, markdown, versions, renamed, questions, kept_for_export, .. } = card;
    let (status, ask) = (node.status, node.ask.take().unwrap_or_default());
    let mut row = CardRow { hole_id: hole_id.into(), parent_key, renamed, ..node.into() };
    row.docked &= parent_key.is_some();
    let versions = settle_versions(&mut row, status, markdown, versions);
    turns.write().await?.insert_card(&mut row).await?;
    for version in versions {
        turns.write().await?.save_version(row.key, &version.into()).await?;
    }
    for question in questions {
        log::restore(turns.write().await?, &row, question).await?;
    }
    if let Some(kept) = kept_for_export {
        turns.write().await?.keep_for_export(row.key, &kept).await?;
    }
    let state = match status {
        NodeStatus::Answered if ask.addressed_to.is_none() && ask.not_for.is_none() => return Ok(row),
        NodeStatus::Answered => AskState::Answered,
        NodeStatus::Pending => AskState::Queued,
        NodeStatus::Stopped => AskState::Stopped,
    };
    let Ask { addressed_to, not_for, problem, .. } = ask;
    let ask = AskRow {
        card_key: row.key,
        hole_id: hole_id.into(),
        state,
        request_id: stamps::new_id(),
        addressed_to,
        not_for,
        saved: true,
        problem,
        asked_at: row.created_at.clone(),
        ..AskRow::default()
    };
    let write = turns.write().await?;
    write.add_attempt(&ask.request_id, row.key).await?;
    write.save_ask(&ask).await?;
    Ok(row)
}

/// Returns all of a card's versions as they are to be stored, and points the row at the one on show.
fn settle_versions(
    row: &mut CardRow,
    status: NodeStatus,
    markdown: String,
    mut versions: Vec<Version>,
) -> Vec<Version> {
    if status == NodeStatus::Answered || !markdown.is_empty() {
        // The text of a card that waits is what had streamed, and comes after every version.
        let after_all = || versions.iter().map(|version| version.version).max().unwrap_or(0) + 1;
        let number = if status == NodeStatus::Pending { after_all() } else { row.version };
        let shown = versions.extract_if(.., |version| version.version == number).last();
        let first = || Version {
            title: row.title.clone(),
            author: row.author.clone(),
            interrupted: status != NodeStatus::Answered,
            created_at: row.created_at.clone(),
            ..Version::default()
        };
        versions.push(Version { version: number, markdown, ..shown.unwrap_or_else(first) });
    }
    versions.sort_by_key(|version| version.version);
    // A card that waits to be answered again shows what it said before.
    let shown = (versions.iter().position(|version| version.version == row.version))
        .or_else(|| versions.iter().rposition(|version| !version.interrupted))
        .or(versions.len().checked_sub(1));
    // Only a followed file has gaps, where its saves were thinned out. Other cards are stepped through by number.
    let keeps_numbers = row.kind == NodeKind::Document
        && row.pdf.is_none()
        && versions.windows(2).all(|pair| pair[0].version < pair[1].version);
    if !keeps_numbers {
        (1..).zip(&mut versions).for_each(|(number, version)| version.version = number);
    }
    (row.version, row.version_count) = (1, versions.last().map_or(1, |last| last.version));
    if let Some(shown) = shown.map(|index| &versions[index]) {
        (row.version, row.length) = (shown.version, shown.markdown.len());
        if status == NodeStatus::Pending {
            row.author.clone_from(&shown.author);
        }
    }
    versions
}

/// The hole, the parent, the body and the ask are the caller's to add.
impl From<Node> for CardRow {
    fn from(node: Node) -> Self {
        let Node { id, kind, title, origin, author, version, base_url, rect, .. } = node;
        let Node { collapsed, unread, docked, checks, pdf, notices, created_at, .. } = node;
        let row = Self { id, kind, title, origin, author, version, base_url, rect, ..Self::default() };
        let row = Self { colour: node.colour, text_scale: node.text_scale, ..row };
        Self { collapsed, unread, docked, quiz_results: checks, pdf, notices, created_at, ..row }
    }
}

impl From<Version> for VersionRow {
    fn from(Version { version, title, markdown, author, interrupted, created_at }: Version) -> Self {
        Self { number: version, title, markdown, author, interrupted, created_at }
    }
}
