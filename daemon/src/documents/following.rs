//! A hole follows the file that it was opened from. Each change is a new version of its root card.

use std::{
    collections::HashSet,
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use rabbithole_home::Home;
use rabbithole_wire::ErrorCode;
use tokio::task::JoinHandle;

use super::{
    reading::{self, Document, Source},
    thinning,
};
use crate::{
    cards::{assets, find, versions},
    changes::{Database, Write},
    error::Result,
    input, stamps,
    store::{CardRow, Durability, FileRow, HoleRow},
    text,
};

/// An agent writes a scratch file, perhaps in several steps, shortly before it opens it.
const SCRATCH_WINDOW: Duration = Duration::from_secs(15 * 60);

/// Differs whenever the file may have. Empty when it is not there.
pub fn stamp(path: &Path) -> String {
    let describe =
        |file: fs::Metadata| format!("{}:{}:{}.{}", file.ino(), file.len(), file.ctime(), file.ctime_nsec());
    fs::metadata(path).map(describe).unwrap_or_default()
}

/// Taken before the file is read, so that a change made meanwhile is noticed.
pub fn observe(path: &Path) -> Option<FileRow> {
    let path = fs::canonicalize(path).ok()?;
    Some(FileRow { stamp: stamp(&path), path: path.to_str()?.into(), following: true, ..FileRow::default() })
}

/// Starts following for a hole that has just been inserted. Returns what that did to other holes.
pub async fn begin(
    write: &mut Write,
    hole: &HoleRow,
    root: &CardRow,
    markdown: &str,
    file: FileRow,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for earlier in write.followed_files(Some(&file.path)).await? {
        let earlier_hole = find::hole_anywhere(write, &earlier.hole_id).await?;
        let retitled_by_agent = root.author.is_some() && earlier_hole.title != hole.title;
        let outcome = release_if_reused(write, &earlier_hole, earlier, markdown, retitled_by_agent).await?;
        let title = text::abbreviate(&earlier_hole.title, 80);
        warnings.extend(outcome.map(|outcome| {
            format!("This file held another document when the hole “{title}” was opened from it, so that hole {outcome}.")
        }));
    }
    write.save_file(&FileRow { hole_id: hole.id.clone(), ..file }).await?;
    Ok(warnings)
}

/// A file that now holds another document is a scratch file. The earlier hole stops following it, and
/// goes back to the last text that was its own. Returns what became of it, if anything.
async fn release_if_reused(
    write: &mut Write,
    hole: &HoleRow,
    file: FileRow,
    new_text: &str,
    retitled: bool,
) -> Result<Option<String>> {
    let Some(mut root) = write.card(&hole.id, &hole.root_id).await? else { return Ok(None) };
    let last_card_at = write.cards(&hole.id).await?.into_iter().map(|card| card.created_at).max();
    let recently = stamps::ago(SCRATCH_WINDOW);
    let (mut later_text, mut later_at) = (new_text.to_owned(), stamps::now());
    let (mut own, mut is_first_step) = (None, true);
    for number in write.version_numbers(root.key, u32::MAX, u32::MAX).await? {
        let Some(version) = write.version(root.key, number).await? else { continue };
        if version.markdown != later_text {
            let is_recent = later_at > recently;
            // A text that the person has made cards on is the hole's own.
            if (!is_first_step && !is_recent) || last_card_at.as_ref() > Some(&later_at) {
                break;
            }
            if !is_edit(&version.markdown, &later_text) || (is_first_step && is_recent && retitled) {
                own = Some(number);
                break;
            }
            is_first_step = false;
        }
        (later_text, later_at) = (version.markdown, version.created_at);
    }
    let Some(own) = own else { return Ok(None) };
    let mut outcome = String::from("stopped following it");
    if own != root.version {
        outcome += &format!(" and went back to version {own}; the later text is among its versions");
        versions::show(write, &mut root, own).await?;
        write.save_card(&root).await?;
    }
    let problem = Some(format!("The file was rewritten and opened as a new hole, so this one {outcome}."));
    write.save_file(&FileRow { following: false, problem, ..file }).await?;
    Ok(Some(outcome))
}

/// An edit keeps at least half of the pairs of neighbouring words. Lines would not do: one changed
/// word changes a whole paragraph's line.
fn is_edit(before: &str, after: &str) -> bool {
    fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
        text.split_whitespace().zip(text.split_whitespace().skip(1))
    }
    let pairs_after: HashSet<_> = pairs(after).collect();
    pairs(before).filter(|pair| pairs_after.contains(pair)).count() * 2 >= pairs(before).count().max(1)
}

