//! Keeping a hole's document in the library.

use std::{future::ready, path::Path, pin::pin, time::Duration};

use futures_util::TryStreamExt;
use rabbithole_home::Home;
use rabbithole_library::{Library, origin_of, url_origin};
use rabbithole_wire::{
    PdfText,
    library::{Job, JobStatus, NewJob, Source, Stage},
};

use super::{pdfs::files, stamp};
use crate::{
    cards::find,
    changes::Database,
    error::{Error, Result},
    stamps,
    store::{CardKey, CardRow, DocumentRow, Durability},
};

/// A job that takes longer, as behind a large folder, goes on alone.
const AWAITED_FOR: Duration = Duration::from_secs(20);

/// What the library is given of a document.
enum Offer {
    /// Its file or address, so that a later ingest of that replaces it.
    Origin(Source),
    StoredPdf,
    Text,
}

#[derive(Clone)]
pub struct Keeper {
    pub db: Database,
    pub home: Home,
    pub library: Library,
}

impl Keeper {
    /// Returns once the document can be recalled by keyword.
    pub async fn keep(&self, hole_id: &str, node_id: &str) -> Result<()> {
        let card = find::card(&mut self.db.read().await?, hole_id, node_id).await?;
        let row = card.document.clone().ok_or_else(|| {
            Error::invalid(
                "Only a hole's documents can be kept in the library. Add this text as a document first.",
            )
        })?;
        if let Some(origin) = row.source_key.as_ref().filter(|_| card.version_count == 1)
            && self.library.holds(origin).await?
        {
            return self.mark(card.key, origin, true).await;
        }
        let mut refusal = None;
        for offer in offers(&card, &row).await? {
            let source = self.source(&card, &row, offer).await?;
            let origin = origin_of(&source, row.digest.as_deref().unwrap_or_default())?;
            match self.ingest(source).await {
                Ok(()) => return self.mark(card.key, &origin, true).await,
                Err(error) => refusal = Some(error),
            }
        }
        Err(refusal.unwrap_or_else(|| Error::internal("a document had nothing to offer the library")))
    }

    async fn source(&self, card: &CardRow, row: &DocumentRow, offer: Offer) -> Result<Source> {
        let spooled = self.library.spool_folder()?.join(stamps::new_id());
        let named = |extension| format!("{}.{extension}", card.title.replace('/', " "));
        let mut tx = self.db.read().await?;
        match offer {
            Offer::Origin(source) => Ok(source),
            Offer::StoredPdf => {
                let file = files::file_of(&self.home, &mut tx, card).await?.unwrap_or_default();
                tokio::fs::copy(file, &spooled).await.map_err(Error::storage)?;
                Ok(Source::Upload {
                    spooled,
                    name: row.name.clone().unwrap_or_else(|| named("pdf")),
                    origin: None,
                })
            }
            Offer::Text => {
                tokio::fs::write(&spooled, tx.body(card.key).await?).await.map_err(Error::storage)?;
                let origin = Some(format!("card:{}/{}", card.hole_id, card.id));
                Ok(Source::Upload { spooled, name: named("md"), origin })
            }
        }
    }

    async fn ingest(&self, source: Source) -> Result<()> {
        let job_id = stamps::new_id();
        self.library.ingest(NewJob { job_id: job_id.clone(), source, media_type: None }).await?;
        let is_read = |job: &Job| ready(job.status.has_ended() || job.stage == Some(Stage::Embedding));
        let mut changes = pin!(self.library.wait(&job_id).try_filter(is_read));
        match tokio::time::timeout(AWAITED_FOR, changes.try_next()).await.unwrap_or(Ok(None))? {
            Some(Job { status: JobStatus::Failed, error, .. }) => {
                Err(Error::invalid(error.unwrap_or_default()))
            }
            _ => Ok(()),
        }
    }

    /// Catches up with what the library has gained and lost: for one hole's documents, or else for all that it held.
    pub async fn catch_up(&self, hole_id: Option<&str>) {
        if let Err(error) = self.try_catch_up(hole_id).await {
            tracing::debug!("which documents are in the library is checked when a hole next opens: {error}");
        }
    }

    async fn try_catch_up(&self, hole_id: Option<&str>) -> Result<()> {
        let sources = self.db.read().await?.document_sources(hole_id).await?;
        for (key, origin, was_held) in sources {
            if self.library.holds(&origin).await? != was_held {
                self.mark(key, &origin, !was_held).await?;
            }
        }
        Ok(())
    }

    async fn mark(&self, key: CardKey, origin: &str, is_held: bool) -> Result<()> {
        let mut write = self.db.write(Durability::Committed).await?;
        write.mark_in_library(key, origin, is_held).await?;
        write.commit().await
    }
}

/// Best first. A file or an address is offered only while the card shows what it gave.
async fn offers(card: &CardRow, row: &DocumentRow) -> Result<Vec<Offer>> {
    let key = row.source_key.clone().unwrap_or_default();
    let origin = if let Some(file) = row.file.as_ref().filter(|file| file.following && file.problem.is_none())
    {
        Some(Source::Path { path: file.path.clone().into(), watch: false })
    } else if row.is_folder && key.starts_with('/') {
        return Ok(vec![Offer::Origin(Source::Path { path: key.into(), watch: false })]);
    } else if key.starts_with('/') && card.pdf.is_some() {
        let path = key.clone();
        let now = tokio::task::spawn_blocking(move || stamp::digest(Path::new(&path))).await?;
        (now == row.digest).then(|| Source::Path { path: key.into(), watch: false })
    } else {
        // Without a digest, nothing was read from the address here: an imported file named it.
        let is_as_read = row.digest.is_some() && card.pdf.is_none() && card.version_count == 1;
        url_origin(&key).ok().filter(|_| is_as_read).map(|url| Source::Url { url })
    };
    let has_text =
        card.pdf.as_ref().is_none_or(|pdf| matches!(pdf.text, PdfText::Extracted | PdfText::Transcribed));
    let stored_pdf = card.pdf.is_some().then_some(Offer::StoredPdf);
    Ok([origin.map(Offer::Origin), stored_pdf, has_text.then_some(Offer::Text)]
        .into_iter()
        .flatten()
        .collect())
}
