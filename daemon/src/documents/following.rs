//! A hole follows the file that it was opened from. Each change is a new version of its root card.

use std::{
    collections::HashSet,
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use rabbithole_wire::ErrorCode;

use super::{Document, Source};
use crate::{
    app::{App, Write},
    asks::{self, queue},
    error::{Error, Result},
    holes::{self, assets},
    input, stamps,
    store::{Durability, FileRow, HoleRow, NodeRow},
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

/// Starts following for a hole that has just been inserted.
pub async fn begin(
    write: &mut Write,
    hole: &HoleRow,
    root: &NodeRow,
    markdown: &str,
    file: FileRow,
) -> Result<()> {
    for earlier in write.followed_files(Some(&file.path)).await? {
        let earlier_hole = holes::find_anywhere(write, &earlier.hole_id).await?;
        let retitled_by_agent = root.author.is_some() && earlier_hole.title != hole.title;
        release_if_reused(write, &earlier_hole, earlier, markdown, retitled_by_agent).await?;
    }
    write.save_file(&FileRow { hole_id: hole.id.clone(), ..file }).await
}

/// A file that now holds another document is a scratch file. The earlier hole stops following it, and
/// goes back to the last text that was its own.
async fn release_if_reused(
    write: &mut Write,
    hole: &HoleRow,
    file: FileRow,
    new_text: &str,
    retitled: bool,
) -> Result<()> {
    let Some(mut root) = write.node(&hole.id, &hole.root_id).await? else { return Ok(()) };
    let last_card_at = write.nodes(&hole.id).await?.into_iter().map(|node| node.created_at).max();
    let recently = stamps::ago(SCRATCH_WINDOW);
    let (mut later_text, mut later_at) = (new_text.to_owned(), stamps::now());
    let (mut own, mut is_first_step) = (None, true);
    for number in (1..=root.version_count).rev() {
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
    let Some(own) = own else { return Ok(()) };
    if own != root.version {
        asks::show_version(write, &mut root, own).await?;
        write.save_node(&root).await?;
        write.announce_node(root.key).await?;
    }
    write.save_file(&FileRow { following: false, ..file }).await?;
    holes::announce(write, &hole.id).await.map(drop)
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

pub async fn set(write: &mut Write, hole_id: &str, following: bool) -> Result<()> {
    let no_file = || Error::invalid("This hole was not opened from a file that it can follow.");
    let file = write.file(hole_id).await?.ok_or_else(no_file)?;
    if file.following != following {
        // No file has this stamp, so following again reads the file at once.
        write.save_file(&FileRow { following, stamp: "unread".into(), problem: None, ..file }).await?;
    }
    Ok(())
}

/// The files to watch.
pub async fn paths(app: &App) -> Result<Vec<PathBuf>> {
    Ok(app.read().await?.followed_files(None).await?.into_iter().map(|file| file.path.into()).collect())
}

/// Reloads every followed file that has changed.
pub async fn catch_up(app: &Arc<App>) -> Result<()> {
    let files = app.read().await?.followed_files(None).await?;
    let restamp =
        |file: FileRow| Some((stamp(Path::new(&file.path)), file)).filter(|(now, file)| *now != file.stamp);
    let changed: Vec<_> =
        tokio::task::spawn_blocking(move || files.into_iter().filter_map(restamp).collect()).await?;
    for (stamp, file) in changed {
        let document = super::read(app, Source::File(file.path.clone().into())).await;
        let mut write = app.write(Durability::Committed).await?;
        // The person may have stopped following meanwhile.
        if write.file(&file.hole_id).await?.is_some_and(|now| now.following) {
            let problem = match document {
                Ok(document) if document.pdf.is_some() => {
                    Some("The file is now a PDF. Open it as a new hole.".into())
                }
                Ok(document) => replace_root(&mut write, &file.hole_id, document).await.map(|()| None)?,
                // The stamp stays, so the file is read again once the disk has room.
                Err(error) if error.code == ErrorCode::Storage => return Err(error),
                Err(error) => Some(error.message),
            };
            write.save_file(&FileRow { stamp, problem, ..file.clone() }).await?;
            holes::announce(&mut write, &file.hole_id).await?;
            write.commit().await?;
        }
    }
    Ok(())
}

async fn replace_root(write: &mut Write, hole_id: &str, document: Document) -> Result<()> {
    let hole = holes::find_anywhere(write, hole_id).await?;
    let Some(mut root) = write.node(hole_id, &hole.root_id).await? else { return Ok(()) };
    // A file that was only touched leaves alone a version that the person has restored.
    if write
        .version(root.key, root.version_count)
        .await?
        .is_some_and(|last| last.markdown == document.markdown)
    {
        return Ok(());
    }
    let author = root.author.clone();
    queue::begin_version(write, &mut root).await?;
    root.author = author;
    root.base_url = root.base_url.or(document.base_url);
    root.notices = input::non_empty(document.notices);
    write.settle(&mut root, &document.markdown, false).await?;
    assets::attach(write, hole_id, document.assets).await?;
    write.touch(hole_id);
    write.announce_node(root.key).await
}
