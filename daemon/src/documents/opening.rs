//! A new hole, made whole or not at all.

use rabbithole_home::Home;
use rabbithole_wire::{HoleMade, NewHole, NodeKind, PdfText};

use super::{
    following, papers,
    pdfs::{cache::Cache, ingest, texts::PdfTexts},
    reading::{self, Document, Source},
};
use crate::{
    cards::{assets, authors, holes, versions, warnings},
    changes::{Database, Write},
    error::{Error, Result},
    input, stamps,
    store::{CardRow, Durability, HoleRow, Tx},
};

/// Opens documents as new holes, and adds them to holes that are there.
#[derive(Clone)]
pub struct Opener {
    pub db: Database,
    pub home: Home,
    pub cache: Cache,
    pub pdf_texts: PdfTexts,
}

impl Opener {
    /// The document is `given` if there is one, else what `new` names.
    pub async fn create(&self, new: NewHole, given: Option<Source>) -> Result<HoleMade> {
        let hole_id = input::id_or_new(new.id)?;
        let title = input::title(new.title)?;
        let base_url = input::base_url(new.base_url)?;
        if self.db.read().await?.hole(&hole_id).await?.is_some() {
            return self.made(&hole_id, new.agent.is_some(), Vec::new()).await;
        }
        let source = given.or(Source::first_of(new.content, new.file_path, new.url)).ok_or_else(|| {
            Error::invalid("A new hole needs a document. Give `content`, `file_path` or `url`.")
        })?;
        let mut document = self.read(source).await?;
        let title = title
            .or(document.title.take())
            .ok_or_else(|| Error::invalid("A new hole needs a `title`. Give it one."))?;
        document.assets.extend(ingest::staged(&self.cache, new.ingest_id).await?);
        document.assets.extend(assets::store_files(&self.home, new.assets).await?);

        let mut warnings = Vec::new();
        let mut write = self.db.write(Durability::Synced).await?;
        if write.hole(&hole_id).await?.is_none() {
            let mut root = CardRow::new(&hole_id, stamps::new_id(), None, NodeKind::Document, title.clone());
            root.base_url = base_url;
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
            warnings = self.commit_document(write, root, document).await?;
        }
        self.made(&hole_id, new.agent.is_some(), warnings).await
    }

    /// An address that names a paper leads to the paper itself.
    pub(super) async fn read(&self, source: Source) -> Result<Document> {
        let services = self.pdf_texts.settings.get().papers.clone();
        match if let Source::Url(url, _) = &source { papers::Name::of(url) } else { None } {
            Some(name) => papers::read(&self.home, &services, name).await,
            None => reading::read(&self.home, source).await,
        }
    }

    /// Inserts the card as that document, and ends the write. Returns what that did to other documents.
    pub(super) async fn commit_document(
        &self,
        mut write: Write,
        mut card: CardRow,
        document: Document,
    ) -> Result<Vec<String>> {
        card.base_url = card.base_url.or(document.base_url);
        card.notices = input::non_empty(document.notices);
        card.pdf = document.pdf;
        write.insert_with_text(&mut card, &document.markdown).await?;
        write.save_document(card.key, &document.row).await?;
        if let Some(text) = &document.better_text {
            versions::begin(&mut write, &mut card).await?;
            card.pdf.iter_mut().for_each(|pdf| pdf.text = PdfText::Transcribed);
            write.settle(&mut card, text, false).await?;
        }
        if let Some(kept) = &document.kept_for_export {
            write.keep_for_export(card.key, kept).await?;
        }
        let mut warnings = Vec::new();
        // Marks on a PDF are places on its pages, which another edition would fill with other words.
        if let Some(file) = document.row.file.filter(|_| card.pdf.is_none()) {
            warnings = following::begin(&mut write, &card, &document.markdown, file).await?;
        }
        assets::attach(&mut write, &self.home, &card.hole_id, document.assets).await?;
        write.commit().await?;
        if document.row.is_folder {
            tokio::spawn(self.clone().catch_up_with_folders(Some(card.hole_id)));
        }
        if let Some(pdf) = card.pdf {
            self.pdf_texts.begin(card.key, pdf.page_count).await;
        }
        Ok(warnings)
    }

    async fn made(&self, hole_id: &str, by_agent: bool, mut warnings: Vec<String>) -> Result<HoleMade> {
        let mut tx = self.db.read().await?;
        let hole = holes::describe(&mut tx, hole_id).await?;
        if hole.file.is_some() {
            self.db.feed.files_changed.notify_one();
        }
        let root = tx.card(hole_id, &hole.root_id).await?.unwrap_or_default();
        warnings.extend(warnings_about(&mut tx, root, by_agent).await?);
        Ok(HoleMade { hole, warnings: input::non_empty(warnings) })
    }
}

/// What whoever brought a document should know of it.
pub(super) async fn warnings_about(tx: &mut Tx, card: CardRow, by_agent: bool) -> Result<Vec<String>> {
    let mut warnings = card.notices.unwrap_or_default();
    if by_agent {
        let markdown = tx.body(card.key).await?;
        warnings.extend(warnings::about(tx, &card.hole_id, &markdown).await?);
    }
    Ok(warnings)
}
