//! Writing a person's files so that a failure, such as a full disk, leaves what was there.

use std::{
    fs::{self, Permissions},
    io::{self, ErrorKind, Read},
    os::unix::fs::{MetadataExt, PermissionsExt, fchown},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, TempPath};

/// What a new file's mode is before the umask.
const USUAL_MODE: u32 = 0o666;

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    // A pipe or a device has no content to keep, and must not be replaced.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, content);
    }
    let mut drafts = Drafts::default();
    drafts.add(path, content.as_ref())?;
    drafts.put_in_place()
}

/// Files that are each written beside their places before any is replaced. Dropping it leaves no trace.
#[derive(Default)]
pub struct Drafts {
    files: Vec<(TempPath, PathBuf)>,
    /// Those that were made for the files, outermost first.
    folders: Vec<PathBuf>,
}

impl Drafts {
    pub fn add(&mut self, path: &Path, content: impl Read) -> io::Result<()> {
        let (target, old) = replaced_by(path)?;
        let missing: Vec<_> = target.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        self.folders.extend(missing.into_iter().rev().map(Path::to_owned));
        let file = draft(&target, content, old.as_ref(), USUAL_MODE)?;
        // A disk may say that it is full only now. Syncing each of a new folder's many notes would take minutes.
        if old.is_some() {
            file.as_file().sync_all()?;
        }
        self.files.push((file.into_temp_path(), target));
        Ok(())
    }

    pub fn put_in_place(mut self) -> io::Result<()> {
        self.files.drain(..).try_for_each(|(draft, target)| draft.persist(target))?;
        self.folders.clear();
        Ok(())
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        self.files.clear();
        self.folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

/// The file that a write to `path` is to replace, past any links, and how it is now if it is there.
pub fn replaced_by(path: &Path) -> io::Result<(PathBuf, Option<fs::Metadata>)> {
    let target = link_target(path)?;
    match fs::metadata(&target) {
        Ok(old) if old.is_dir() => Err(io::Error::other(format!("{} is a folder", path.display()))),
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        old => Ok((target, old.ok())),
    }
}

/// A hidden file beside `destination`, with the owner and mode of `like`, or else `new_mode`.
pub fn draft(
    destination: &Path,
    mut content: impl Read,
    like: Option<&fs::Metadata>,
    new_mode: u32,
) -> io::Result<NamedTempFile> {
    let folder = destination.parent().unwrap_or(destination);
    fs::create_dir_all(folder)?;
    let mode = Permissions::from_mode(like.map_or(new_mode, MetadataExt::mode));
    let mut file = tempfile::Builder::new().prefix(".rabbithole-").permissions(mode).tempfile_in(folder)?;
    io::copy(&mut content, file.as_file_mut())?;
    if let Some(like) = like {
        // Only root may, and only root would otherwise take the file from its owner.
        let _ = fchown(&file, Some(like.uid()), Some(like.gid()));
        // A memory stick may have no modes.
        let _ = file.as_file().set_permissions(like.permissions());
    }
    Ok(file)
}

/// Also follows a link to a file that is not there yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), fs::read_link(path)) {
        (Err(error), Ok(target)) if error.kind() == ErrorKind::NotFound => {
            link_target(&path.parent().unwrap_or(path).join(target))
        }
        (Err(error), _) if error.kind() == ErrorKind::NotFound => Ok(path.into()),
        (target, _) => target,
    }
}
