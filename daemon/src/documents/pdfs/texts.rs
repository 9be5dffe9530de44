//! Extracting a PDF's text, after its card has begun to show its pages.

use std::time::Duration;

use rabbithole_extract::{
    Document, Page, ReadJob,
    child::{self, Pace},
};
use rabbithole_home::Home;
use rabbithole_text::pages;
use rabbithole_wire::{ErrorCode, PdfText};

use super::files;
use crate::{
    changes::Database,
    documents::scratch,
    error::{Error, Result},
    input,
    settings::LiveSettings,
    shutdown::Shutdown,
    store::{CardKey, CardRow, Durability},
    text::markdown,
};

/// A PDF this short has its text by the time its hole is announced, unless that takes too long.
const AWAITED_PAGES: u32 = 12;
const AWAITED_FOR: Duration = Duration::from_secs(15);
const OCR_SECONDS: u64 = 20 * 60;

/// Fills in the text of cards that show a PDF.
#[derive(Clone)]
pub struct PdfTexts {
    pub db: Database,
    pub home: Home,
    pub settings: LiveSettings,
    pub shutdown: Shutdown,
}

impl PdfTexts {
    pub async fn begin(&self, key: CardKey, page_count: u32) {
        let task = tokio::spawn(self.clone().fill(key));
        if page_count <= AWAITED_PAGES {
            tokio::time::timeout(AWAITED_FOR, task).await.ok();
        }
    }

    /// Takes up the extractions that the last daemon did not finish.
    pub async fn resume(self) -> Result<()> {
        for key in self.db.read().await?.pdfs_without_text().await? {
            tokio::spawn(self.clone().fill(key));
        }
        Ok(())
    }

    pub async fn fill(self, key: CardKey) {
        if let Err(error) = self.try_fill(key).await {
            tracing::warn!("a PDF's text will be extracted at the next start: {error}");
        }
    }

    /// The text with its page markers, or an empty one, and what the person should know about it.
    pub(super) async fn extract(&self, card: &CardRow) -> Result<(String, Vec<String>)> {
        let Some(file) = files::file_of(&self.home, &mut self.db.read().await?, card).await? else {
            return Ok((String::new(), vec!["The PDF's file is missing. Open it again.".into()]));
        };
        let scratch = scratch::folder(&self.home)?;
        let job = ReadJob {
            name: card.title.clone(),
            ocr_seconds: OCR_SECONDS,
            ocr_language: self.settings.get().for_library().ocr_language,
            ..ReadJob::new(file, scratch.path())
        };
        match child::read(job, Pace::Background).await.map_err(Error::from) {
            Ok(document) if document.markdown.trim().is_empty() => Ok((String::new(), document.notes)),
            Ok(Document { markdown, pages, notes, .. }) => {
                let text_of =
                    |page: &Page| (page.number, markdown.get(page.range.clone()).unwrap_or_default());
                Ok((pages::join(pages.iter().map(text_of)), notes))
            }
            // A full disk, or a service manager ending us and the parser together, is not the PDF's fault.
            Err(error) if error.code == ErrorCode::Storage || self.shutdown.is_cancelled() => Err(error),
            Err(error) => Ok((String::new(), vec![error.message])),
        }
    }

    async fn try_fill(&self, key: CardKey) -> Result<()> {
        let card = self.db.read().await?.card_by_key(key).await?;
        let (text, notices) = self.extract(&card).await?;
        let (state, text) = match text.trim() {
            "" => (PdfText::Missing, markdown::escape(&notices.join(" "))),
            _ => (PdfText::Extracted, text),
        };

        // The extracted text is always version 1. An agent may have begun another meanwhile.
        let mut write = self.db.write(Durability::Committed).await?;
        let mut card = write.card_by_key(key).await?;
        if let Some(pdf) = card.pdf.as_mut().filter(|pdf| pdf.text == PdfText::Extracting) {
            pdf.text = state;
            card.notices = input::non_empty(notices);
        }
        write.save_card(&card).await?;
        write.rewrite_version(key, 1, &text).await?;
        write.commit().await
    }
}
