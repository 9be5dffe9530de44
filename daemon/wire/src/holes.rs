//! Holes: making, listing, reading and searching them.

use std::collections::BTreeMap;

use macro_rules_attribute::apply;

use crate::{Agent, Node, SourceFile};

#[apply(record)]
pub struct Hole {
    pub hole_id: String,
    pub title: String,
    pub root_id: String,
    pub created_at: String,
    pub updated_at: String,
    pub node_count: usize,
    /// Asks that no agent has taken yet.
    pub saved_asks: usize,
    /// Set while the hole is in the trash.
    pub deleted_at: Option<String>,
    pub file: Option<SourceFile>,
}

impl Hole {
    /// What a person says to an agent to bring it to this hole.
    pub fn resume_prompt(&self) -> String {
        format!("Resume my Rabbithole with hole_id {} and answer my questions.", self.hole_id)
    }
}

/// A file on the daemon's machine to copy into a hole.
#[apply(record)]
pub struct AssetFile {
    pub name: String,
    pub file_path: String,
}

#[apply(record)]
pub struct NewHole {
    /// Becomes the `hole_id`. Sending it again returns the same hole.
    pub id: Option<String>,
    pub title: Option<String>,
    pub content: Option<String>,
    pub file_path: Option<String>,
    /// A page or file to download. `content` outranks `file_path`, which outranks this.
    pub url: Option<String>,
    /// Attaches what `ingest_pdf` staged.
    pub ingest_id: Option<String>,
    pub base_url: Option<String>,
    pub assets: Option<Vec<AssetFile>>,
    /// The agent that brought the document.
    pub agent: Option<Agent>,
}

#[apply(record)]
pub struct HolePatch {
    pub title: Option<String>,
    /// Stops or resumes following the file that the hole was opened from.
    pub following: Option<bool>,
}

#[apply(record)]
pub struct HoleQuery {
    /// Words that the title must hold, whatever their case and accents.
    pub query: Option<String>,
    /// An id, an id prefix or a title.
    pub name: Option<String>,
    pub limit: Option<usize>,
    pub cursor: Option<String>,
    pub trash: Option<bool>,
}

/// Newest first.
#[apply(record)]
pub struct HolePage {
    pub holes: Vec<Hole>,
    pub next_cursor: Option<String>,
}

impl HolePage {
    /// The cursor that continues a list after `hole`.
    pub fn cursor_after(hole: &Hole) -> String {
        format!("{}~{}", hole.updated_at, hole.hole_id)
    }
}

/// A deleted card, with the cards that were deleted along with it.
#[apply(record)]
pub struct TrashedBranch {
    pub hole_id: String,
    pub hole_title: String,
    pub node_id: String,
    pub title: String,
    pub cards: usize,
}

/// What is in the trash besides whole holes, which `HoleQuery` lists.
#[apply(record)]
pub struct Trash {
    pub branches: Vec<TrashedBranch>,
}

#[apply(record)]
pub struct Erased {
    /// The ids of the holes that are gone.
    pub erased: Vec<String>,
    /// Set when traces of the text are still on the disk.
    pub warnings: Option<Vec<String>>,
}

/// Asset names and the signed URLs that serve them.
pub type AssetUrls = BTreeMap<String, String>;

/// A hole without its bodies, as it stood after change `seq`.
#[apply(record)]
pub struct Outline {
    pub hole: Hole,
    pub seq: i64,
    /// Oldest first, so a parent comes before its children.
    pub nodes: Vec<Node>,
    pub assets: BTreeMap<String, String>,
    /// Whatever a tab last stored.
    pub view: Option<serde_json::Value>,
    pub resume_prompt: String,
}

#[apply(record)]
pub struct SearchQuery {
    pub query: String,
    pub hole_id: Option<String>,
    pub limit: Option<usize>,
    /// For a question rather than keywords: a card need not have every word, and more of it comes back.
    pub broad: Option<bool>,
    /// Looks only in titles and in what was asked.
    pub titles: Option<bool>,
}

/// A matching card, with the first match as it is written there and the words around it.
#[apply(record)]
pub struct SearchHit {
    pub hole_id: String,
    pub hole_title: String,
    pub node_id: String,
    pub title: String,
    pub before: String,
    pub matched: String,
    pub after: String,
    /// The markdown line of the match, from 0. Absent when only the title or question matches.
    pub line: Option<usize>,
}

/// Best first.
#[apply(record)]
pub struct SearchHits {
    pub hits: Vec<SearchHit>,
    /// For a `broad` search.
    pub passages: Option<Vec<CardPassage>>,
}

/// A stretch of a card, which an answer can cite by its `ref`.
#[apply(record)]
pub struct CardPassage {
    #[serde(rename = "ref")]
    pub reference: String,
    /// Set where passages may come from several holes.
    pub hole_id: Option<String>,
    pub node_id: String,
    pub title: String,
    /// Markdown.
    pub text: String,
    pub page: Option<u32>,
    pub heading: Option<String>,
    /// Where it starts in a file of code, as `path:line`.
    pub location: Option<String>,
}

/// A piece of a document in the library.
#[apply(record)]
pub struct Passage {
    /// Opens the document as a hole, at this place.
    pub passage_id: String,
    /// The URL, or the file's name.
    pub source: String,
    pub title: Option<String>,
    pub heading: Option<String>,
    pub page: Option<u32>,
    /// In a recording, as `HH:MM:SS`.
    pub time: Option<String>,
    /// Markdown.
    pub content: String,
}

/// Best first.
#[apply(record)]
pub struct Passages {
    pub passages: Vec<Passage>,
    /// Why the search was narrower than usual.
    pub notice: Option<String>,
}

#[apply(record)]
pub struct OpenPassage {
    /// The search that found it. The hole opens at these words, and not at the passage's start.
    pub query: Option<String>,
}
