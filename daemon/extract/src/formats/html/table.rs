//! HTML tables, which unlike markdown's may merge cells, lack a header, or only lay out a page.

use htmd::Element;
use htmd::element_handler::{Context, HandlerResult, Handlers};
use htmd::node::Node;

use crate::markup;

/// HTML's own limit on `colspan`.
const LONGEST_SPAN: usize = 1000;
/// Spans could otherwise make a million blank cells out of each real one.
const BLANKS_PER_CELL: usize = 20;

pub fn write_table(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let table = element.node;
    let content = |node: &Node| handlers.walk_children_content(node, Context::BLOCK).trim().to_owned();
    let mut blocks: Vec<_> = children(table, &["caption"]).iter().map(content).collect();

    let sections = children(table, &["thead", "tbody", "tfoot"]);
    let rows: Vec<_> = sections
        .iter()
        .flat_map(|section| children(section, &["tr"]))
        .map(|row| children(&row, &["td", "th"]))
        .collect();
    if is_layout(table, &rows) {
        blocks.extend(rows.iter().flatten().map(content));
    } else {
        blocks.push(markup::table(&grid(&rows, content)));
    }
    blocks.retain(|block| !block.is_empty());
    Some(format!("\n\n{}\n\n", blocks.join("\n\n").trim_end()).into())
}

fn children<'a>(node: &Node<'a>, tags: &[&str]) -> Vec<Node<'a>> {
    std::iter::successors(node.first_child(), Node::next_sibling)
        .filter(|child| child.tag_name().is_some_and(|tag| tags.contains(&tag)))
        .collect()
}

/// A markdown cell cannot hold a table or a code block, so such a table reads better cell by cell.
fn is_layout(table: &Node, rows: &[Vec<Node>]) -> bool {
    let holds_blocks = |cell: &Node| {
        cell.find(|inner| matches!(inner.tag_name(), Some("table" | "pre" | "h1" | "h2"))).is_some()
    };
    table.attr("role").as_deref() == Some("presentation")
        || rows.iter().flatten().count() < 2
        || rows.iter().flatten().any(holds_blocks)
}

/// A merged cell keeps its first position and leaves the others blank, so that columns stay in line.
fn grid(rows: &[Vec<Node>], content: impl Fn(&Node) -> String) -> Vec<Vec<String>> {
    let span = |cell: &Node, name| {
        cell.attr(name).and_then(|span| span.parse().ok()).unwrap_or(1).clamp(1, LONGEST_SPAN)
    };
    // For each column, the first row that no cell from above reaches.
    let mut free_from: Vec<usize> = Vec::new();
    let mut grid = Vec::new();
    let mut blanks_left = LONGEST_SPAN + BLANKS_PER_CELL * rows.iter().flatten().count();
    for (index, cells) in rows.iter().enumerate() {
        let mut row = Vec::new();
        for cell in cells {
            while blanks_left > 0 && free_from.get(row.len()).is_some_and(|&free| free > index) {
                row.push(String::new());
                blanks_left -= 1;
            }
            let columns = row.len()..row.len() + span(cell, "colspan").min(blanks_left + 1);
            blanks_left -= columns.len() - 1;
            free_from.resize(free_from.len().max(columns.end), 0);
            free_from[columns.clone()].fill(index + span(cell, "rowspan"));
            row.push(content(cell));
            row.resize(columns.end, String::new());
        }
        if row.iter().any(|cell| !cell.is_empty()) {
            grid.push(row);
        }
    }
    grid
}
