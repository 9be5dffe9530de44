//! `ingest_pdf`: page images, embedded figures and text, staged for a hole that the agent will write.

use std::{fs, path::Path};

use rabbithole_extract::{Picture, RenderJob, RenderSize, child};
use rabbithole_wire::{IngestPdf, PdfImage, PdfIngested, PdfPageText};

use super::cache::Cache;
use crate::{
    cards::{asset_names, assets, find},
    changes::Database,
    documents::scratch,
    error::{Error, Result},
    input,
    settings::LiveSettings,
    store::{AssetRow, Durability},
    text,
};

const PAGES_AT_ONCE: u32 = 40;
/// Short enough that the call returns before a host gives up on it.
const OCR_SECONDS: u64 = 20;

pub async fn ingest(
    db: &Database,
    cache: &Cache,
    settings: &LiveSettings,
    ingest: IngestPdf,
) -> Result<PdfIngested> {
    let ingest_id = input::id_or_new(ingest.id)?;
    let hole_id = input::given(ingest.hole_id);
    if let Some(hole_id) = &hole_id {
        find::hole(&mut db.read().await?, hole_id).await?;
    }
    let (first, asked_last) = page_range(input::given(ingest.pages))?;
    let last = asked_last.unwrap_or(u32::MAX).min(first.saturating_add(PAGES_AT_ONCE - 1));
    let scratch = scratch::folder(&cache.home)?;
    let path = Path::new(&ingest.file_path);
    let include_text = ingest.include_text != Some(false);
    let rendering = child::render(RenderJob {
        input: path.into(),
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        output_dir: scratch.path().into(),
        pages: (first..=last).collect(),
        size: RenderSize::Scale(2.0),
        text: include_text,
        figures: true,
        ocr_seconds: OCR_SECONDS,
        ocr_language: settings.get().for_library().ocr_language,
    })
    .await?;
    let folder = staging(cache, &ingest_id);
    cache.fill(scratch, &folder)?;

    let mut result = PdfIngested {
        title: rendering.title.map(|title| text::abbreviate(&title, input::OWN_TITLE_CHARS)),
        page_count: rendering.page_count,
        notes: rendering.notes,
        text: include_text.then(Vec::new),
        ..PdfIngested::default()
    };
    if asked_last.is_none() {
        // The agent named no pages, so it need not hear that some were past the end.
        result.notes.retain(|note| !note.starts_with("The PDF ends at page"));
    }
    if last < asked_last.unwrap_or(u32::MAX).min(result.page_count) {
        result.notes.push(format!(
            "A call reads {PAGES_AT_ONCE} pages at most. Call again with `pages` from {}.",
            last + 1
        ));
    }
    for page in rendering.pages {
        let image = |Picture { name, width, height, .. }| PdfImage {
            page: page.number,
            image_path: folder.join(&name).display().to_string(),
            name,
            width,
            height,
        };
        result.processed_pages.push(page.number);
        result.assets.pages.push(image(page.image));
        result.assets.embedded_images.extend(page.figures.into_iter().map(image));
        if let Some((all, text)) = result.text.as_mut().zip(page.text) {
            all.push(PdfPageText { page: page.number, text });
        }
    }
    match hole_id {
        None => result.ingest_id = Some(ingest_id),
        Some(hole_id) => {
            let mut stored = staged(cache, Some(ingest_id)).await?;
            let mut write = db.write(Durability::Synced).await?;
            let renamed = asset_names::make_room(&mut write, &hole_id, &mut stored).await?;
            for image in result.assets.pages.iter_mut().chain(&mut result.assets.embedded_images) {
                image.name = renamed.name(&image.name).to_owned();
            }
            assets::attach(&mut write, &cache.home, &hole_id, stored).await?;
            write.commit().await?;
            result.hole_id = Some(hole_id);
        }
    }
    Ok(result)
}

fn staging(cache: &Cache, ingest_id: &str) -> std::path::PathBuf {
    cache.folder(&format!("ingest {ingest_id}"))
}

/// The first page, and the last if one was named.
fn page_range(pages: Option<String>) -> Result<(u32, Option<u32>)> {
    let Some(pages) = pages else { return Ok((1, None)) };
    let (first, last) = pages.split_once(['-', '–']).unwrap_or((&pages, &pages));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok((first, Some(last))),
        _ => Err(Error::invalid(
            "`pages` must be one page or a rising range, counted from 1: \"3\" or \"1-20\".",
        )),
    }
}

/// Stores what was staged under an `ingest_id`, ready to attach to a hole.
pub async fn staged(cache: &Cache, ingest_id: Option<String>) -> Result<Vec<AssetRow>> {
    let Some(ingest_id) = input::given(ingest_id) else { return Ok(Vec::new()) };
    let (folder, files) = (staging(cache, &ingest_id), cache.home.files());
    tokio::task::spawn_blocking(move || {
        let expired =
            |_| Error::not_found("That `ingest_id` is unknown or has expired. Call ingest_pdf again.");
        let store = |entry: fs::DirEntry| {
            assets::store_file(&files, &entry.file_name().to_string_lossy(), &entry.path())
        };
        fs::read_dir(folder).map_err(expired)?.flatten().map(store).collect()
    })
    .await?
}
