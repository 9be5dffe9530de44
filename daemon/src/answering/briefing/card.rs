//! A card, as an agent sees it.

use rabbithole_wire::{Card, NodeKind};

use super::{budget::TITLE_CHARS, prompts::spell_out};
use crate::{store::NodeRow, text};

pub fn short_title(node: &NodeRow) -> String {
    text::abbreviate(&node.title, TITLE_CHARS)
}

pub fn card(node: &NodeRow, markdown: String) -> Card {
    let origin = node.origin.as_ref();
    Card {
        id: node.id.clone(),
        parent_id: node.parent_id.clone(),
        title: short_title(node),
        kind: (node.kind == NodeKind::Note).then_some(node.kind),
        question: origin.filter(|_| node.kind == NodeKind::Answer).map(spell_out),
        selected_text: origin.map(|origin| origin.selected_text.clone()).filter(|text| !text.is_empty()),
        markdown,
        truncated: false,
    }
}
