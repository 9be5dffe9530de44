//! What an ask can draw on: its thread, the hole's documents, and the passages that bear on it.

use std::collections::HashSet;

use rabbithole_extract::Crop;
use rabbithole_library::Library;
use rabbithole_text::one_line;
use rabbithole_wire::{Anchor, NodeKind, Origin, Passage};

use super::{
    context,
    evidence::{self, Evidence, Spread},
    subject,
};
use crate::{
    cards::find,
    error::Result,
    search::retrieval::{self, Found, Scope},
    store::{CardKey, CardRow, DocumentSpan, HoleRow, PassageRow, Tx},
};

/// No request has room to name more.
const MOST_DOCUMENTS: u32 = 60;
const CONTEXT_ROOM: usize = 4000;
/// A library passage that one of the hole's best few repeats is not sent.
const COMPARED_WITH_LIBRARY: usize = 10;

pub struct Grounds {
    /// From a document down to the parent.
    pub lineage: Vec<CardRow>,
    /// Only its opening, if it is long.
    pub parent_text: String,
    pub documents: Vec<DocumentSpan>,
    /// The documents that the person left out, and all that branches from them.
    pub left_out: HashSet<CardKey>,
    left_out_names: Vec<String>,
    is_of_whole_hole: bool,
    /// In a long parent, the passages around the selection, and the line among them where its own begins.
    excerpt: Option<(String, usize)>,
    selected: Option<PassageRow>,
    found: Vec<Found>,
}

impl Grounds {
    /// `lineage` holds the ask's ancestors. `on_page` is what was selected, if the parent is a PDF.
    pub async fn gather(
        tx: &mut Tx,
        library: &Library,
        hole: &HoleRow,
        asked: CardKey,
        origin: &Origin,
        mut lineage: Vec<CardRow>,
        on_page: Option<&(u32, Crop)>,
    ) -> Result<Self> {
        let left_out_ids = origin.left_out.as_deref().unwrap_or_default();
        let documents = tx.document_spans(&hole.id, left_out_ids, MOST_DOCUMENTS).await?;
        let left_out = tx.branches(&hole.id, left_out_ids).await?;
        let mut left_out_names = Vec::new();
        for id in left_out_ids {
            left_out_names.extend(tx.card(&hole.id, id).await?.and_then(|card| card.document?.name));
        }
        let is_of_whole_hole = lineage.first().is_none_or(|top| top.kind != NodeKind::Document);
        // An ask that floats free is put as a follow-up on the first document.
        if lineage.first().is_none_or(|top| top.document.is_none() && top.id != hole.root_id) {
            let first = documents.first().map_or(&hole.root_id, |document| &document.node_id);
            lineage.insert(0, find::card(tx, &hole.id, first).await?);
        }
        let parent = &lineage[lineage.len() - 1];
        let opening = tx.opening(parent).await?;
        let is_long = opening.is_some();
        let parent_text = match opening {
            Some(opening) => opening,
            None => tx.body(parent.key).await?,
        };

        let around = match on_page {
            Some((_, crop)) => &crop.context,
            None if is_long || origin.selected_text.is_empty() => "",
            None => context::around(&parent_text, origin, CONTEXT_ROOM),
        };
        let query = subject::of(origin, &lineage, &parent_text, around);
        // Neither an earlier answer to this ask nor the one that it is to second-guess is a source.
        let mut hidden = HashSet::from([asked]);
        if let Some(first_id) = &origin.second_opinion_of {
            hidden.extend(tx.card(&hole.id, first_id).await?.map(|first| first.key));
        }
        hidden.extend(&left_out);
        let read = lineage.iter().rfind(|card| card.kind == NodeKind::Document).filter(|_| !is_of_whole_hole);
        let scope =
            Scope { hole_id: Some(&hole.id), hidden, favoured: read.map(|card| card.key), may_wait: false };
        let found = retrieval::find(tx, library, &query, scope).await?;

        let selected = evidence::selected(tx, parent, origin, on_page.map(|(page, _)| *page), &found).await?;
        let excerpt = match &selected {
            Some(PassageRow { id, .. }) if is_long => {
                let passages = tx.passages(&[id - 1, *id, id + 1], None).await?;
                let before = passages.first().filter(|first| first.id < *id);
                let line = before.map_or(0, |before| before.text.lines().count() + 1);
                Some((passages.iter().map(|passage| &*passage.text).collect::<Vec<_>>().join("\n\n"), line))
            }
            _ => None,
        };
        Ok(Self {
            lineage,
            parent_text,
            documents,
            left_out,
            left_out_names,
            is_of_whole_hole,
            excerpt,
            selected,
            found,
        })
    }

    pub fn parent(&self) -> &CardRow {
        &self.lineage[self.lineage.len() - 1]
    }

    pub fn has_found(&self) -> bool {
        !self.found.is_empty()
    }

    /// The parent's text around the selection, in about `room` bytes at most.
    pub fn context(&self, origin: &Origin, room: usize) -> &str {
        match &self.excerpt {
            Some((excerpt, line)) => {
                let anchor = origin.anchor.clone().map(|anchor| Anchor { line: Some(*line), ..anchor });
                context::around(excerpt, &Origin { anchor, ..origin.clone() }, room)
            }
            None if origin.whole_hole.is_some() => "",
            None => context::around(&self.parent_text, origin, room),
        }
    }

    /// Whether a passage of the library adds to what the hole has, and is from no document that was left out.
    pub fn is_new(&self, passage: &Passage) -> bool {
        let words = one_line(&passage.content);
        let mut own =
            self.found.iter().take(COMPARED_WITH_LIBRARY).map(|found| one_line(&found.passage.text));
        !self.left_out_names.contains(&passage.source)
            && !self.parent_text.contains(passage.content.trim())
            && !own.any(|text| text.contains(&words))
    }

    /// The request holds `told_bytes` of the parent.
    pub fn evidence(&self, origin: &Origin, told_bytes: usize) -> Evidence<'_> {
        let parent = self.parent();
        let is_of_all = self.documents.len() > 1 && subject::is_of_every_document(&origin.question);
        let has_no_subject =
            self.found.is_empty() && origin.selected_text.is_empty() && origin.synthesis.is_none();
        let own = self.documents.iter().position(|document| document.key == parent.key);
        let spread = match own {
            _ if is_of_all || self.is_of_whole_hole && has_no_subject => Spread::Evenly(&self.documents),
            _ if self.is_of_whole_hole => Spread::Among(&self.documents),
            Some(at) if has_no_subject && told_bytes < parent.length => {
                Spread::Evenly(&self.documents[at..=at])
            }
            _ => Spread::Best,
        };
        Evidence {
            selected: self.selected.as_ref(),
            found: &self.found,
            spread,
            thread: &self.lineage,
            told: (parent.key, told_bytes),
        }
    }
}
