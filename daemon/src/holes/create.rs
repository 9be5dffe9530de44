//! A new hole, made whole or not at all.

use std::{path::Path, sync::Arc};

use rabbithole_wire::{Hole, NewHole, NodeKind};

use super::assets;
use crate::{
    app::App,
    documents::{self, Document},
    error::{Error, Result},
    input, sessions, stamps,
    store::{Durability, HoleRow, NodeRow},
};

pub async fn create(app: &Arc<App>, new: NewHole) -> Result<Hole> {
    let hole_id = input::id_or_new(new.id)?;
    let title = input::title(new.title)?;
    let base_url = input::base_url(new.base_url)?;
    let document = match (input::given(new.content), input::given(new.file_path)) {
        (Some(content), _) => Document::from_markdown(content)?,
        (None, Some(path)) => documents::read_file(Path::new(&path)).await?,
        (None, None) => {
            return Err(Error::invalid("A new hole needs a document. Give `content` or `file_path`."));
        }
    };
    let title =
        title.or(document.title).ok_or_else(|| Error::invalid("A new hole needs a `title`. Give it one."))?;
    let stored = assets::store_files(app, new.assets).await?;

    let mut write = app.write(Durability::Synced).await?;
    if write.hole(&hole_id).await?.is_some() {
        return write.counted_hole(&hole_id).await;
    }
    let mut root = NodeRow::new(&hole_id, stamps::new_id(), None, NodeKind::Document, title.clone());
    root.base_url = base_url.or(document.base_url);
    if let Some(agent) = &new.agent {
        root.author = Some(sessions::name_agent(&mut write, agent).await?);
    }
    let hole = HoleRow {
        id: hole_id,
        title,
        root_id: root.id.clone(),
        created_at: root.created_at.clone(),
        updated_at: root.created_at.clone(),
        ..HoleRow::default()
    };
    write.insert_hole(&hole).await?;
    write.insert_node(&mut root).await?;
    write.settle(&mut root, &document.markdown, false).await?;
    assets::attach(&mut write, &hole.id, stored).await?;
    let hole = super::save(&mut write, &hole).await?;
    write.commit().await?;
    Ok(hole)
}
