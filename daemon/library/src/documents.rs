//! Listing, reading and forgetting what the library holds.

use std::path::{Path, PathBuf};

use rabbithole_wire::{
    ErrorCode,
    library::{Document, DocumentPage, DocumentSummary, Forgotten},
};

use crate::{
    Error, Result,
    engine::Engine,
    ingest,
    store::{DocumentRow, Filter},
    text::iso_time,
};

const USUAL_PAGE: usize = 100;
const LARGEST_PAGE: usize = 1000;

pub fn unknown(what: &str) -> Error {
    Error::not_found(format!("The library holds nothing called “{what}”. `rh list` shows what it holds."))
}

pub async fn page(engine: &Engine, cursor: Option<&str>, limit: Option<usize>) -> Result<DocumentPage> {
    let before = (cursor.map_or(Ok(i64::MAX), str::parse))
        .map_err(|_| Error::invalid("That cursor is not from the library. Start again without one."))?;
    let limit = limit.unwrap_or(USUAL_PAGE).clamp(1, LARGEST_PAGE);
    let (rows, total) = engine.store.document_page(before, limit + 1).await?;
    Ok(DocumentPage {
        next_cursor: (rows.len() > limit).then(|| rows[limit - 1].number.to_string()),
        documents: rows.iter().take(limit).map(summarize).collect(),
        total,
        watched_folders: engine.store.watched_folders().await?,
    })
}

pub async fn read(engine: &Engine, id: &str) -> Result<Document> {
    let row = engine.store.find_documents(Filter::Id(id)).await?.pop().ok_or_else(|| unknown(id))?;
    let body = engine.store.body(&row).await?.ok_or_else(|| unknown(id))?;
    Ok(Document {
        summary: summarize(&row),
        markdown: body.markdown,
        base_url: body.base_url,
        metadata: row.metadata,
    })
}

pub fn summarize(row: &DocumentRow) -> DocumentSummary {
    DocumentSummary {
        document_id: row.identity.id.clone(),
        source: row.identity.source.clone(),
        title: row.title.clone(),
        path: Some(row.identity.origin.clone()).filter(|origin| origin.starts_with('/')),
        category: Some(row.category),
        chunk_count: row.chunk_count,
        updated_at: iso_time(row.updated_at),
    }
}

pub async fn forget(engine: &Engine, what: &str) -> Result<Forgotten> {
    let origin = origin_of(engine, what).await?;
    let mut unwatched_folders = Vec::new();
    let mut rows = Vec::new();
    if origin.starts_with('/') {
        unwatched_folders = ingest::stop_watching_under(engine, &origin).await?;
        rows = engine.store.find_documents(Filter::Under(&origin)).await?;
    }
    rows.extend(engine.store.find_documents(Filter::Origin(&origin)).await?);
    if rows.is_empty() && unwatched_folders.is_empty() {
        return Err(unknown(what));
    }
    engine.store.delete_documents(&rows.iter().map(|row| row.number).collect::<Vec<_>>()).await?;
    engine.signals.chunks_changed.notify_one();
    Ok(Forgotten { documents: rows.len() as u64, unwatched_folders })
}

async fn origin_of(engine: &Engine, what: &str) -> Result<String> {
    if what.starts_with('/') {
        return Ok(resolve(Path::new(what)).to_string_lossy().into_owned());
    }
    if let Some(row) = engine.store.find_documents(Filter::Id(what)).await?.pop() {
        return Ok(row.identity.origin);
    }
    if let Some(origin) = engine.store.job(what).await?.and_then(|job| job.report.origin) {
        return Ok(origin);
    }
    match engine.store.find_documents(Filter::Source(what)).await?.as_slice() {
        [] => ingest::url_origin(what).map_err(|_| unknown(what)),
        [only] => Ok(only.identity.origin.clone()),
        several => Err(Error::new(
            ErrorCode::Conflict,
            format!(
                "{} documents are called “{what}”. Give the path or the id that `rh list` shows.",
                several.len()
            ),
        )),
    }
}

/// Follows links as ingesting did, as far as the path still exists.
fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolve(parent).join(name),
        None => path.to_owned(),
    })
}
