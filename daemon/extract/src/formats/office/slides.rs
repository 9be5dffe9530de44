//! A slide stores its shapes from back to front. This puts them in the order that they are read.

use roxmltree::{Document as Xml, Node};

use super::xml::{all, attribute};

/// Shapes whose tops are within a third of an inch are one row. In EMU.
const ROW: i64 = 300_000;

pub fn reorder(source: &str) -> Option<String> {
    let xml = Xml::parse(source).ok()?;
    let is_shape = |node: &Node| {
        matches!(node.tag_name().name(), "sp" | "pic" | "grpSp" | "graphicFrame" | "AlternateContent")
    };
    let stacked: Vec<_> = all(xml.root(), "spTree").next()?.children().filter(is_shape).collect();
    let mut placed: Vec<_> = stacked.iter().map(|shape| (place(*shape), shape.range())).collect();
    placed.sort_by_key(|((top, _), _)| *top);
    let mut row_top = i64::MIN;
    for ((top, _), _) in &mut placed {
        row_top = if top.saturating_sub(row_top) < ROW { row_top } else { *top };
        *top = row_top;
    }
    placed.sort_by_key(|(place, _)| *place);
    let moves = stacked.iter().zip(placed).filter(|(slot, (_, shape))| slot.range() != *shape);
    let edits: Vec<_> = moves.map(|(slot, (_, shape))| (slot.range(), source[shape].to_owned())).collect();
    (!edits.is_empty()).then(|| rabbithole_text::splice(source, edits))
}

/// Its top and left. The title leads, and a placeholder that its layout places comes next, unless it is a footer.
fn place(shape: Node) -> (i64, i64) {
    let offset = |axis| attribute(all(shape, "off").next()?, axis)?.parse().ok();
    match all(shape, "ph").next().and_then(|placeholder| attribute(placeholder, "type")) {
        Some("title" | "ctrTitle") => (i64::MIN, 0),
        Some("ftr" | "dt" | "sldNum") => (i64::MAX, 0),
        _ => offset("y").zip(offset("x")).unwrap_or((i64::MIN / 2, 0)),
    }
}
