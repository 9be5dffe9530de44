//! Which disk a file is on, and when disks come and go. The functions that are not `async` block.

use std::{
    collections::HashSet,
    ffi::CString,
    fs,
    mem::MaybeUninit,
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

/// Only Linux has it. Elsewhere a mount point is known by its device alone.
const MOUNT_TABLE: &str = "/proc/self/mountinfo";

/// The folder that files were found through, as it was then: a mount point, or the one that was ingested.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Disk {
    pub path: PathBuf,
    pub is_mounted: bool,
    /// Some kinds of disk get another each time they are plugged in.
    pub file_system: u64,
    inode: u64,
}

impl Disk {
    pub fn at(folder: &Path, mounts: &Mounts) -> Option<Self> {
        let metadata = fs::metadata(folder).ok()?;
        Some(Self {
            path: folder.to_owned(),
            is_mounted: mounts.has(folder),
            file_system: file_system_id(folder).unwrap_or(metadata.dev()),
            inode: metadata.ino(),
        })
    }

    /// The nearest mount point above a file.
    pub fn holding(file: &Path) -> Option<Self> {
        let mounts = Mounts::read();
        Self::at(file.ancestors().skip(1).find(|folder| mounts.has(folder))?, &mounts)
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn from_text(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }
}

/// Unlike the device's number, this comes from the disk itself on most file systems.
#[allow(clippy::useless_conversion, reason = "the field is narrower on some systems")]
fn file_system_id(folder: &Path) -> Option<u64> {
    let path = CString::new(folder.as_os_str().as_bytes()).ok()?;
    let mut facts = MaybeUninit::<libc::statvfs>::uninit();
    // SAFETY: the path ends in NUL, and `facts` is read only once the call has filled it.
    let facts =
        unsafe { (libc::statvfs(path.as_ptr(), facts.as_mut_ptr()) == 0).then(|| facts.assume_init()) };
    Some(u64::from(facts?.f_fsid)).filter(|id| *id != 0)
}

/// The mount points that the system lists.
pub struct Mounts(HashSet<PathBuf>);

impl Mounts {
    pub fn read() -> Self {
        Self(mount_table().into_iter().map(|(point, _)| point).collect())
    }

    pub fn has(&self, folder: &Path) -> bool {
        let device = |path| fs::metadata(path).ok().map(|metadata| metadata.dev());
        let is_on_other_device = |parent| device(folder).is_some_and(|own| Some(own) != device(parent));
        self.0.contains(folder) || folder.parent().is_none_or(is_on_other_device)
    }
}

/// Each mount point with its whole line.
fn mount_table() -> Vec<(PathBuf, String)> {
    let parse = |line: &str| {
        let escapes = [(r"\040", " "), (r"\011", "\t"), (r"\012", "\n"), (r"\134", r"\")];
        let written = line.split(' ').nth(4)?.to_owned();
        let point = escapes.iter().fold(written, |point, (code, plain)| point.replace(code, plain));
        Some((point.into(), line.to_owned()))
    };
    String::from_utf8_lossy(&fs::read(MOUNT_TABLE).unwrap_or_default()).lines().filter_map(parse).collect()
}

/// Signals when a disk comes or goes at, above or inside `folder`, which watching its files does not show.
#[cfg(target_os = "linux")]
pub async fn tell_of_mounts(folder: &Path, changed: &Notify) -> std::io::Result<()> {
    use tokio::io::{Interest, unix::AsyncFd};

    let near = || {
        let mut table = mount_table();
        table.retain(|(point, _)| point.starts_with(folder) || folder.starts_with(point));
        table
    };
    let table = fs::File::open(MOUNT_TABLE)?;
    // SAFETY: a `File` keeps its one descriptor open until it is dropped.
    let table = unsafe { AsyncFd::register_with_interest(table, Interest::PRIORITY) }?;
    let mut known = near();
    loop {
        table.ready(Interest::PRIORITY).await?.clear_ready();
        if std::mem::replace(&mut known, near()) != known {
            changed.notify_one();
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub async fn tell_of_mounts(_: &Path, _: &Notify) -> std::io::Result<()> {
    Ok(())
}
