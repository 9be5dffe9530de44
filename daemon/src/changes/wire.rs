//! The store's rows as the API's types.

use rabbithole_wire::{Ask, Change, DocumentSource, Hole, Node, Placement, SourceFile, Version};

use crate::{
    signer::Signer,
    store::{Alteration, CardRow, CountedHole, DocumentRow, FileRow, UnansweredAsk, VersionRow},
};

impl From<CountedHole> for Hole {
    fn from(CountedHole { hole, node_count, saved_asks, path, following, problem }: CountedHole) -> Self {
        Self {
            hole_id: hole.id,
            title: hole.title,
            root_id: hole.root_id,
            created_at: hole.created_at,
            updated_at: hole.updated_at,
            node_count: node_count as usize,
            saved_asks: saved_asks as usize,
            deleted_at: hole.deleted_at,
            file: path.zip(following).map(|(path, following)| SourceFile { path, following, problem }),
        }
    }
}

impl From<CardRow> for Node {
    fn from(row: CardRow) -> Self {
        Self {
            status: row.status(),
            id: row.id,
            parent_id: row.parent_id,
            kind: row.kind,
            title: row.title,
            origin: row.origin,
            ask: row.ask.map(Ask::from),
            author: row.author,
            version: row.version,
            version_count: row.version_count,
            revision: row.revision,
            length: row.length,
            base_url: row.base_url,
            rect: row.rect,
            collapsed: row.collapsed,
            unread: row.unread,
            docked: row.docked,
            colour: row.colour,
            text_scale: row.text_scale,
            citations: row.citations,
            linked_from: (row.linked_from > 0).then_some(row.linked_from as usize),
            checks: row.quiz_results,
            pdf: row.pdf,
            notices: row.notices,
            document: row.document.map(DocumentSource::from),
            created_at: row.created_at,
        }
    }
}

impl From<DocumentRow> for DocumentSource {
    fn from(DocumentRow { name, in_library, is_folder, paper, file, .. }: DocumentRow) -> Self {
        let file =
            file.map(|FileRow { path, following, problem, .. }| SourceFile { path, following, problem });
        Self { name, file, in_library: in_library.then_some(true), folder: is_folder.then_some(true), paper }
    }
}

impl From<UnansweredAsk> for Ask {
    fn from(UnansweredAsk { state, saved, addressed_to, not_for, problem }: UnansweredAsk) -> Self {
        Self { state, saved, addressed_to, not_for, problem }
    }
}

impl From<VersionRow> for Version {
    fn from(VersionRow { number, title, markdown, author, interrupted, created_at }: VersionRow) -> Self {
        Self { version: number, title, markdown, author, interrupted, created_at }
    }
}

pub fn to_change(alteration: Alteration, hole_id: &str, signer: &Signer) -> Change {
    match alteration {
        Alteration::Card(card) => Change::Node { node: Box::new((*card).into()) },
        Alteration::Chunk { node_id, text } => Change::Chunk { node_id, text },
        Alteration::Trashed(node_ids) => Change::Removed { node_ids },
        Alteration::Moved(cards) => {
            Change::Layout { cards: cards.into_iter().map(|(id, rect)| Placement { id, rect }).collect() }
        }
        Alteration::Assets(assets) => Change::Assets { assets: signer.asset_urls(hole_id, assets) },
        Alteration::Hole(hole) => Change::Hole { hole: hole.into() },
    }
}
