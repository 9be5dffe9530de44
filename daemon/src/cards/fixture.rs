//! A real database in a temporary folder, for tests from this layer up. `answering::fixture` adds agents.

use std::fmt::Debug;

use rabbithole_home::Home;
use rabbithole_wire::{ErrorCode, NewNode, NodeKind};
use tempfile::TempDir;

use super::editing;
use crate::{
    changes::{Database, Wakes},
    error::Result,
    stamps,
    store::{CardRow, Durability, HoleRow},
};

/// The hole that helpers act on.
pub const HOLE: &str = "hole";
/// The root card of each hole that `add_hole` makes.
pub const ROOT: &str = "root";

pub struct Folder {
    pub home: Home,
    pub db: Database,
    _dir: TempDir,
}

impl Folder {
    /// With `HOLE` in it.
    pub async fn new() -> Self {
        Self::waking(|_| {}).await
    }

    pub async fn waking(on_wakes: impl Fn(&Wakes) + Send + Sync + 'static) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::locate(Some(dir.path().into())).unwrap();
        std::fs::create_dir(home.files()).unwrap();
        let folder = Self { db: Database::open(&home, on_wakes).await.unwrap(), home, _dir: dir };
        folder.add_hole(HOLE, "Title", "Some text.").await;
        folder
    }

    /// Its root is a bare card. `Opener` makes holes as people do.
    pub async fn add_hole(&self, id: &str, title: &str, markdown: &str) {
        let mut root = CardRow::new(id, ROOT.into(), None, NodeKind::Document, title.into());
        let hole = HoleRow {
            id: id.into(),
            title: title.into(),
            root_id: ROOT.into(),
            created_at: stamps::now(),
            updated_at: stamps::now(),
            ..HoleRow::default()
        };
        let mut write = self.db.write(Durability::Committed).await.unwrap();
        write.insert_hole(&hole).await.unwrap();
        write.insert_with_text(&mut root, markdown).await.unwrap();
        write.commit().await.unwrap();
    }

    pub async fn add_note(&self, id: &str, parent_id: &str, content: &str) {
        let (id, parent_node_id) = (Some(id.into()), Some(parent_id.into()));
        let note = NewNode { id, parent_node_id, content: content.into(), ..NewNode::default() };
        editing::add(&self.db, &self.home, HOLE, note).await.unwrap();
    }

    /// Even if it is in the trash.
    pub async fn card(&self, id: &str) -> CardRow {
        self.db.read().await.unwrap().card(HOLE, id).await.unwrap().expect("a card with that id")
    }

    /// The markdown on show.
    pub async fn body(&self, id: &str) -> String {
        let key = self.card(id).await.key;
        self.db.read().await.unwrap().body(key).await.unwrap()
    }
}

/// Asserts that a request failed with that code, and a message that holds those words.
#[track_caller]
pub fn assert_refused(result: Result<impl Debug>, code: ErrorCode, words: &str) {
    let error = result.expect_err(words);
    assert!(error.code == code && error.message.contains(words), "expected {code:?} {words:?}: {error:?}");
}

/// Holes and asks are ordered by their times.
pub fn next_millisecond() {
    let began = stamps::now();
    while stamps::now() == began {}
}
