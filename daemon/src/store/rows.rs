//! The rows that make up a hole.

use std::collections::BTreeMap;

use rabbithole_sqlite::from_word;
use rabbithole_wire::{
    AgentRef, AskState, Citation, Colour, NodeKind, NodeStatus, Origin, Paper, Pdf, QuizResult, Rect,
};
use sqlx::{FromRow, Row, sqlite::SqliteRow};

use super::columns::json_column;
use crate::stamps;

#[derive(Debug, Clone, Default, sqlx_macros::FromRow)]
pub struct HoleRow {
    pub id: String,
    pub title: String,
    pub root_id: String,
    pub seq: i64,
    pub created_at: String,
    pub updated_at: String,
    pub deleted_at: Option<String>,
}

/// A hole with its counts, and the file that it was opened from.
#[derive(sqlx_macros::FromRow)]
pub struct CountedHole {
    #[sqlx(flatten)]
    pub hole: HoleRow,
    pub node_count: u32,
    pub saved_asks: u32,
    pub path: Option<String>,
    pub following: Option<bool>,
    pub problem: Option<String>,
}

/// A node's row id. Unlike its `id`, it is unique across holes and never leaves the daemon.
pub type CardKey = i64;

#[derive(Debug, Clone, Default)]
pub struct CardRow {
    pub key: CardKey,
    pub hole_id: String,
    pub id: String,
    pub parent_key: Option<CardKey>,
    pub parent_id: Option<String>,
    pub kind: NodeKind,
    pub title: String,
    pub renamed: bool,
    pub origin: Option<Origin>,
    pub author: Option<AgentRef>,
    pub version: u32,
    pub version_count: u32,
    /// Raised by whichever query replaces the body, and never saved from here.
    pub revision: u32,
    pub length: usize,
    pub base_url: Option<String>,
    pub rect: Option<Rect>,
    pub collapsed: bool,
    pub unread: bool,
    pub docked: bool,
    pub colour: Option<Colour>,
    pub text_scale: Option<f32>,
    /// A folder's file that nobody has opened.
    pub shelved: bool,
    /// Inserting it then takes the parent off its shelf.
    pub is_under_shelved: bool,
    pub quiz_results: Option<BTreeMap<String, QuizResult>>,
    pub pdf: Option<Pdf>,
    pub notices: Option<Vec<String>>,
    pub created_at: String,
    /// These two are worked out from the texts, and never saved from here.
    pub citations: Option<Vec<Citation>>,
    pub linked_from: u32,
    pub trashed_with: Option<CardKey>,
    /// Read from the ask's row while it is unanswered, and never saved from here.
    pub ask: Option<UnansweredAsk>,
    /// Read from the document's row if the card is one, and never saved from here.
    pub document: Option<DocumentRow>,
}

impl CardRow {
    /// A card about to be inserted, which inherits its parent's base URL.
    pub fn new(hole_id: &str, id: String, parent: Option<&CardRow>, kind: NodeKind, title: String) -> Self {
        Self {
            hole_id: hole_id.to_owned(),
            id,
            parent_key: parent.map(|parent| parent.key),
            is_under_shelved: parent.is_some_and(|parent| parent.shelved),
            base_url: parent.and_then(|parent| parent.base_url.clone()),
            kind,
            title,
            version: 1,
            version_count: 1,
            created_at: stamps::now(),
            ..Self::default()
        }
    }

    pub fn is_folder(&self) -> bool {
        self.document.as_ref().is_some_and(|document| document.is_folder)
    }

    /// A document that has a parent is a file of that folder.
    pub fn is_in_folder(&self) -> bool {
        self.document.is_some() && self.parent_key.is_some()
    }

    /// Marked words, with nothing said about them.
    pub fn is_highlight(&self) -> bool {
        self.kind == NodeKind::Note && self.length == 0 && self.origin.is_some()
    }

    /// False while it waits for its first answer.
    pub fn has_text(&self) -> bool {
        self.status() != NodeStatus::Pending || self.length > 0 || self.version > 1
    }

    pub fn status(&self) -> NodeStatus {
        match self.ask.as_ref().map(|ask| ask.state) {
            None | Some(AskState::Answered) => NodeStatus::Answered,
            Some(AskState::Queued | AskState::Claimed) => NodeStatus::Pending,
            Some(AskState::Stopped) => NodeStatus::Stopped,
        }
    }
}

