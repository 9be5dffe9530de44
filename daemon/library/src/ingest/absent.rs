//! Telling the files that have left a folder from those whose disk is away. All of it blocks.

use std::{
    collections::{BTreeMap, HashMap},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::{
    disks::{Disk, Mounts},
    listing::{Listing, is_same_size},
};
use crate::store::{DocumentRow, Identity};

/// The stored documents that a listing lacks.
#[derive(Default)]
pub struct Absent {
    /// Deleted, or newly ignored.
    pub left: Vec<i64>,
    /// How many wait for each disk.
    pub away: BTreeMap<PathBuf, usize>,
}

pub fn sort_out(stored: &[DocumentRow], listing: &Listing) -> Absent {
    let (mut absent, mut verdicts, mounts) = (Absent::default(), HashMap::new(), Mounts::read());
    for row in stored.iter().filter(|row| seems_to_have_left(&row.identity, listing)) {
        let away = match row.identity.disk.as_deref() {
            Some(text) => {
                let judge = || {
                    let is_recognised = stored.iter().any(|row| is_found_again(&row.identity, text, listing));
                    Disk::from_text(text)
                        .filter(|disk| is_away(disk, is_recognised, &mounts))
                        .map(|disk| disk.path)
                };
                verdicts.entry(text).or_insert_with(judge).clone()
            }
            // Version 0.1.0 recorded no disks. An empty folder is all that an unplugged one leaves.
            None => {
                nearest_existing(Path::new(&row.identity.origin)).filter(|at| is_empty(at)).map(Into::into)
            }
        };
        match away {
            Some(disk) => *absent.away.entry(disk).or_default() += 1,
            None => absent.left.push(row.number),
        }
    }
    if !absent.left.is_empty() && !listing.has_the_same_disks() {
        absent.left.clear();
    }
    absent
}

fn seems_to_have_left(document: &Identity, listing: &Listing) -> bool {
    if listing.files.contains_key(&document.origin) {
        return false;
    }
    match Path::new(&document.origin).metadata() {
        // It is ignored. One that was ingested by its own name stays.
        Ok(_) => {
            listing.gaps.is_empty()
                && document.folder.as_deref().map(Path::new) == Some(listing.root.as_path())
        }
        Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
    }
}

fn is_found_again(document: &Identity, disk: &str, listing: &Listing) -> bool {
    let fingerprints = document.fingerprint.as_ref().zip(listing.files.get(&document.origin));
    document.disk.as_deref() == Some(disk) && fingerprints.is_some_and(|(then, now)| is_same_size(then, now))
}

/// A disk `is_recognised` when some of its files are where they were.
fn is_away(disk: &Disk, is_recognised: bool, mounts: &Mounts) -> bool {
    let Some(now) = nearest_existing(&disk.path).and_then(|folder| Disk::at(folder, mounts)) else {
        return true;
    };
    let is_in_place = now.path == disk.path;
    if now == *disk || disk.path.parent().is_none() {
        false
    } else if disk.is_mounted {
        !(is_in_place && now.is_mounted && is_recognised)
    } else {
        !is_recognised && (now.file_system != disk.file_system || (is_in_place && is_empty(&now.path)))
    }
}

fn nearest_existing(path: &Path) -> Option<&Path> {
    path.ancestors().find(|path| path.exists())
}

fn is_empty(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}
