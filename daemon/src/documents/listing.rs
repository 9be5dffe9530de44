//! What a folder holds, less what is hidden or ignored, and its files as their authors wrote them.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use rabbithole_extract::source_file;
use rabbithole_library::walk_folder;
use rabbithole_wire::limits;

use super::stamp;
use crate::error::{Error, Result};

const MOST_GAPS: usize = 5;

pub struct Listing {
    pub root: PathBuf,
    /// By their paths within it.
    pub files: BTreeMap<String, Listed>,
    /// Why parts of it could not be listed.
    pub gaps: Vec<String>,
}

pub struct Listed {
    pub stamp: String,
    pub bytes: u64,
}

/// Links are not followed, so nothing outside the folder is ever listed.
pub fn list(folder: &Path, state_folder: &Path) -> Result<Listing> {
    let unreadable = |error| Error::unreadable(folder, &error);
    let root = folder.read_dir().and_then(|_| folder.canonicalize()).map_err(unreadable)?;
    let (mut files, mut gaps) = (BTreeMap::new(), Vec::new());
    for entry in walk_folder(&root, state_folder)? {
        match entry {
            Ok((metadata, path)) if metadata.is_file() => {
                let name = path
                    .strip_prefix(&root)
                    .ok()
                    .and_then(Path::to_str)
                    .filter(|name| !name.contains(['\n', '\r']));
                files.extend(name.map(|name| {
                    (name.into(), Listed { stamp: stamp::describe(&metadata), bytes: metadata.len() })
                }));
            }
            Err(gap) if gaps.len() < MOST_GAPS => gaps.push(gap),
            _ => {}
        }
        if files.len() > limits::FOLDER_FILES {
            return Err(Error::too_large(format!(
                "{} has over {} files. Open a folder within it, or list what to leave out in .rhignore.",
                root.display(),
                limits::FOLDER_FILES
            )));
        }
    }
    if files.is_empty() {
        return Err(Error::invalid(format!(
            "{} has no files that are not hidden or ignored. Open another folder.",
            root.display()
        )));
    }
    Ok(Listing { root, files, gaps })
}

impl Listing {
    /// A path a line, which agents read as it is and the canvas shows as a tree.
    pub fn markdown(&self) -> String {
        rabbithole_extract::fence(
            &self.files.keys().map(String::as_str).collect::<Vec<_>>().join("\n"),
            "text",
        )
    }
}

/// A text file's markdown, with every line where the file has it. None for a file that needs a parser.
pub fn as_written(path: &Path, name: &str) -> Result<Option<String>> {
    let unreadable = |error| Error::unreadable(path, &error);
    // It may have become a link since it was listed.
    let metadata = fs::symlink_metadata(path).map_err(unreadable)?;
    if !metadata.is_file() || path.canonicalize().map_err(unreadable)? != path {
        return Err(Error::invalid(format!("{name} is no longer a file of its folder.")));
    }
    if metadata.len() > limits::CONTENT_BYTES as u64 / 2 {
        return Ok(None);
    }
    Ok(source_file(name, &fs::read(path).map_err(unreadable)?))
}
