//! The form in which a hole passes between the database and a file.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs::File,
    io,
    path::PathBuf,
};

use base64::{prelude::BASE64_STANDARD, write::EncoderStringWriter};
use rabbithole_wire::{Hole, Node, NodeKind, Version};
use serde_json::Value;

use crate::review::log::LoggedQuestion;

/// A whole hole, apart from any database or format.
#[derive(Default)]
pub struct Bundle {
    pub hole: Hole,
    pub view: Option<Value>,
    pub cards: Vec<Card>,
    pub assets: BTreeMap<String, Content>,
}

#[derive(Default)]
pub struct Card {
    pub node: Node,
    pub markdown: String,
    /// Every settled version. The one on show has its text in `markdown` alone.
    pub versions: Vec<Version>,
    pub renamed: bool,
    pub questions: Vec<LoggedQuestion>,
    /// Fields of the Node version that we have no use for, and hand back on export.
    pub kept_for_export: Option<Value>,
    /// The file shows that a Rabbithole stored this card as it is.
    pub was_stored: bool,
}

impl Card {
    pub fn is_highlight(&self) -> bool {
        self.node.kind == NodeKind::Note && self.markdown.is_empty() && self.node.origin.is_some()
    }
}

#[derive(PartialEq, Eq, Hash)]
pub enum Content {
    Bytes(Vec<u8>),
    File(PathBuf),
}

impl Content {
    pub fn copy_to(&self, out: &mut impl io::Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => out.write_all(bytes),
            Self::File(path) => io::copy(&mut File::open(path)?, out).map(drop),
        }
    }

    pub fn base64(&self) -> io::Result<String> {
        let mut encoder = EncoderStringWriter::new(&BASE64_STANDARD);
        self.copy_to(&mut encoder)?;
        Ok(encoder.into_inner())
    }
}

impl Bundle {
    pub fn nodes_by_id(&self) -> HashMap<&str, &Node> {
        self.cards.iter().map(|Card { node, .. }| (node.id.as_str(), node)).collect()
    }

    /// Indexes into `cards` with their depths: the root's tree in reading order, then those that float
    /// free. A card whose parent is missing, or that is its own ancestor, counts as free.
    pub fn walk(&self) -> Vec<(usize, usize)> {
        let mut children: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, card) in self.cards.iter().enumerate() {
            children.entry(card.node.parent_id.as_deref().unwrap_or_default()).or_default().push(index);
        }
        let is_present: HashSet<&str> = self.cards.iter().map(|card| card.node.id.as_str()).collect();
        let mut tops: Vec<usize> = (0..self.cards.len()).collect();
        tops.sort_by_key(|index| {
            let node = &self.cards[*index].node;
            (
                node.id != self.hole.root_id,
                node.parent_id.as_deref().is_some_and(|id| is_present.contains(id)),
            )
        });

        let (mut order, mut seen) = (Vec::new(), vec![false; self.cards.len()]);
        let mut stack: Vec<(usize, usize)> = tops.into_iter().rev().map(|index| (index, 0)).collect();
        while let Some((index, depth)) = stack.pop() {
            if !std::mem::replace(&mut seen[index], true) {
                order.push((index, depth));
                let below = children.remove(self.cards[index].node.id.as_str()).unwrap_or_default();
                stack.extend(below.into_iter().rev().map(|child| (child, depth + 1)));
            }
        }
        order
    }
}