impl FromRow<'_, SqliteRow> for CardRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let ask = match row.try_get("state")? {
            None => None,
            Some(state) => Some(UnansweredAsk {
                state: from_word(state)?,
                saved: row.try_get("saved")?,
                addressed_to: json_column(row, "addressed_to")?,
                not_for: json_column(row, "not_for")?,
                problem: row.try_get("problem")?,
            }),
        };
        let is_document = row.try_get::<Option<bool>, _>("in_library")?.is_some();
        Ok(Self {
            document: is_document.then(|| DocumentRow::from_row(row)).transpose()?,
            key: row.try_get("key")?,
            hole_id: row.try_get("hole_id")?,
            id: row.try_get("id")?,
            parent_key: row.try_get("parent_key")?,
            parent_id: row.try_get("parent_id")?,
            kind: from_word(row.try_get("kind")?)?,
            title: row.try_get("title")?,
            renamed: row.try_get("renamed")?,
            origin: json_column(row, "origin")?,
            author: json_column(row, "author")?,
            version: row.try_get("version")?,
            version_count: row.try_get("version_count")?,
            revision: row.try_get("revision")?,
            length: row.try_get::<u32, _>("length")? as usize,
            base_url: row.try_get("base_url")?,
            rect: json_column(row, "rect")?,
            collapsed: row.try_get("collapsed")?,
            unread: row.try_get("unread")?,
            docked: row.try_get("docked")?,
            colour: row.try_get::<Option<_>, _>("colour")?.map(from_word).transpose()?,
            text_scale: row.try_get("text_scale")?,
            shelved: row.try_get("shelved")?,
            is_under_shelved: false,
            quiz_results: json_column(row, "checks")?,
            pdf: json_column(row, "pdf")?,
            notices: json_column(row, "notices")?,
            created_at: row.try_get("created_at")?,
            citations: json_column(row, "citations")?,
            linked_from: row.try_get("linked_from")?,
            trashed_with: row.try_get("trashed_with")?,
            ask,
        })
    }
}

/// Where a document came from.
#[derive(Debug, Clone, Default)]
pub struct DocumentRow {
    /// The address, or the file's name.
    pub name: Option<String>,
    /// What the library calls this source, whether it holds it or not.
    pub source_key: Option<String>,
    /// The SHA-256 of the file as it was last read.
    pub digest: Option<String>,
    pub in_library: bool,
    pub is_folder: bool,
    /// Worked out from its first text, and never saved from here.
    pub is_code: bool,
    pub paper: Option<Paper>,
    pub file: Option<FileRow>,
}

/// From a card's row.
impl FromRow<'_, SqliteRow> for DocumentRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let file = |path| -> sqlx::Result<FileRow> {
            Ok(FileRow {
                card_key: row.try_get("key")?,
                path,
                following: row.try_get("following")?,
                stamp: row.try_get("stamp")?,
                problem: row.try_get("file_problem")?,
            })
        };
        Ok(Self {
            name: row.try_get("name")?,
            source_key: row.try_get("source_key")?,
            digest: row.try_get("digest")?,
            in_library: row.try_get("in_library")?,
            is_folder: row.try_get("is_folder")?,
            is_code: row.try_get("is_code")?,
            paper: json_column(row, "paper")?,
            file: row.try_get::<Option<String>, _>("path")?.map(file).transpose()?,
        })
    }
}

/// The local file that a document was read from.
#[derive(Debug, Clone, Default, sqlx_macros::FromRow)]
pub struct FileRow {
    #[sqlx(rename = "node_key")]
    pub card_key: CardKey,
    pub path: String,
    pub following: bool,
    /// How the file looked when it was last read.
    pub stamp: String,
    pub problem: Option<String>,
}

/// What a card shows of its ask.
#[derive(Debug, Clone)]
pub struct UnansweredAsk {
    pub state: AskState,
    pub saved: bool,
    pub addressed_to: Option<AgentRef>,
    pub not_for: Option<AgentRef>,
    pub problem: Option<String>,
}

pub struct VersionRow {
    pub number: u32,
    pub title: String,
    pub markdown: String,
    pub author: Option<AgentRef>,
    /// The answer was cut short.
    pub interrupted: bool,
    pub created_at: String,
}

impl FromRow<'_, SqliteRow> for VersionRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self {
            number: row.try_get("number")?,
            title: row.try_get("title")?,
            markdown: row.try_get("markdown")?,
            author: json_column(row, "author")?,
            interrupted: row.try_get("interrupted")?,
            created_at: row.try_get("created_at")?,
        })
    }
}

#[derive(Clone, sqlx_macros::FromRow)]
pub struct AssetRow {
    /// Its name in its hole.
    pub name: String,
    /// Its file's name in the files folder.
    pub file: String,
}
