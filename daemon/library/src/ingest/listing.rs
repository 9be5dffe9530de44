//! What a folder holds, less what is hidden or ignored.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::Metadata,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use ignore::WalkBuilder;
use rabbithole_extract::reading_advice;
use tokio::task::spawn_blocking;

use super::disks::{Disk, Mounts};
use crate::{Error, Result, engine::Engine};

const OWN_IGNORE_FILE: &str = ".rhignore";

#[derive(Default)]
pub struct Listing {
    pub root: PathBuf,
    /// Each path with its fingerprint.
    pub files: BTreeMap<String, String>,
    pub folders: BTreeSet<PathBuf>,
    /// Why parts of the folder could not be listed.
    pub gaps: Vec<String>,
    /// The root, and the mount points in it.
    disks: BTreeMap<PathBuf, Disk>,
}

pub async fn list(engine: &Engine, root: &Path) -> Result<Listing> {
    let (root, state_folder) = (root.to_owned(), engine.layout.state_folder.clone());
    spawn_blocking(move || walk(root, &state_folder)).await?
}

fn walk(root: PathBuf, state_folder: &Path) -> Result<Listing> {
    // A folder that has gone may be an unplugged disk, so that is not taken to mean an empty one.
    root.read_dir().map_err(|error| Error::unreadable(&root, &error))?;
    let entries = walk_folder(&root, state_folder)?;
    let (mut listing, mounts) = (Listing { root, ..Listing::default() }, Mounts::read());
    for entry in entries {
        match entry {
            Ok((metadata, path)) if metadata.is_dir() => {
                listing.disks.extend(listing.disk_at(&path, &mounts).map(|disk| (path.clone(), disk)));
                listing.folders.insert(path);
            }
            Ok((metadata, path)) if metadata.is_file() => {
                listing.files.insert(path.to_string_lossy().into_owned(), fingerprint(&metadata));
            }
            // Links could lead out of the folder, and pipes never end.
            Ok(_) => {}
            Err(gap) => listing.gaps.push(gap),
        }
    }
    Ok(listing)
}

/// Each entry that is neither hidden nor ignored, or a sentence about a part that could not be listed.
pub fn walk_folder(
    root: &Path,
    state_folder: &Path,
) -> Result<impl Iterator<Item = Result<(Metadata, PathBuf), String>> + use<>> {
    let state_folder = state_folder.canonicalize().map_err(Error::storage)?;
    let mut walk = WalkBuilder::new(root);
    walk.require_git(false)
        .add_custom_ignore_filename(OWN_IGNORE_FILE)
        .filter_entry(move |entry| entry.path() != state_folder);
    Ok(walk.build().map(|entry| {
        entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))).map_err(|error| {
            let advice = error.io_error().map(reading_advice).unwrap_or_default();
            format!("Part of the folder was left out: {error}. {advice}").trim_end().into()
        })
    }))
}

impl Listing {
    pub fn disk_of(&self, file: &str) -> Option<&Disk> {
        Path::new(file).ancestors().find_map(|folder| self.disks.get(folder))
    }

    /// False when a disk has come or gone since the listing began. Blocks.
    pub fn has_the_same_disks(&self) -> bool {
        let mounts = Mounts::read();
        self.folders.iter().all(|folder| self.disk_at(folder, &mounts).as_ref() == self.disks.get(folder))
    }

    fn disk_at(&self, folder: &Path, mounts: &Mounts) -> Option<Disk> {
        (folder == self.root || mounts.has(folder)).then(|| Disk::at(folder, mounts))?
    }
}

pub fn fingerprint(metadata: &Metadata) -> String {
    format!("{} {}.{}", metadata.len(), metadata.mtime(), metadata.mtime_nsec())
}

/// A disk may come back with other times, as FAT does in another time zone.
pub fn is_same_size(fingerprint: &str, other: &str) -> bool {
    fingerprint.split(' ').next() == other.split(' ').next()
}
