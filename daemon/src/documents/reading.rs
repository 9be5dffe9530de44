//! The one pipeline that turns whatever a person brings into the markdown of a card.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rabbithole_extract::{Format, ReadJob, SentImage, child};
use rabbithole_home::Home;
use rabbithole_wire::{Pdf, PdfText};
use serde_json::Value;

use super::{fetch, pdfs, scratch};
use crate::{
    cards::assets,
    error::{Error, Result},
    input,
    store::AssetRow,
    text,
};

pub enum Source {
    File(PathBuf),
    Url(String),
    /// A copy in a scratch folder, and the name that the person knows it by.
    Upload {
        path: PathBuf,
        name: String,
        images: Vec<SentImage>,
    },
}

#[derive(Default)]
pub struct Document {
    pub title: Option<String>,
    pub markdown: String,
    pub base_url: Option<String>,
    pub assets: Vec<AssetRow>,
    pub notices: Vec<String>,
    /// Its text is extracted later, so that its pages show at once.
    pub pdf: Option<Pdf>,
    pub kept_for_export: Option<Value>,
}

impl Document {
    pub fn from_markdown(markdown: String) -> Result<Self> {
        input::content_size(markdown.len())?;
        Ok(Self { base_url: input::declared_base_url(&markdown), markdown, ..Self::default() })
    }
}

pub async fn read(home: &Home, source: Source) -> Result<Document> {
    let scratch = scratch::folder(home)?;
    let job = |path: &Path| ReadJob { inspect_only: true, ..ReadJob::new(path, scratch.path()) };
    let job = match source {
        Source::File(path) => ReadJob { collect_images: true, ..job(&path) },
        Source::Upload { path, name, images } => ReadJob { name, sent_images: Some(images), ..job(&path) },
        Source::Url(url) => {
            let path = scratch.path().join("download");
            let download = fetch::download(&url, &path).await?;
            ReadJob {
                name: rabbithole_outside::fetch::file_name(&download.final_url),
                media_type: download.media_type,
                charset: download.charset,
                source_url: Some(download.final_url),
                ..job(&path)
            }
        }
    };
    let extracted = child::read(job.clone(), child::Pace::Awaited).await?;
    let files = home.files();
    tokio::task::spawn_blocking(move || keep(&files, &job, extracted)).await?
}

/// Stores the document's files, which are in a scratch folder so far.
fn keep(files: &Path, job: &ReadJob, extracted: rabbithole_extract::Document) -> Result<Document> {
    let stem = || Path::new(&job.name).file_stem().map(|stem| stem.to_string_lossy().into_owned());
    let mut document = Document {
        title: input::given(extracted.title.clone().or_else(stem))
            .map(|title| text::abbreviate(&title, input::OWN_TITLE_CHARS)),
        base_url: input::declared_base_url(&extracted.markdown).or(input::base_url(
            extracted.base_url.clone(),
        )
        .ok()
        .flatten()),
        ..Document::default()
    };
    for asset in &extracted.assets {
        document.assets.push(assets::store_file(files, &asset.name, &asset.path)?);
    }
    if extracted.format == Format::Pdf {
        let AssetRow { name: asset, file } = pdfs::files::store(files, &job.input)?;
        let bytes = fs::metadata(files.join(&file)).map_err(Error::storage)?.len();
        document.kept_for_export = Some(pdfs::files::describe_for_export(&asset, bytes, &extracted.pages));
        document.pdf = Some(Pdf {
            asset: asset.clone(),
            page_count: extracted.pages.len() as u32,
            text: PdfText::Extracting,
        });
        document.assets.push(AssetRow { name: asset, file });
    }
    Ok(Document { markdown: extracted.markdown, notices: extracted.notes, ..document })
}
