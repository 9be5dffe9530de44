//! A real database in a temporary folder, for tests from this layer up. `answering::fixture` adds agents.

use std::fmt::Debug;

use rabbithole_home::Home;
use rabbithole_wire::{AssetFile, ErrorCode, NewNode, NodeKind, NodePatch};
use tempfile::TempDir;

use super::{assets, editing};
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
        write.save_document(root.key, &Default::default()).await.unwrap();
        write.commit().await.unwrap();
    }

    pub async fn add_note(&self, id: &str, parent_id: &str, content: &str) {
        let (id, parent_node_id) = (Some(id.into()), Some(parent_id.into()));
        let note = NewNode { id, parent_node_id, content: content.into(), ..NewNode::default() };
        editing::add(&self.db, &self.home, HOLE, note).await.unwrap();
    }

    pub async fn edit(&self, id: &str, patch: NodePatch) -> Result<()> {
        editing::edit(&self.db, HOLE, id, patch).await
    }

    /// The `assets` of a request: one file of that name.
    pub fn attachment(&self, name: &str, content: &str) -> Option<Vec<AssetFile>> {
        let path = self.home.dir().join(stamps::new_id());
        std::fs::write(&path, content).unwrap();
        Some(vec![AssetFile { name: name.into(), file_path: path.display().to_string() }])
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

    /// The ids of the cards that are not in the trash, oldest first.
    pub async fn card_ids(&self) -> Vec<String> {
        let cards = self.db.read().await.unwrap().cards(HOLE).await.unwrap();
        cards.into_iter().map(|card| card.id).collect()
    }

    /// Each settled text, and whether it was cut short.
    pub async fn versions(&self, id: &str) -> Vec<(String, bool)> {
        let key = self.card(id).await.key;
        let versions = self.db.read().await.unwrap().versions(key).await.unwrap();
        versions.into_iter().map(|version| (version.markdown, version.interrupted)).collect()
    }

    /// The content of the one asset that a card's text ends with.
    pub async fn image_in(&self, id: &str) -> String {
        let body = self.body(id).await;
        let name = body.split_once("asset:").expect("an image").1.trim_end_matches(')');
        let path = assets::locate(&self.db, &self.home, HOLE, name, None).await.unwrap();
        std::fs::read_to_string(path).unwrap()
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
