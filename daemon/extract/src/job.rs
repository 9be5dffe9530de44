//! What the caller asks for. Pages count from 1.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::SentImage;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
pub enum Job {
    Read(ReadJob),
    Render(RenderJob),
    Crop(CropJob),
}

impl Job {
    /// The file's name as the person knows it.
    pub fn name(&self) -> &str {
        match self {
            Self::Read(job) => &job.name,
            Self::Render(job) => &job.name,
            Self::Crop(job) => &job.name,
        }
    }
}

/// Turns a file of any supported format into markdown.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReadJob {
    pub input: PathBuf,
    /// The file's name as the person knows it. Errors quote it, and its extension hints at the format.
    pub name: String,
    /// Where assets are written. Created when needed.
    pub output_dir: PathBuf,
    /// From a `Content-Type` header, without parameters.
    pub media_type: Option<String>,
    /// From a `Content-Type` header.
    pub charset: Option<String>,
    /// Where the file was downloaded from, after redirects.
    pub source_url: Option<String>,
    /// Whether images in the folder of `input` may be read.
    pub collect_images: bool,
    /// For an upload, the images that came with it. A note names those that it lacks.
    pub sent_images: Option<Vec<SentImage>>,
    /// Checks and measures a PDF but leaves its markdown empty. Other formats are read in full.
    pub inspect_only: bool,
    /// The time that OCR may take in all; 0 turns it off. A note names the pages left unread.
    pub ocr_seconds: u64,
    /// As tesseract names them: `eng`, `deu+fra`. Without it, those that are installed.
    pub ocr_language: Option<String>,
}

impl ReadJob {
    /// Reads `input` in full under its own name, without the images beside it.
    pub fn new(input: impl Into<PathBuf>, output_dir: impl Into<PathBuf>) -> Self {
        let input = input.into();
        Self {
            name: input.file_name().unwrap_or(input.as_os_str()).to_string_lossy().into_owned(),
            input,
            output_dir: output_dir.into(),
            media_type: None,
            charset: None,
            source_url: None,
            collect_images: false,
            sent_images: None,
            inspect_only: false,
            ocr_seconds: 60,
            ocr_language: None,
        }
    }
}

/// Draws pages of a PDF as `page-001.png` and so on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RenderJob {
    pub input: PathBuf,
    pub name: String,
    pub output_dir: PathBuf,
    /// Pages past the end are left out with a note; it is an error when none remains.
    pub pages: Vec<u32>,
    pub size: RenderSize,
    /// Also returns each page's text.
    pub text: bool,
    /// Also saves each page's embedded pictures as `embed-p001-01.png` and so on.
    pub figures: bool,
    /// As in [`ReadJob`]. Used only with `text`.
    pub ocr_seconds: u64,
    pub ocr_language: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RenderSize {
    /// Pixels for each point: 2 makes a Letter page 1224 by 1584.
    Scale(f64),
    /// Pixels along the longer side.
    LongEdge(u32),
}

/// Draws part of one page of a PDF.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CropJob {
    pub input: PathBuf,
    pub name: String,
    pub output_dir: PathBuf,
    /// The name of the PNG to write in `output_dir`.
    pub image_name: String,
    pub page: u32,
    pub region: Region,
}

/// Four corners in PDF user space: points, with y upward.
pub type Quad = [[f64; 2]; 4];

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Region {
    /// The box around `quads`, grown by `margin` points.
    Quads { quads: Vec<Quad>, margin: f64 },
    /// Fractions of the page as it is shown, from its top left corner.
    Fractions { x: f64, y: f64, width: f64, height: f64 },
}