/// The files to watch.
pub async fn paths(db: &Database) -> Result<Vec<PathBuf>> {
    Ok(db.read().await?.followed_files(None).await?.into_iter().map(|file| file.path.into()).collect())
}

/// Reads changed files side by side, so that one that is slow to parse holds up no other.
pub struct Readers {
    db: Database,
    home: Home,
    /// The holes whose files are being read.
    busy: Arc<Mutex<HashSet<String>>>,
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
        let is_due =
            move |file: &FileRow| !busy.contains(&file.hole_id) && stamp(Path::new(&file.path)) != file.stamp;
        let due: Vec<_> = tokio::task::spawn_blocking(|| files.into_iter().filter(is_due).collect()).await?;
        Ok(due.into_iter().map(|file| self.start(file)).collect())
    }

    fn start(&self, file: FileRow) -> JoinHandle<()> {
        let (db, home, busy) = (self.db.clone(), self.home.clone(), self.busy.clone());
        busy.lock().insert(file.hole_id.clone());
        tokio::spawn(async move {
            let reloaded = reload(&db, &home, &file).await;
            busy.lock().remove(&file.hole_id);
            match reloaded {
                // It may have changed again meanwhile.
                Ok(()) => db.feed.files_changed.notify_one(),
                Err(error) => tracing::warn!("a changed file was not taken in: {error}"),
            }
        })
    }
}

async fn reload(db: &Database, home: &Home, file: &FileRow) -> Result<()> {
    let stamp = stamp(Path::new(&file.path));
    let document = reading::read(home, Source::File(file.path.clone().into())).await;
    let mut write = db.write(Durability::Committed).await?;
    // The person may have stopped following meanwhile.
    if !write.file(&file.hole_id).await?.is_some_and(|now| now.following) {
        return Ok(());
    }
    let problem = match document {
        Ok(document) if document.pdf.is_some() => {
            Some("The file is now a PDF. Open it as a new hole.".into())
        }
        Ok(document) => replace_root(&mut write, home, &file.hole_id, document).await.map(|()| None)?,
        // The stamp stays, so the file is read again once the disk has room.
        Err(error) if error.code == ErrorCode::Storage => return Err(error),
        Err(error) => Some(error.message),
    };
    write.save_file(&FileRow { stamp, problem, ..file.clone() }).await?;
    write.commit().await
}

async fn replace_root(write: &mut Write, home: &Home, hole_id: &str, document: Document) -> Result<()> {
    let hole = find::hole_anywhere(write, hole_id).await?;
    let Some(mut root) = write.card(hole_id, &hole.root_id).await? else { return Ok(()) };
    // A file that was only touched leaves alone a version that the person has restored.
    if write
        .version(root.key, root.version_count)
        .await?
        .is_some_and(|last| last.markdown == document.markdown)
    {
        return Ok(());
    }
    let author = root.author.clone();
    versions::begin(write, &mut root).await?;
    root.author = author;
    root.base_url = root.base_url.or(document.base_url);
    root.notices = input::non_empty(document.notices);
    write.settle(&mut root, &document.markdown, false).await?;
    thinning::after_save(write, &root).await?;
    assets::attach(write, home, hole_id, document.assets).await?;
    write.touch(hole_id);
    Ok(())
}
