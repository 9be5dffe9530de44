//! Adding, editing, placing and reading cards. Asks have their own subject.

use rabbithole_home::Home;
use rabbithole_wire::{
    Anchor, Bodies, Colour, Layout, NewNode, NodeAdded, NodeKind, NodePatch, Origin, Version, VersionQuery,
    Versions,
};

use super::{asset_names, assets, authors, find, versions, warnings};
use crate::{
    changes::{Database, Write},
    error::{Error, Result},
    input,
    store::{CardRow, Durability, FileRow},
};

const NOTE_TITLE: &str = "Note";

/// The origin of a card that grew from selected words, or from none.
pub fn selection(selected_text: Option<String>, anchor: Option<Anchor>) -> Result<Origin> {
    let selected_text = selected_text.unwrap_or_default().trim().to_owned();
    let origin = Origin { selected_text, anchor, ..Origin::default() };
    input::origin(&origin).map(|()| origin)
}

pub async fn add(db: &Database, home: &Home, hole_id: &str, new: NewNode) -> Result<NodeAdded> {
    let node_id = input::id_or_new(new.id)?;
    let title = input::title(new.title)?;
    let base_url = input::base_url(new.base_url)?.or_else(|| input::declared_base_url(&new.content));
    let origin = selection(new.selected_text, new.anchor)?;
    input::content_size(new.content.len())?;
    let (kind, title) = match (&new.agent, title) {
        (None, title) => (NodeKind::Note, title.unwrap_or_else(|| NOTE_TITLE.into())),
        (Some(_), Some(title)) if !new.content.trim().is_empty() => (NodeKind::Document, title),
        (Some(_), _) => {
            return Err(Error::invalid("A new card needs both `title` and `content`. Give them."));
        }
    };
    let stored = assets::store_files(home, new.assets).await?;

    let mut write = db.write(Durability::Synced).await?;
    let hole = find::hole(&mut write, hole_id).await?;
    if write.card(hole_id, &node_id).await?.is_none() {
        // Only a note floats free.
        let parent =
            match input::given(new.parent_node_id).or((kind != NodeKind::Note).then_some(hole.root_id)) {
                Some(parent_id) => Some(find::card(&mut write, hole_id, &parent_id).await?),
                None => None,
            };
        let mut card = CardRow::new(hole_id, node_id.clone(), parent.as_ref(), kind, title);
        card.origin = (origin != Origin::default()).then_some(origin);
        card.base_url = base_url.or(card.base_url);
        card.rect = new.rect.map(input::rect).transpose()?;
        card.colour = new.colour.filter(|colour| *colour != Colour::Plain);
        card.docked = new.docked == Some(true) && parent.is_some();
        if let Some(agent) = &new.agent {
            card.author = Some(authors::name_agent(&mut write, agent).await?);
            card.unread = true;
        }
        // A note has no agent, and so shares its names with no other card.
        let writer = card.author.as_ref().map_or(&card.id, |author| &author.id);
        let renamed = asset_names::attach_as_agent(&mut write, home, hole_id, writer, stored).await?;
        write.insert_with_text(&mut card, &renamed.apply(new.content.clone())).await?;
        write.touch(hole_id);
    }
    let warnings = warnings::about(&mut write, hole_id, &new.content).await?;
    write.commit().await?;
    Ok(NodeAdded { node_id, warnings: input::non_empty(warnings) })
}

/// Whether it changes words, now or later, and not only how the card is shown.
pub fn is_writing(patch: &NodePatch) -> bool {
    patch.title.is_some() || patch.content.is_some() || patch.following.is_some()
}

pub async fn edit(db: &Database, hole_id: &str, node_id: &str, patch: NodePatch) -> Result<()> {
    let is_writing = is_writing(&patch);
    let mut write = db.write(if is_writing { Durability::Synced } else { Durability::Committed }).await?;
    let mut card = find::card(&mut write, hole_id, node_id).await?;
    if let Some(number) = patch.version {
        versions::show(&mut write, &mut card, number).await?;
    }
    if let Some(title) = input::new_title(patch.title)? {
        card.title = title;
        card.renamed = true;
    }
    if let Some(following) = patch.following {
        set_following(&mut write, &card, following).await?;
    }
    card.collapsed = patch.collapsed.unwrap_or(card.collapsed);
    card.unread = patch.unread.unwrap_or(card.unread);
    card.docked = patch.docked.unwrap_or(card.docked) && card.parent_key.is_some();
    card.colour = patch.colour.or(card.colour).filter(|colour| *colour != Colour::Plain);
    card.text_scale =
        patch.text_scale.map(input::text_scale).transpose()?.or(card.text_scale).filter(|it| *it != 1.0);
    if let Some(results) = patch.checks {
        card.quiz_results.get_or_insert_default().extend(results);
        input::quiz_results(&card.quiz_results)?;
    }
    match patch.content {
        Some(_) if card.kind != NodeKind::Note => {
            return Err(Error::invalid(
                "Only a note's text can be patched. PUT this card's new text to its `/text`.",
            ));
        }
        Some(content) => {
            input::content_size(content.len())?;
            write.settle(&mut card, &content, false).await?;
        }
        None => write.save_card(&card).await?,
    }
    if is_writing {
        write.touch(hole_id);
    }
    write.commit().await
}

pub(super) async fn set_following(write: &mut Write, card: &CardRow, following: bool) -> Result<()> {
    let no_file = || Error::invalid("This card was not opened from a file that it can follow.");
    let file = write.file(card.key).await?.ok_or_else(no_file)?;
    if file.following != following {
        // No file has this stamp, so following again reads the file at once.
        write.save_file(&FileRow { following, stamp: "unread".into(), problem: None, ..file }).await?;
    }
    Ok(())
}

pub async fn place(db: &Database, hole_id: &str, layout: Layout) -> Result<()> {
    let checked = layout.cards.into_iter().map(|card| Ok((card.id, input::rect(card.rect)?)));
    let cards = checked.collect::<Result<Vec<_>>>()?;
    let mut write = db.write(Durability::Committed).await?;
    find::hole(&mut write, hole_id).await?;
    write.place(hole_id, &cards, layout.only_unplaced == Some(true)).await?;

    write.commit().await
}

pub async fn bodies(db: &Database, hole_id: &str, ids: &[String]) -> Result<Bodies> {
    let mut tx = db.read().await?;
    Ok(Bodies { seq: find::hole(&mut tx, hole_id).await?.seq, bodies: tx.bodies(hole_id, ids).await? })
}

pub async fn list_versions(
    db: &Database,
    hole_id: &str,
    node_id: &str,
    query: VersionQuery,
) -> Result<Versions> {
    let limit = query.limit.filter(|limit| *limit > 0).unwrap_or(u32::MAX);
    let before = input::given(query.cursor).map_or(Ok(u32::MAX), |cursor| cursor.parse());
    let before = before.map_err(|_| find::bad_cursor())?;
    let mut tx = db.read().await?;
    let card = find::card(&mut tx, hole_id, node_id).await?;
    let mut numbers = tx.version_numbers(card.key, before, limit.saturating_add(1)).await?;
    let has_more = numbers.len() > limit as usize;
    numbers.truncate(limit as usize);
    let mut page = Versions {
        next_cursor: numbers.last().filter(|_| has_more).map(u32::to_string),
        versions: Vec::new(),
    };
    for number in numbers.into_iter().rev() {
        page.versions.extend(tx.version(card.key, number).await?.map(Version::from));
    }
    Ok(page)
}
