//! Cards that show a PDF: its text version, pictures of it for agents, and staged page images.

pub mod cache;
pub mod ingest;
pub mod pictures;
pub mod transcription;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use rabbithole_extract::{
    ReadJob,
    child::{self, Pace},
};
use rabbithole_wire::{ErrorCode, PdfText};

use crate::{
    app::App,
    documents,
    error::{Error, Result},
    holes::assets::{self, Stored},
    input,
    store::{Durability, NodeKey, NodeRow, Tx},
};

/// A PDF this short has its text by the time its hole is announced, unless that takes too long.
const AWAITED_PAGES: u32 = 12;
const AWAITED_FOR: Duration = Duration::from_secs(15);
const OCR_SECONDS: u64 = 20 * 60;

/// A PDF is named after its content, as in the Node version's files.
pub fn store(files: &Path, path: &Path) -> Result<Stored> {
    let (_, file) = assets::store_file(files, "document.pdf", path)?;
    Ok((format!("pdf-{file}"), file))
}

/// Where the card's PDF is on disk, if it shows one.
pub async fn file_of(app: &App, tx: &mut Tx, node: &NodeRow) -> Result<Option<PathBuf>> {
    let Some(pdf) = &node.pdf else { return Ok(None) };
    Ok(tx.asset_file(&node.hole_id, &pdf.asset).await?.map(|file| app.home.files().join(file)))
}

pub async fn begin_text(app: &Arc<App>, key: NodeKey, page_count: u32) {
    let task = tokio::spawn(fill_text(app.clone(), key));
    if page_count <= AWAITED_PAGES {
        tokio::time::timeout(AWAITED_FOR, task).await.ok();
    }
}

/// Takes up the extractions that the last daemon did not finish.
pub async fn resume_texts(app: Arc<App>) -> Result<()> {
    for key in app.read().await?.pdfs_without_text().await? {
        tokio::spawn(fill_text(app.clone(), key));
    }
    Ok(())
}

async fn fill_text(app: Arc<App>, key: NodeKey) {
    if let Err(error) = try_fill_text(&app, key).await {
        tracing::warn!("a PDF's text will be extracted at the next start: {error}");
    }
}

async fn try_fill_text(app: &Arc<App>, key: NodeKey) -> Result<()> {
    let mut tx = app.read().await?;
    let node = tx.node_by_key(key).await?;
    let file =
        file_of(app, &mut tx, &node).await?.ok_or_else(|| Error::internal("a PDF's file is missing"))?;
    drop(tx);
    let scratch = documents::scratch(app)?;
    let job = ReadJob {
        name: node.title,
        ocr_seconds: OCR_SECONDS,
        ocr_language: app.library.settings().ocr_language.clone(),
        ..ReadJob::new(file, scratch.path())
    };
    let (text, notices) = match child::read(job, Pace::Background).await.map_err(Error::from) {
        Ok(document) => (document.markdown, document.notes),
        // A full disk, or a service manager ending us and the parser together, is not the PDF's fault.
        Err(error) if error.code == ErrorCode::Storage || app.shutdown.is_cancelled() => return Err(error),
        Err(error) => (String::new(), vec![error.message]),
    };
    let (state, text) = match text.trim() {
        "" => (PdfText::Missing, crate::text::markdown::escape(&notices.join(" "))),
        _ => (PdfText::Extracted, text),
    };

    // The extracted text is always version 1. An agent may have begun another meanwhile.
    let mut write = app.write(Durability::Committed).await?;
    let mut node = write.node_by_key(key).await?;
    write.rewrite_version(key, 1, &text).await?;
    if let Some(pdf) = node.pdf.as_mut().filter(|pdf| pdf.text == PdfText::Extracting) {
        pdf.text = state;
        node.notices = input::non_empty(notices);
    }
    if node.version == 1 {
        (node.length, node.revision) = (text.len(), node.revision + 1);
    }
    write.save_node(&node).await?;
    write.announce_node(key).await?;
    write.commit().await
}
