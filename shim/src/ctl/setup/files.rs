//! Changing a file that belongs to another program.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::whole_files;

/// None when there is no such file.
pub fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some),
    }
}

/// Replaces the file in one step, keeping its mode, its owner and any link to it. Returns the backup.
pub fn write(path: &Path, text: &str) -> io::Result<Option<PathBuf>> {
    let (target, old) = whole_files::replaced_by(path)?;
    let new = draft(&target, text.as_bytes(), old.as_ref())?;
    let backup = old.map(|_| back_up(path)).transpose()?;
    new.persist(target)?;
    Ok(backup)
}

/// Beside the file, as private as it is, and never over an earlier backup.
pub fn back_up(path: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    let backup = loop {
        let name = path.with_added_extension(format!("rabbithole-backup-{number}"));
        if name.symlink_metadata().is_err() {
            break name;
        }
        number += 1;
    };
    draft(&backup, &fs::read(path)?, Some(&fs::metadata(path)?))?.persist_noclobber(&backup)?;
    Ok(backup)
}

/// A host's settings may hold keys, so a new file is private.
fn draft(destination: &Path, content: &[u8], like: Option<&fs::Metadata>) -> io::Result<NamedTempFile> {
    let file = whole_files::draft(destination, content, like, 0o600)?;
    file.as_file().sync_all()?;
    Ok(file)
}
