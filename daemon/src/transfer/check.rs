//! A file from elsewhere is held to our own rules.

use std::collections::HashSet;

use anyhow::bail;
use rabbithole_wire::{NodeKind, NodeStatus, limits};

use super::{Bundle, Card};
use crate::{input, stamps, text};

/// Refuses what cannot be stored, and mends what can.
pub fn check(bundle: &mut Bundle) -> anyhow::Result<()> {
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
    for Card { node, .. } in &mut bundle.cards {
        (node.title, node.created_at) = (title(&node.title), time(&node.created_at));
        node.base_url = input::base_url(node.base_url.take()).ok().flatten();
        node.rect = node.rect.and_then(|rect| input::rect(rect).ok());
        node.version = node.version.clamp(1, u32::MAX / 2);
        if node.id == hole.root_id {
            node.kind = NodeKind::Document;
        }
        if node.kind != NodeKind::Answer {
            node.status = NodeStatus::Answered;
        }
    }
    Ok(())
}
