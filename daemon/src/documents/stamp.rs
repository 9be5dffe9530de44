//! How a local file looks, to tell later whether it has changed.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::MetadataExt,
    path::Path,
};

use sha2::{Digest, Sha256};

use crate::store::FileRow;

/// Differs whenever the file may have. Empty when it is not there.
pub fn of(path: &Path) -> String {
    fs::metadata(path).map(|file| describe(&file)).unwrap_or_default()
}

pub fn describe(file: &fs::Metadata) -> String {
    format!("{}:{}:{}.{}", file.ino(), file.len(), file.ctime(), file.ctime_nsec())
}

/// Taken before the file is read, so that a change made meanwhile is noticed.
pub fn observe(path: &Path) -> Option<FileRow> {
    let path = fs::canonicalize(path).ok()?;
    Some(FileRow { stamp: of(&path), path: path.to_str()?.into(), following: true, ..FileRow::default() })
}

/// The SHA-256 of a file. Opening a pipe would block, so nothing else has one.
pub fn digest(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let mut digest = Sha256::new();
    io::copy(&mut File::open(path).ok()?, &mut digest).ok()?;
    Some(format!("{:x}", digest.finalize()))
}
