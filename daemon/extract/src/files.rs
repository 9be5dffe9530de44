//! Reading a job's input and writing its results.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rabbithole_wire::limits::DOCUMENT_FILE_BYTES;
use rustix::io::Errno;

use crate::{ErrorKind, ExtractError, Result};

/// The next step when one of the person's files cannot be read.
pub fn reading_advice(error: &io::Error) -> &'static str {
    // A walk through folders wraps the system's error in its own.
    let causes = std::iter::successors(Some(error as &(dyn Error + 'static)), |&error| error.source());
    if !causes.filter_map(|cause| Errno::from_io_error(cause.downcast_ref()?)).any(|code| code == Errno::PERM)
    {
        return "Check its path and permissions.";
    }
    "macOS keeps Documents, Desktop, Downloads and other disks from a daemon, whatever your terminal may read. \
     Allow rabbitholed under System Settings > Privacy & Security > Full Disk Access, and again after an \
     upgrade, or copy the file to another folder."
}

pub fn read_input(path: &Path, name: &str) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => ExtractError::new(
            ErrorKind::NotFound,
            format!("There is no file at {}.", path.display()),
            "Check the path.",
        ),
        _ => ExtractError::new(
            ErrorKind::Unreadable,
            format!("“{name}” could not be read: {error}."),
            reading_advice(&error),
        ),
    };
    let not_a_file =
        |what, hint| ExtractError::new(ErrorKind::NotAFile, format!("“{name}” is {what}."), hint);

    // Checked before opening, because opening a pipe blocks until someone writes to it.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(not_a_file("a directory, not a file", "Name one of the files in it."));
    }
    if !metadata.is_file() {
        return Err(not_a_file(
            "a pipe, socket or device, not a regular file",
            "Save its contents to a file first.",
        ));
    }
    if metadata.len() > DOCUMENT_FILE_BYTES as u64 {
        let (size, limit) = (metadata.len().div_ceil(1 << 20), DOCUMENT_FILE_BYTES >> 20);
        return Err(ExtractError::too_large(name, format!("it is {size} MiB and the limit is {limit} MiB")));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    if bytes.is_empty() {
        return Err(ExtractError::empty(name));
    }
    Ok(bytes)
}

pub fn write_output(folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let path = folder.join(name);
    match fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes)) {
        Ok(()) => Ok(path),
        Err(error) => Err(ExtractError::new(
            ErrorKind::Output,
            format!("{} could not be written: {error}.", path.display()),
            "Check the folder's permissions and the free disk space.",
        )),
    }
}
