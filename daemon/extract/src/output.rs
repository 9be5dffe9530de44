//! What a job gives back.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The variant is that of the job.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Output {
    Read(Document),
    Render(Rendering),
    Crop(Crop),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Document {
    pub format: Format,
    /// The title that the document gives itself, as one line of plain text.
    pub title: Option<String>,
    /// Empty only for a PDF that was just inspected or has no text.
    pub markdown: String,
    /// What relative links resolve against: a page's `<base>`, else the source URL.
    pub base_url: Option<String>,
    /// The images that `markdown` refers to as `asset:NAME`.
    pub assets: Vec<Asset>,
    /// What was left out or guessed, in sentences for the person.
    pub notes: Vec<String>,
    /// Every page of a PDF; empty for other formats.
    pub pages: Vec<Page>,
}

impl Document {
    pub(crate) fn new(format: Format, title: Option<String>, markdown: String) -> Self {
        Self { format, title, markdown, base_url: None, assets: vec![], notes: vec![], pages: vec![] }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Markdown,
    Text,
    Code,
    Html,
    Csv,
    /// DOCX, DOC, ODT or RTF.
    Word,
    /// PPTX, PPT or ODP.
    Slides,
    /// XLSX, XLS or ODS.
    Spreadsheet,
    Epub,
    Image,
    Pdf,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Asset {
    pub name: String,
    pub path: PathBuf,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Page {
    pub number: u32,
    /// In points, as shown: cropped and rotated.
    pub width: f64,
    pub height: f64,
    /// The page's bytes in the document's markdown.
    pub range: Range<usize>,
    pub text: PageText,
}

/// Where a page's text came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PageText {
    /// The PDF was only inspected.
    Unread,
    Embedded,
    Ocr,
    /// The page is blank, or a picture that OCR did not read.
    Missing,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rendering {
    pub title: Option<String>,
    /// Of the whole PDF.
    pub page_count: u32,
    pub pages: Vec<RenderedPage>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RenderedPage {
    pub number: u32,
    pub image: Picture,
    /// Markdown, when the job asked for text.
    pub text: Option<String>,
    pub figures: Vec<Picture>,
}

/// A PNG in the job's output folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Picture {
    pub name: String,
    pub path: PathBuf,
    pub width: u32,
    pub height: u32,
}

/// The texts are plain, and empty for a region given in fractions.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Crop {
    pub image: Picture,
    /// What lies inside the quads, without the margin.
    pub text: String,
    /// The passage that holds the region: what comes before it, `text`, and what follows.
    pub context: String,
}
