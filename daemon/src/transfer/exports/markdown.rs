//! One Markdown document, in reading order, with its images inside it.

use std::{collections::HashMap, io};

use rabbithole_wire::{NodeKind, NodeStatus};

use super::data_url;
use crate::{
    briefing,
    text::markdown::{self, escape},
    transfer::{Bundle, Card},
};

const DEEPEST_HEADING: usize = 6;

pub fn write(mut bundle: Bundle) -> io::Result<Vec<u8>> {
    let mut images = HashMap::new();
    for (name, content) in
        std::mem::take(&mut bundle.assets).into_iter().filter(|(name, _)| !name.ends_with(".pdf"))
    {
        images.insert(name.clone(), data_url(&name, content)?);
    }
    let mut sections = Vec::new();
    for (index, depth) in bundle.walk() {
        let card = &bundle.cards[index];
        let is_root = card.node.id == bundle.hole.root_id;
        let title = if is_root { &bundle.hole.title } else { &card.node.title };
        let level = if is_root { 1 } else { (depth + 1).clamp(2, DEEPEST_HEADING) };
        let content = content(card, index, &|name| images.get(name).cloned());
        let heading = format!("{} {}\n", "#".repeat(level), escape(title));
        sections.push(if content.starts_with(&heading) { content } else { format!("{heading}\n{content}") });
    }
    Ok(sections.join("\n").into_bytes())
}

/// What was asked and what the card says, as markdown that is at home outside Rabbithole.
pub fn content(
    Card { node, markdown, .. }: &Card,
    number: usize,
    asset_url: &dyn Fn(&str) -> Option<String>,
) -> String {
    let origin = node.origin.clone().unwrap_or_default();
    let mut blocks = Vec::new();
    if !origin.selected_text.is_empty() {
        blocks.push(format!("> {}", escape(&origin.selected_text)));
    }
    if node.kind == NodeKind::Answer {
        let question =
            if origin.question.is_empty() { briefing::spell_out(&origin) } else { origin.question.clone() };
        blocks.push(format!("**Asked:** {}", escape(&question)));
    }
    blocks.extend(
        origin
            .attachments
            .iter()
            .flatten()
            .filter_map(|name| asset_url(name))
            .map(|url| format!("![Pasted image]({url})")),
    );

    let base = node.base_url.as_deref().and_then(|base| url::Url::parse(base).ok());
    let resolve = |address: &str| match address.strip_prefix("asset:") {
        Some(name) => asset_url(name),
        None if address.starts_with('#') || url::Url::parse(address).is_ok() => None,
        None => Some(base.as_ref()?.join(address).ok()?.as_str().replace('(', "%28").replace(')', "%29")),
    };
    blocks.push(markdown::transplant(markdown, number, resolve));
    blocks.push(match node.status {
        NodeStatus::Answered => String::new(),
        NodeStatus::Pending => "*Not answered yet.*".into(),
        NodeStatus::Stopped => "*Stopped before the end.*".into(),
    });
    blocks.retain(|block| !block.is_empty());
    format!("{}\n", blocks.join("\n\n"))
}
