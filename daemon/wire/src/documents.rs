//! Documents on their way in and out: files, PDFs, imports and exports.

use std::collections::BTreeMap;

use macro_rules_attribute::apply;

use crate::{Agent, AssetFile, Hole, Node, Rect};

/// The query of a request whose body is a file.
#[apply(record)]
pub struct Upload {
    /// The file's name, which hints at its format.
    pub name: String,
    /// As in `NewHole`.
    pub id: Option<String>,
    pub title: Option<String>,
}

#[apply(record)]
pub struct HoleMade {
    #[serde(flatten)]
    pub hole: Hole,
    /// What was left out or guessed while reading the document.
    pub warnings: Option<Vec<String>>,
}

/// One more document for a hole. `content` outranks `file_path`, then come `url` and `passage_id`.
#[apply(record)]
pub struct NewDocument {
    /// Becomes the node's id. Sending it again returns the same node.
    pub id: Option<String>,
    pub title: Option<String>,
    pub content: Option<String>,
    pub file_path: Option<String>,
    pub url: Option<String>,
    /// Adds the library document that has this passage.
    pub passage_id: Option<String>,
    pub base_url: Option<String>,
    pub assets: Option<Vec<AssetFile>>,
    pub rect: Option<Rect>,
    /// The agent that brought the document.
    pub agent: Option<Agent>,
}

#[apply(record)]
pub struct DocumentAdded {
    pub hole_id: String,
    pub node_id: String,
    /// What was left out or guessed while reading the document.
    pub warnings: Option<Vec<String>>,
}

/// Where a document came from. All is absent for text that was pasted.
#[apply(record)]
pub struct DocumentSource {
    /// The address, or the file's name.
    pub name: Option<String>,
    /// Set for a local file that can be followed.
    pub file: Option<SourceFile>,
    /// It was opened from the library, or has been kept there.
    pub in_library: Option<bool>,
    /// Its text lists the paths of its files, which become cards as they are opened.
    pub folder: Option<bool>,
    pub paper: Option<Paper>,
}

/// What arXiv or OpenAlex says of a paper.
#[apply(record)]
pub struct Paper {
    pub authors: Vec<String>,
    pub year: Option<u16>,
}

/// A file of one of the hole's folders, by its `path` or its `node_id`.
#[apply(record)]
pub struct OpenFile {
    /// Within the folder. The end of a path will do, if only one has it.
    pub path: Option<String>,
    /// The folder to look in first.
    pub folder_id: Option<String>,
    pub node_id: Option<String>,
}

/// The local file that a document was read from.
#[apply(record)]
pub struct SourceFile {
    pub path: String,
    /// Each change to the file becomes a new version of its card.
    pub following: bool,
    /// Why the file could not be read when it last changed.
    pub problem: Option<String>,
}

#[apply(choice)]
#[derive(Default)]
pub enum PdfText {
    /// The body is empty for now.
    #[default]
    Extracting,
    Extracted,
    /// A scan that could not be read. The body says so.
    Missing,
    /// An agent has written a version.
    Transcribed,
}

/// A card that shows a PDF's pages. Its body is the text version.
#[apply(record)]
pub struct Pdf {
    pub asset: String,
    pub page_count: u32,
    pub text: PdfText,
}

#[apply(choice)]
#[derive(Default)]
pub enum PdfMarkKind {
    #[default]
    Text,
    /// A dragged box.
    Region,
}

#[apply(record)]
pub struct PdfFragment {
    /// From 1.
    pub page: u32,
    /// In PDF user space (points, y upward): top left, top right, bottom right, bottom left.
    pub quads: Vec<[[f64; 2]; 4]>,
}

#[apply(record)]
pub struct PdfAnchor {
    pub kind: PdfMarkKind,
    pub fragments: Vec<PdfFragment>,
}

#[apply(record)]
pub struct IngestPdf {
    /// Becomes the `ingest_id`.
    pub id: Option<String>,
    pub file_path: String,
    /// Attaches the images to this hole at once.
    pub hole_id: Option<String>,
    /// Such as `3` or `1-20`.
    pub pages: Option<String>,
    pub include_text: Option<bool>,
    pub budget: Option<usize>,
}

#[apply(record)]
pub struct PdfIngested {
    pub ingest_id: Option<String>,
    pub hole_id: Option<String>,
    #[serialize_always]
    pub title: Option<String>,
    pub page_count: u32,
    pub processed_pages: Vec<u32>,
    pub assets: PdfImages,
    pub notes: Vec<String>,
    pub text: Option<Vec<PdfPageText>>,
    pub truncated: Option<bool>,
}

#[apply(record)]
pub struct PdfImages {
    pub pages: Vec<PdfImage>,
    pub embedded_images: Vec<PdfImage>,
}

#[apply(record)]
pub struct PdfImage {
    pub page: u32,
    pub name: String,
    pub width: u32,
    pub height: u32,
    pub image_path: String,
}

#[apply(record)]
pub struct PdfPageText {
    pub page: u32,
    pub text: String,
}

/// A file, or a folder of them.
#[apply(record)]
pub struct ImportPath {
    pub path: String,
}

#[apply(record)]
pub struct ImportedHole {
    pub hole_id: String,
    pub title: String,
    /// It was here before, and nothing was added.
    pub existing: bool,
    /// How many of its cards came back from the trash.
    pub restored: Option<usize>,
}

#[apply(record)]
pub struct Imported {
    pub holes: Vec<ImportedHole>,
    /// Files that were skipped and assets that were missing.
    pub problems: Vec<String>,
}

#[apply(choice)]
#[derive(Default)]
pub enum ExportFormat {
    #[default]
    Rabbithole,
    Html,
    Markdown,
    /// A folder, sent as a zip.
    Obsidian,
    /// The quizzes, as text that Anki imports.
    Anki,
}

#[apply(record)]
pub struct ExportQuery {
    pub format: ExportFormat,
    /// Whether the person's notes go along. They do unless the format is `html`.
    pub notes: Option<bool>,
}

/// The data inside an HTML export.
#[apply(record)]
pub struct Snapshot {
    pub hole: Hole,
    pub nodes: Vec<Node>,
    pub bodies: BTreeMap<String, String>,
    /// Data URLs, by name.
    pub assets: BTreeMap<String, String>,
}
