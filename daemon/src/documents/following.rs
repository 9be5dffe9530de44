//! A document follows the file that it was read from. Each change is a new version of its card.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use rabbithole_home::Home;
use rabbithole_wire::ErrorCode;
use tokio::task::JoinHandle;

use super::{
    reading::{self, Document, Source},
    reuse, stamp, thinning,
};
use crate::{
    cards::{assets, versions},
    changes::{Database, Write},
    error::Result,
    input,
    store::{CardKey, CardRow, DocumentRow, Durability, FileRow},
};

/// Starts following for a document that has just been inserted. Returns what that did to others.
pub async fn begin(write: &mut Write, card: &CardRow, markdown: &str, file: FileRow) -> Result<Vec<String>> {
    let warnings = reuse::release_earlier(write, card, markdown, &file.path).await?;
    write.save_file(&FileRow { card_key: card.key, ..file }).await?;
    Ok(warnings)
}

/// The files to watch.
pub async fn paths(db: &Database) -> Result<Vec<PathBuf>> {
    Ok(db.read().await?.followed_files(None).await?.into_iter().map(|file| file.path.into()).collect())
}

/// Reads changed files side by side, so that one that is slow to parse holds up no other.
pub struct Readers {
    db: Database,
    home: Home,
    /// The cards whose files are being read.
    busy: Arc<Mutex<HashSet<CardKey>>>,
}

impl Readers {
    pub fn new(db: Database, home: Home) -> Self {
        Self { db, home, busy: Arc::default() }
    }

    /// Begins to reload every followed file that has changed.
    pub async fn catch_up(&self) -> Result<Vec<JoinHandle<()>>> {
        // Taken before the stamps, which a reader changes as it ends.
        let busy = self.busy.lock().clone();
        let files = self.db.read().await?.followed_files(None).await?;
        let is_due = move |file: &FileRow| {
            !busy.contains(&file.card_key) && stamp::of(Path::new(&file.path)) != file.stamp
        };
        let due: Vec<_> = tokio::task::spawn_blocking(|| files.into_iter().filter(is_due).collect()).await?;
        Ok(due.into_iter().map(|file| self.start(file)).collect())
    }

    fn start(&self, file: FileRow) -> JoinHandle<()> {
        let (db, home, busy) = (self.db.clone(), self.home.clone(), self.busy.clone());
        busy.lock().insert(file.card_key);
        tokio::spawn(async move {
            let reloaded = reload(&db, &home, &file).await;
            busy.lock().remove(&file.card_key);
            match reloaded {
                // It may have changed again meanwhile.
                Ok(()) => db.feed.files_changed.notify_one(),
                Err(error) => tracing::warn!("a changed file was not taken in: {error}"),
            }
        })
    }
}

async fn reload(db: &Database, home: &Home, file: &FileRow) -> Result<()> {
    let stamp = stamp::of(Path::new(&file.path));
    let card = db.read().await?.card_by_key(file.card_key).await?;
    let source = match card.document.clone().filter(|_| card.is_in_folder()).and_then(|row| row.name) {
        Some(name) => Source::InFolder(file.path.clone().into(), name),
        None => Source::File(file.path.clone().into()),
    };
    let document = reading::read(home, source).await;
    let mut write = db.write(Durability::Committed).await?;
    // The person may have stopped following meanwhile.
    if !write.file(file.card_key).await?.is_some_and(|now| now.following) {
        return Ok(());
    }
    let problem = match document {
        Ok(document) if document.pdf.is_some() => {
            Some("The file is now a PDF. Open it as a new hole.".into())
        }
        Ok(document) => replace_text(&mut write, home, file.card_key, document).await.map(|()| None)?,
        // The stamp stays, so the file is read again once the disk has room.
        Err(error) if error.code == ErrorCode::Storage => return Err(error),
        Err(error) => Some(error.message),
    };
    write.save_file(&FileRow { stamp, problem, ..file.clone() }).await?;
    write.commit().await
}

pub(super) async fn replace_text(
    write: &mut Write,
    home: &Home,
    key: CardKey,
    document: Document,
) -> Result<()> {
    let mut card = write.card_by_key(key).await?;
    let row = DocumentRow { digest: document.row.digest, ..card.document.clone().unwrap_or_default() };
    write.save_document(key, &row).await?;
    // A file that was only touched leaves alone a version that the person has restored.
    if write.version(key, card.version_count).await?.is_some_and(|last| last.markdown == document.markdown) {
        return Ok(());
    }
    versions::begin(write, &mut card).await?;
    // Whoever brought the file, and not who rewrote the card while it was not following.
    card.author = write.version(key, 1).await?.and_then(|first| first.author);
    card.base_url = card.base_url.or(document.base_url);
    card.notices = input::non_empty(document.notices);
    write.settle(&mut card, &document.markdown, false).await?;
    thinning::after_save(write, &card).await?;
    assets::attach(write, home, &card.hole_id, document.assets).await?;
    write.touch(&card.hole_id);
    Ok(())
}
