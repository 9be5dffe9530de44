//! The one pipeline that turns whatever a person brings into the markdown of a card.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rabbithole_extract::{Format, ReadJob, SentImage, child};
use rabbithole_home::Home;
use rabbithole_library::{upload_origin, url_origin};
use rabbithole_outside::Reach;
use rabbithole_wire::{Pdf, PdfText, limits};
use serde_json::Value;

use super::{fetch, listing, pdfs, scratch, stamp};
use crate::{
    cards::assets,
    error::{Error, Result},
    input,
    store::{AssetRow, DocumentRow},
    text,
};

pub enum Source {
    Markdown(String),
    File(PathBuf),
    Url(String, Reach),
    /// A copy in a scratch folder, and the name that the person knows it by.
    Upload {
        path: PathBuf,
        name: String,
        images: Vec<SentImage>,
    },
    /// A file of a folder, with its path there.
    InFolder(PathBuf, String),
    AlreadyRead(Box<Document>),
}

impl Source {
    /// The first of these that a sender gave.
    pub fn first_of(content: Option<String>, file_path: Option<String>, url: Option<String>) -> Option<Self> {
        (input::given(content).map(Self::Markdown))
            .or(input::given(file_path).map(|path| Self::File(path.into())))
            .or(input::given(url).map(|url| Self::Url(url, Reach::Anywhere)))
    }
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
    /// For a PDF, a text from elsewhere that is better than what its pages give.
    pub better_text: Option<String>,
    pub kept_for_export: Option<Value>,
    pub row: DocumentRow,
}

impl listing::Listing {
    pub fn into_document(self) -> Result<Document> {
        let name = self.root.file_name().map(|name| name.to_string_lossy().into_owned());
        let source_key = Some(self.root.to_string_lossy().into_owned());
        let row = DocumentRow { name: name.clone(), source_key, is_folder: true, ..DocumentRow::default() };
        Ok(Document {
            title: name,
            row,
            notices: self.gaps.clone(),
            ..Document::from_markdown(self.markdown())?
        })
    }
}

impl Document {
    pub fn from_markdown(markdown: String) -> Result<Self> {
        input::content_size(markdown.len())?;
        Ok(Self { base_url: input::declared_base_url(&markdown), markdown, ..Self::default() })
    }
}

pub async fn read(home: &Home, source: Source) -> Result<Document> {
    match source {
        Source::AlreadyRead(document) => Ok(*document),
        Source::Markdown(markdown) => Document::from_markdown(markdown),
        Source::File(path) if path.is_dir() => {
            let state_folder = home.dir().to_owned();
            tokio::task::spawn_blocking(move || listing::list(&path, &state_folder)?.into_document()).await?
        }
        Source::InFolder(path, name) => {
            let file = stamp::observe(&path);
            let (own_path, own_name) = (path.clone(), name.clone());
            let document = match tokio::task::spawn_blocking(move || {
                listing::as_written(&own_path, &own_name)
            })
            .await??
            {
                Some(markdown) => Document { markdown, ..Document::default() },
                None => parse(home, &path, |job| job).await?,
            };
            let row = DocumentRow { name: Some(name.clone()), file, ..document.row };
            Ok(Document { title: Some(name), row, ..document })
        }
        Source::File(path) => {
            let file = stamp::observe(&path);
            let name = path.file_name().map(|name| name.to_string_lossy().into_owned());
            let mut document = parse(home, &path, |job| ReadJob { collect_images: true, ..job }).await?;
            let source_key = file.as_ref().map(|file| file.path.clone());
            document.row = DocumentRow { name, source_key, file, ..document.row };
            Ok(document)
        }
        Source::Upload { path, name, images } => {
            let shown = text::abbreviate(&name, limits::TITLE_CHARS);
            let mut document =
                parse(home, &path, |job| ReadJob { name, sent_images: Some(images), ..job }).await?;
            let source_key = document.row.digest.as_ref().map(|digest| upload_origin(digest, &shown));
            document.row = DocumentRow { name: input::given(Some(shown)), source_key, ..document.row };
            Ok(document)
        }
        Source::Url(url, reach) => {
            let scratch = scratch::folder(home)?;
            let path = scratch.path().join("download");
            let download = fetch::download(&url, &path, reach).await?;
            let describe = |job| ReadJob {
                name: rabbithole_outside::fetch::file_name(&download.final_url),
                media_type: download.media_type,
                charset: download.charset,
                source_url: Some(download.final_url),
                ..job
            };
            let mut document = parse(home, &path, describe).await?;
            let address = url_origin(&url).ok();
            document.row = DocumentRow { name: address.clone(), source_key: address, ..document.row };
            Ok(document)
        }
    }
}

/// `describe` adds what is known of the file.
async fn parse(home: &Home, path: &Path, describe: impl FnOnce(ReadJob) -> ReadJob) -> Result<Document> {
    let scratch = scratch::folder(home)?;
    let job = describe(ReadJob { inspect_only: true, ..ReadJob::new(path, scratch.path()) });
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
        document.row.digest = Some(pdfs::files::sha256_of(&asset).into());
        document.assets.push(AssetRow { name: asset, file });
    } else {
        document.row.digest = stamp::digest(&job.input);
    }
    Ok(Document { markdown: extracted.markdown, notices: extracted.notes, ..document })
}
