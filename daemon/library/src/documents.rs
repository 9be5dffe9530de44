//! Listing and reading what the library holds.

use rabbithole_wire::library::{Document, DocumentPage, DocumentSummary};

use crate::{
    Error, Reach, Result,
    engine::Engine,
    store::{DocumentRow, Filter, JobFilter},
    text::iso_time,
};

const USUAL_PAGE: usize = 100;
const LARGEST_PAGE: usize = 1000;

/// Where a document was read from.
pub struct Provenance {
    /// What makes two ingests the same source: an absolute path, a URL, or `upload:` and a key.
    pub origin: String,
    /// The SHA-256 of the file, where the job had a copy of it.
    pub digest: Option<String>,
    /// Where a download of it may go: no further than its job's could.
    pub reach: Reach,
}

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

pub async fn provenance(engine: &Engine, id: &str) -> Result<Provenance> {
    let row = engine.store.find_documents(Filter::Id(id)).await?.pop().ok_or_else(|| unknown(id))?;
    let origin = row.identity.origin;
    Ok(match engine.store.job(id).await?.filter(|job| job.report.origin.as_ref() == Some(&origin)) {
        Some(job) => {
            Provenance { origin, digest: job.arrival.digest, reach: job.reach.unwrap_or(Reach::Anywhere) }
        }
        None => Provenance { origin, digest: None, reach: Reach::default() },
    })
}

pub async fn holds(engine: &Engine, origin: &str) -> Result<bool> {
    // Jobs are read first, so that one which ends meanwhile is found by its document.
    let jobs = engine.store.find_jobs(JobFilter::Within(origin)).await?;
    Ok(jobs.iter().any(|job| !job.phase.has_ended())
        || !engine.store.find_documents(Filter::Origin(origin)).await?.is_empty())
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
