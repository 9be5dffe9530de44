//! A file from elsewhere is held to our own rules.

use std::collections::HashSet;

use anyhow::bail;
use rabbithole_wire::{Node, NodeKind, NodeStatus, limits};

use super::bundle::{Bundle, Card};
use crate::{
    cards::holes,
    error::{Error, Result},
    input, stamps, text,
};

/// Leaves room for the versions to come.
const HIGHEST_VERSION: u32 = u32::MAX / 2;

/// Refuses what cannot be stored, and mends what can.
pub fn mend(bundle: &mut Bundle) -> anyhow::Result<()> {
    let title = |title: &str| {
        text::abbreviate(
            input::given(Some(title.into())).as_deref().unwrap_or("Untitled"),
            limits::TITLE_CHARS,
        )
    };
    let time = |time: &str| time.parse().map_or_else(|_| stamps::now(), stamps::format);
    let hole = &mut bundle.hole;
    (hole.title, hole.created_at, hole.updated_at) =
        (title(&hole.title), time(&hole.created_at), time(&hole.updated_at));
    let mut ids = HashSet::new();
    if let Some(id) = bundle.cards.iter().map(|card| &card.node.id).find(|id| !ids.insert(*id)) {
        bail!("two of its nodes have the id {id:?}");
    }
    if !ids.contains(&hole.root_id) {
        bail!("its root node is missing");
    }
    for id in ids.into_iter().chain([&hole.hole_id]) {
        if input::id_or_new(Some(id.clone())).ok().as_ref() != Some(id) {
            bail!("{:?} cannot be an id", text::abbreviate(id, 80));
        }
    }
    bundle.view.take_if(|view| view.to_string().len() > holes::VIEW_BYTES);
    let is_folder =
        |node: &&Node| node.document.as_ref().is_some_and(|document| document.folder == Some(true));
    let folders: HashSet<_> =
        bundle.cards.iter().map(|card| &card.node).filter(is_folder).map(|node| node.id.clone()).collect();
    for Card { node, versions, .. } in &mut bundle.cards {
        (node.title, node.created_at) = (title(&node.title), time(&node.created_at));
        node.base_url = input::base_url(node.base_url.take()).ok().flatten();
        node.rect = node.rect.and_then(|rect| input::rect(rect).ok());
        node.text_scale = node.text_scale.and_then(|scale| input::text_scale(scale).ok());
        node.version = node.version.clamp(1, HIGHEST_VERSION);
        for version in versions {
            (version.title, version.created_at) = (title(&version.title), time(&version.created_at));
            version.version = version.version.clamp(1, HIGHEST_VERSION);
        }
        if node.id == hole.root_id {
            node.kind = NodeKind::Document;
            node.document.get_or_insert_default();
        } else if node.kind != NodeKind::Document
            || node.parent_id.as_ref().is_some_and(|id| !folders.contains(id))
        {
            node.document = None;
        }
        if let Some(document) = &mut node.document {
            document.name = document.name.as_ref().map(|name| text::abbreviate(name, limits::URL_CHARS));
        }
        if let Some(origin) = node.origin.as_mut().filter(|_| node.parent_id.is_some()) {
            origin.whole_hole = None;
        }
        if node.kind != NodeKind::Answer {
            node.status = NodeStatus::Answered;
        }
    }
    Ok(())
}

/// Release 0.1.0 stored imports of any size, so a card that a Rabbithole exported is taken as it is.
pub fn within_limits(bundle: &Bundle) -> Result<()> {
    bundle.cards.iter().filter(|card| !card.was_stored).try_for_each(|card| {
        card_within_limits(card).map_err(|excess| {
            let (title, id) = (text::abbreviate(&card.node.title, 80), &card.node.id);
            Error::invalid(format!("its card “{title}”, with the id {id:?}, is over a limit. {excess}"))
        })
    })
}

fn card_within_limits(Card { node, markdown, versions, .. }: &Card) -> Result<()> {
    let mut texts = versions.iter().map(|version| &version.markdown).chain([markdown]);
    texts.try_for_each(|text| input::content_size(text.len()))?;
    if node.pdf.as_ref().is_some_and(|pdf| pdf.page_count as usize > limits::PDF_PAGES) {
        return Err(Error::too_large(format!("A PDF has at most {} pages. Split it.", limits::PDF_PAGES)));
    }
    node.origin.iter().try_for_each(input::origin)
}
