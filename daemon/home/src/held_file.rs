//! Noticing that a file we have open is no longer the one at its path.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

pub struct HeldFile {
    path: PathBuf,
    /// Device and inode, which no other file can get while this one is open.
    identity: Option<(u64, u64)>,
}

impl HeldFile {
    pub fn at(path: PathBuf) -> Self {
        Self { identity: identity(&path), path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// False once it has been deleted, moved or replaced, alone or with a folder above it.
    pub fn is_in_place(&self) -> bool {
        identity(&self.path) == self.identity
    }
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}
