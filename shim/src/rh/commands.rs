//! What each command prints, and when it fails.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Result, bail};
use rabbithole_wire::library::{DocumentPage, DocumentQuery, Forget, JobStatus, RecallMode, RecallQuery};
use serde_json::{Value, json};

use super::{
    Ingest, Mode, Recall, Status, location, say,
    service::{Service, job_route, read_job},
};
use crate::{
    client::with_query,
    full_path,
    terminal::{printable, table},
};

const EXCERPT_CHARS: usize = 240;
const PAGE: usize = 500;

pub fn print(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

pub fn print_json(json: &Value) -> Result<()> {
    print(&format!("{json:#}"))
}

fn check_outcome(status: &Value) -> Result<()> {
    match read_job(status).status {
        JobStatus::Failed => {
            bail!("The job failed: {}", status["error"].as_str().unwrap_or("no reason was given."))
        }
        JobStatus::Cancelled => bail!("The job was cancelled."),
        _ => Ok(()),
    }
}

pub async fn ingest(service: &Service, ingest: Ingest) -> Result<()> {
    let wait = ingest.wait;
    let (job_id, enqueued) = service.enqueue(ingest).await?;
    print_json(&enqueued)?;
    if wait { status(service, Status { job_id, wait, result: false }).await } else { Ok(()) }
}

pub async fn status(service: &Service, Status { job_id, wait, result }: Status) -> Result<()> {
    let status =
        if wait { service.wait(&job_id).await? } else { service.get(&job_route(&job_id, "status")).await? };
    print_json(&status)?;
    if result && read_job(&status).status == JobStatus::Completed {
        let result = service.get(&job_route(&job_id, "result")).await?;
        print("---")?;
        print_json(&result)?;
    }
    check_outcome(&status)
}

pub async fn recall(service: &Service, recall: Recall) -> Result<()> {
    if recall.within.is_some() {
        service.local("`--in`")?;
    }
    // The library knows a file by its real path.
    let real = |path: String| Path::new(&path).canonicalize().map_or(path, |real| real.display().to_string());
    let query = RecallQuery {
        within: recall.within.map(real).map(full_path).transpose()?,
        q: recall.query.join(" "),
        // What is not a number leaves the choice to the library.
        top_k: recall.top_k.trim().parse::<i64>().ok().filter(|k| *k != 0).map(|k| k.max(1) as usize),
        mode: recall.mode.map(|mode| match mode {
            Mode::Hybrid => RecallMode::Hybrid,
            Mode::Keyword => RecallMode::Keyword,
            Mode::Vector => RecallMode::Vector,
        }),
    };
    let found = service.get(&with_query("/search", &query)).await?;
    found["notice"].as_str().into_iter().for_each(say);
    if recall.text { print(&printable(&as_markdown(&query.q, &found))) } else { print_json(&found) }
}

fn as_markdown(query: &str, found: &Value) -> String {
    let Some(hits) = found["hits"].as_array().filter(|hits| !hits.is_empty()) else {
        return format!("No corpus matches for \"{query}\".");
    };
    let entry = |hit: &Value| {
        let mut excerpt: Vec<char> =
            hit["content"].as_str().unwrap_or_default().chars().take(EXCERPT_CHARS).collect();
        excerpt.dedup_by(|a, b| *a == '\n' && *b == '\n');
        let (source, percent) =
            (hit["source"].as_str().unwrap_or_default(), hit["score"].as_f64().unwrap_or(0.0) * 100.0);
        format!(
            "- **{source}** (chunk {}, {percent:.1}%)\n  {}{}…\n",
            hit["chunkIndex"],
            location::of(hit).map(|place| format!("{place}: ")).unwrap_or_default(),
            String::from_iter(excerpt).replace('\n', " ")
        )
    };
    format!("# Corpus matches for \"{query}\"\n\n{}", hits.iter().map(entry).collect::<String>())
}

pub async fn list(service: &Service, as_text: bool) -> Result<()> {
    let daemon = service.local("`rh list`")?;
    let mut all = DocumentPage::default();
    loop {
        let query = DocumentQuery { cursor: all.next_cursor.take(), limit: Some(PAGE) };
        let page: DocumentPage = daemon.get(&with_query("/library/documents", &query)).await?;
        all.documents.extend(page.documents);
        all = DocumentPage { documents: all.documents, ..page };
        if all.next_cursor.is_none() {
            break;
        }
    }
    if !as_text {
        return print_json(
            &json!({ "documents": all.documents, "total": all.total, "watchedFolders": all.watched_folders }),
        );
    }
    let rows = all.documents.into_iter().map(|document| {
        [document.document_id, document.chunk_count.to_string(), document.path.unwrap_or(document.source)]
    });
    let mut text = match all.total {
        0 => "The library is empty. `rh ingest PATH` adds to it.\n".into(),
        _ => table([["ID", "CHUNKS", "SOURCE"].map(String::from)].into_iter().chain(rows)),
    };
    text.extend(all.watched_folders.iter().map(|folder| format!("Watching {folder}\n")));
    print(&printable(text.trim_end()))
}

pub async fn forget(service: &Service, what: String) -> Result<()> {
    // A file may be gone by now, so a path is also known by its shape.
    let is_path = !super::service::is_url(&what) && (Path::new(&what).exists() || what.contains('/'));
    let forget = Forget { what: if is_path { full_path(what)? } else { what } };
    print_json(&service.local("`rh forget`")?.post("/library/forget", &forget).await?)
}
