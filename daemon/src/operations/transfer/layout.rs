//! Places for cards that no tab has placed yet, since the formats we export need one for each.

use rabbithole_wire::{Node, NodeKind, Rect};

use super::bundle::Bundle;

const COLUMN: f64 = 550.0;
const GAP: f64 = 40.0;

/// The Node version's sizes, for cards that have none.
pub fn usual_size(node: &Node) -> (f64, f64) {
    match node.kind {
        NodeKind::Note => (300.0, 180.0),
        NodeKind::Document if node.parent_id.is_none() => (480.0, 580.0),
        _ => (420.0, 460.0),
    }
}

/// By index. Unplaced cards go in a column for each depth, below all that have a place.
pub fn rects(bundle: &Bundle) -> Vec<Rect> {
    let placed = bundle.cards.iter().filter_map(|card| card.node.rect);
    let top = placed.map(|rect| rect.y + rect.h + GAP).reduce(f64::max).unwrap_or(0.0);
    let mut rects = vec![Rect::default(); bundle.cards.len()];
    let mut bottoms: Vec<f64> = Vec::new();
    for (index, depth) in bundle.walk() {
        let node = &bundle.cards[index].node;
        bottoms.resize(bottoms.len().max(depth + 1), top);
        rects[index] = node.rect.unwrap_or_else(|| {
            let ((w, h), y) = (usual_size(node), bottoms[depth]);
            bottoms[depth] += h + GAP;
            Rect { x: depth as f64 * COLUMN, y, w, h }
        });
    }
    rects
}
