//! A new hole, made whole or not at all.

use std::path::Path;

use rabbithole_home::Home;
use rabbithole_wire::{HoleMade, NewHole, NodeKind};

use super::{
    following,
    pdfs::{cache::Cache, ingest, texts::PdfTexts},
    reading::{self, Document, Source},
};
use crate::{
    cards::{assets, authors, holes, warnings},
    changes::Database,
    error::{Error, Result},
    input, stamps,
    store::{CardRow, Durability, HoleRow},
};

/// Opens documents as new holes.
#[derive(Clone)]
pub struct Opener {
    pub db: Database,
    pub home: Home,
    pub cache: Cache,
    pub pdf_texts: PdfTexts,
}

impl Opener {
    /// The document is the upload if there is one, else what `new` names.
    pub async fn create(&self, new: NewHole, upload: Option<Source>) -> Result<HoleMade> {
        let hole_id = input::id_or_new(new.id)?;
        let title = input::title(new.title)?;
        let base_url = input::base_url(new.base_url)?;
        if self.db.read().await?.hole(&hole_id).await?.is_some() {
            return self.made(&hole_id, new.agent.is_some(), Vec::new()).await;
        }
        let mut file = None;
        let mut document =
            match (upload, input::given(new.content), input::given(new.file_path), input::given(new.url)) {
                (Some(upload), ..) => reading::read(&self.home, upload).await?,
                (_, Some(content), ..) => Document::from_markdown(content)?,
                (_, _, Some(path), _) => {
                    file = following::observe(Path::new(&path));
                    reading::read(&self.home, Source::File(path.into())).await?
                }
                (.., Some(url)) => reading::read(&self.home, Source::Url(url)).await?,
                _ => {
                    return Err(Error::invalid(
                        "A new hole needs a document. Give `content`, `file_path` or `url`.",
                    ));
                }
            };
        let title = title
            .or(document.title)
            .ok_or_else(|| Error::invalid("A new hole needs a `title`. Give it one."))?;
        document.assets.extend(ingest::staged(&self.cache, new.ingest_id).await?);
        document.assets.extend(assets::store_files(&self.home, new.assets).await?);

        let mut warnings = Vec::new();
        let mut write = self.db.write(Durability::Synced).await?;
        if write.hole(&hole_id).await?.is_none() {
            let mut root = CardRow::new(&hole_id, stamps::new_id(), None, NodeKind::Document, title.clone());
            root.base_url = base_url.or(document.base_url);
            root.notices = input::non_empty(document.notices);
            root.pdf = document.pdf;
            if let Some(agent) = &new.agent {
                root.author = Some(authors::name_agent(&mut write, agent).await?);
            }
            let (root_id, now) = (root.id.clone(), root.created_at.clone());
            let hole = HoleRow {
                id: hole_id.clone(),
                title,
                root_id,
                created_at: now.clone(),
                updated_at: now,
                ..HoleRow::default()
            };
            write.insert_hole(&hole).await?;
            write.insert_with_text(&mut root, &document.markdown).await?;
            if let Some(kept) = &document.kept_for_export {
                write.keep_for_export(root.key, kept).await?;
            }
            // Marks on a PDF are places on its pages, which another edition would fill with other words.
            if let Some(file) = file.filter(|_| root.pdf.is_none()) {
                warnings = following::begin(&mut write, &hole, &root, &document.markdown, file).await?;
            }
            assets::attach(&mut write, &self.home, &hole_id, document.assets).await?;
            write.commit().await?;
            if let Some(pdf) = root.pdf {
                self.pdf_texts.begin(root.key, pdf.page_count).await;
            }
        }
        self.made(&hole_id, new.agent.is_some(), warnings).await
    }

    async fn made(&self, hole_id: &str, by_agent: bool, mut warnings: Vec<String>) -> Result<HoleMade> {
        let mut tx = self.db.read().await?;
        let hole = holes::describe(&mut tx, hole_id).await?;
        if hole.file.is_some() {
            self.db.feed.files_changed.notify_one();
        }
        let root = tx.card(hole_id, &hole.root_id).await?.unwrap_or_default();
        warnings.extend(root.notices.unwrap_or_default());
        if by_agent {
            let markdown = tx.body(root.key).await?;
            warnings.extend(warnings::about(&mut tx, hole_id, &markdown).await?);
        }
        Ok(HoleMade { hole, warnings: input::non_empty(warnings) })
    }
}
