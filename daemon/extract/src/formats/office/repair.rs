//! Mends structure that looks right on the page but is stored in pieces.

use anydoc::model::{Block, List, inlines_are_empty, inlines_to_plain_text};

pub fn repair(blocks: &mut Vec<Block>) {
    blocks.retain(|block| !matches!(block, Block::Paragraph(content) if inlines_are_empty(content)));
    blocks.dedup_by(|block, previous| match (previous, block) {
        // A book has its title in its metadata, on its title page and often above its first chapter.
        (
            Block::Heading { level: 1, content: first, .. },
            Block::Heading { level: 1, content: second, .. },
        ) => inlines_to_plain_text(first).trim() == inlines_to_plain_text(second).trim(),
        (Block::List(first), Block::List(second)) => adopt_sublists(first, second),
        _ => false,
    });
}

/// LibreOffice stores a sublist in another style as a new list under an empty item. Returns whether
/// nothing is left of `next`.
fn adopt_sublists(list: &mut List, next: &mut List) -> bool {
    if let Some(parent) = list.items.last_mut()
        && next.items.first().is_some_and(|item| matches!(item.blocks[..], [Block::List(_)]))
    {
        parent.blocks.extend(next.items.remove(0).blocks);
    }
    next.items.is_empty()
}
