//! Finds what kind of file this is, and has it read into markdown.

use std::path::{Path, PathBuf};

use infer::MatcherType;
use rabbithole_extract::{Document, Format, Job, Output, ReadJob, decode};
use rabbithole_wire::library::{Artifact, Category, Metadata};
use tokio::{fs, io::AsyncReadExt};

use super::{image, media, queue::Reporter, run::scratch_folder, transcript};
use crate::{
    Error, Result,
    engine::Engine,
    store::Body,
    text::{Landmark, Place},
};

const SNIFFED_BYTES: u64 = 8192;
/// More than the canvas allows, since no one is watching a spinner.
const OCR_SECONDS: u64 = 600;

pub struct Input {
    pub path: PathBuf,
    pub name: String,
    pub media_type: Option<String>,
    pub charset: Option<String>,
    pub url: Option<String>,
}

pub struct Reading {
    pub category: Category,
    pub title: Option<String>,
    pub body: Body,
    pub landmarks: Vec<Landmark>,
    pub metadata: Metadata,
    /// What was left out or guessed.
    pub notes: Vec<String>,
}

enum Kind {
    Document,
    Image,
    Recording,
    Subtitles,
}

impl Input {
    pub fn file(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { path: path.to_owned(), name, media_type: None, charset: None, url: None }
    }
}

impl Reading {
    pub fn new(category: Category, markdown: String) -> Self {
        let body = Body { markdown, ..Body::default() };
        Self {
            category,
            title: None,
            body,
            landmarks: Vec::new(),
            metadata: Metadata::new(),
            notes: Vec::new(),
        }
    }

    pub fn describe(&mut self, key: &str, value: impl Into<serde_json::Value>) {
        let value = value.into();
        if !value.is_null() {
            self.metadata.insert(key.to_owned(), value);
        }
    }

    /// Adds a labelled page or segment to the markdown.
    pub fn append(&mut self, place: Place, label: &str, text: &str) {
        let Body { markdown, artifacts, .. } = &mut self.body;
        if !markdown.is_empty() {
            markdown.push_str("\n\n");
        }
        self.landmarks.push(Landmark { label: markdown.len()..markdown.len() + label.len(), place });
        markdown.extend([label, text]);
        let key = match place {
            Place::Page(number) => format!("page-{number}"),
            Place::Seconds(_) => format!("segment-{}", artifacts.len() + 1),
        };
        let label = label.trim().trim_matches(['[', ']']).to_owned();
        artifacts.push(Artifact { key, media_type: "text/plain".into(), label });
    }
}

pub async fn read(engine: &Engine, input: &Input, reporter: &Reporter<'_>) -> Result<Reading> {
    let head = read_head(&input.path).await.map_err(|error| Error::unreadable(&input.path, &error))?;
    let (kind, media_type) = classify(input, &head);
    let mut reading = match kind {
        Kind::Document => read_document(engine, input).await?,
        Kind::Image => image::read(input, &engine.settings()).await?,
        Kind::Recording => media::read(engine, input, reporter).await?,
        Kind::Subtitles => transcript::read_subtitles(input).await?,
    };
    let particulars = std::mem::take(&mut reading.metadata);
    reading.describe("mediaType", media_type);
    reading.describe("fileName", input.url.is_none().then_some(input.name.as_str()));
    reading.describe("sourceUrl", input.url.as_deref());
    reading.describe("title", reading.title.clone());
    if !matches!(kind, Kind::Recording) {
        reading.describe("wordCount", reading.body.text().split_whitespace().count());
    }
    reading.metadata.extend(particulars);
    Ok(reading)
}

async fn read_head(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut head = Vec::new();
    fs::File::open(path).await?.take(SNIFFED_BYTES).read_to_end(&mut head).await?;
    Ok(head)
}

/// The contents decide, then the declared type, then the name.
fn classify(input: &Input, head: &[u8]) -> (Kind, String) {
    let text = decode(head, input.charset.as_deref());
    // Some signatures are so short that prose can begin with them: "BM", "ID3".
    let is_binary = head.contains(&0) && !head.starts_with(b"\xff\xfe");
    let signature = infer::get(head).filter(|found| match found.matcher_type() {
        MatcherType::Text => false,
        _ => is_binary || found.extension() == "pdf",
    });
    let named = mime_guess::from_path(&input.name).first_raw();
    let claimed =
        input.media_type.as_deref().filter(|claimed| *claimed != "application/octet-stream").or(named);
    let is_recording =
        |media_type: &str| media_type.starts_with("audio/") || media_type.starts_with("video/");
    let (kind, media_type) = match (signature.map(|found| found.mime_type()), claimed) {
        (Some(image), _) if image.starts_with("image/") => (Kind::Image, image),
        (Some(recording), _) if is_recording(recording) => (Kind::Recording, recording),
        (None, Some(recording)) if is_binary && is_recording(recording) => (Kind::Recording, recording),
        (Some("application/zip" | "application/x-ole-storage"), Some(office)) => (Kind::Document, office),
        (Some(found), _) => (Kind::Document, found),
        (None, _) if transcript::looks_like_subtitles(&text) => {
            (Kind::Subtitles, claimed.unwrap_or("text/vtt"))
        }
        // TypeScript shares its extension with a video format.
        (None, _) => {
            (Kind::Document, claimed.filter(|claimed| !is_recording(claimed)).unwrap_or("text/plain"))
        }
    };
    (kind, media_type.to_owned())
}

async fn read_document(engine: &Engine, input: &Input) -> Result<Reading> {
    let assets = scratch_folder(engine)?;
    let job = ReadJob {
        name: input.name.clone(),
        media_type: input.media_type.clone(),
        charset: input.charset.clone(),
        source_url: input.url.clone(),
        ocr_seconds: OCR_SECONDS,
        ocr_language: engine.settings().ocr_language.clone(),
        ..ReadJob::new(&input.path, assets.path())
    };
    let Output::Read(Document { format, title, markdown, base_url, notes, pages, .. }) =
        engine.pipeline.extract(Job::Read(job)).await?
    else {
        return Err(Error::internal("the parser did another job than reading"));
    };
    let category =
        if matches!(format, Format::Text | Format::Code) { Category::Text } else { Category::Document };
    let mut reading = Reading { title, notes, ..Reading::new(category, String::new()) };
    reading.body.base_url = base_url;
    for page in &pages {
        let text = markdown.get(page.range.clone()).unwrap_or_default();
        reading.append(Place::Page(page.number), &format!("[Page {}]\n\n", page.number), text.trim());
    }
    if pages.is_empty() {
        reading.body.markdown = markdown;
    } else {
        reading.describe("pageCount", pages.len());
    }
    if category == Category::Text {
        let plain_text = fs::read_to_string(&input.path).await.ok();
        reading.body.plain_text = plain_text.filter(|text| !text.contains('\0'));
        reading.describe("lineCount", reading.body.text().lines().count());
    }
    Ok(reading)
}
