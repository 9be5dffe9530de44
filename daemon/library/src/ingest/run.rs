//! One attempt at a job.

use std::{fs, path::Path, sync::Arc};

use rabbithole_wire::library::{Source, Stage};
use tempfile::TempDir;
use tokio::task::spawn_blocking;

use super::{
    admit::{digest_of, origin_of, url_origin},
    disks::Disk,
    folder,
    queue::Reporter,
    read::{Input, Reading, read},
};
use crate::{
    Error, Reach, Result,
    engine::Engine,
    store::{Identity, JobRow, NewDocument},
    text,
};

const OVERTAKEN: &str =
    "This source was ingested again or forgotten meanwhile, so this older text was not kept.";

pub async fn run(engine: &Arc<Engine>, job: &JobRow, reporter: &Reporter<'_>) -> Result<()> {
    let request = &job.request;
    let scratch = scratch_folder(engine)?;
    let declared =
        request.media_type.as_deref().map(essence).filter(|media_type| !is_only_a_hint(media_type));
    let mut digest = job.arrival.digest.clone();
    let (input, source) = match &request.source {
        Source::Path { path, watch } if tokio::fs::metadata(path).await.is_ok_and(|path| path.is_dir()) => {
            return folder::ingest(engine, path, *watch, job, reporter).await;
        }
        Source::Path { path, .. } => {
            let input = Input { media_type: declared, ..Input::file(path) };
            let name = input.name.clone();
            (input, name)
        }
        Source::Upload { name, .. } => {
            let spooled = &engine.store.upload(job, scratch.path()).await?;
            if digest.is_none() {
                digest = Some(digest_of(spooled).await?);
            }
            let input = Input { name: name.clone(), media_type: declared, ..Input::file(spooled) };
            let unnamed =
                || format!("file:{}", request.media_type.as_deref().unwrap_or("application/octet-stream"));
            (input, if name.is_empty() { unnamed() } else { name.clone() })
        }
        Source::Url { url } => {
            reporter.stage(Stage::Downloading, None).await?;
            let reach = job.reach.clone().unwrap_or(Reach::Anywhere);
            let mut input = download(engine, url, &scratch.path().join("download"), reach).await?;
            input.media_type = declared.or(input.media_type);
            (input, url_origin(url)?)
        }
    };
    reporter.stage(Stage::Reading, None).await?;
    let local = job.arrival.origin.clone().filter(|origin| origin.starts_with('/'));
    let identity = Identity {
        id: request.job_id.clone(),
        origin: origin_of(&request.source, &digest.unwrap_or_default())?,
        source,
        job_id: Some(request.job_id.clone()),
        disk: spawn_blocking(|| Some(Disk::holding(Path::new(&local?))?.to_text())).await?,
        ticket: job.arrival.ticket,
        ..Identity::default()
    };
    if !store_file(engine, &input, identity, Some(job), reporter).await? {
        reporter.note(|report| report.notices.push(OVERTAKEN.into()));
    }
    Ok(())
}

/// Reads a file and puts it in the library, in place of what came from the same origin.
/// False when a later ingest, or a forgetting, got there first.
pub async fn store_file(
    engine: &Engine,
    input: &Input,
    identity: Identity,
    claim: Option<&JobRow>,
    reporter: &Reporter<'_>,
) -> Result<bool> {
    let Reading { category, title, body, landmarks, metadata, notes } = read(engine, input, reporter).await?;
    let name = text::name_without_ending(&input.name).to_owned();
    let document = crate::system::in_background(move || {
        let chunks = text::chunk(&body.markdown, &landmarks, title.as_deref(), &name);
        NewDocument { identity, title, category, metadata, body, chunks }
    })
    .await?;
    if document.chunks.is_empty() {
        let advice =
            if notes.is_empty() { "Check that it is the right file.".into() } else { notes.join(" ") };
        return Err(Error::invalid(format!("“{}” has no text to recall. {advice}", input.name)));
    }
    let is_stored = engine.store.put_document(&document, claim).await?;
    engine.signals.chunks_changed.notify_one();
    reporter.note(|report| {
        report.notices.extend(notes);
        report.category = Some(category);
        report.text_length = Some(document.body.text().encode_utf16().count() as u64);
        report.artifacts_count = Some(document.body.artifacts.len() as u64);
        report.origin = Some(document.identity.origin);
    });
    Ok(is_stored)
}

pub fn scratch_folder(engine: &Engine) -> Result<TempDir> {
    let parent = engine.layout.scratch();
    fs::create_dir_all(&parent).and_then(|()| TempDir::new_in(parent)).map_err(Error::storage)
}

async fn download(engine: &Engine, url: &str, to: &Path, reach: Reach) -> Result<Input> {
    let download = engine.pipeline.download(url, to, reach).await?;
    let final_url = url_origin(&download.final_url)?;
    Ok(Input {
        path: to.to_owned(),
        name: rabbithole_outside::fetch::file_name(&final_url),
        media_type: download.media_type.as_deref().map(essence),
        charset: download.charset,
        url: Some(final_url),
    })
}

fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or_default().trim().to_lowercase()
}

/// Clients send these two for whatever they do not recognise.
fn is_only_a_hint(media_type: &str) -> bool {
    matches!(media_type, "" | "application/octet-stream" | "text/html")
}
