//! A copy of everything, taken while the daemon runs. It is itself a state directory.

pub mod stand_in;

use std::{
    ffi::OsStr,
    fs::{self, File},
    io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use rabbithole_home::Home;
use rabbithole_library::Library;
use rabbithole_wire::Backup;
use tokio::{sync::Mutex, task::spawn_blocking};

use crate::{
    cards::assets::ErasingLock,
    changes::Database,
    error::{Error, Result},
    stamps,
};

/// The draft is inside the backup's folder, which may be a disk of its own.
const DRAFT: &str = "unfinished-backup";
/// What systems put on an empty disk.
const FURNITURE: [&str; 9] = [
    "lost+found",
    ".DS_Store",
    ".fseventsd",
    ".Spotlight-V100",
    ".TemporaryItems",
    ".Trashes",
    ".Trash-1000",
    "$RECYCLE.BIN",
    "System Volume Information",
];

/// Writes backups.
#[derive(Clone)]
pub struct Backups {
    pub db: Database,
    pub home: Home,
    pub library: Library,
    pub erasing: ErasingLock,
}

impl Backups {
    /// Runs as its own task: a caller that hangs up must not leave a draft behind.
    pub async fn write(self, folder: Option<PathBuf>) -> Result<Backup> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::const_new(());
        tokio::spawn(async move {
            let _turn = (ONE_AT_A_TIME.lock().await, self.erasing.read().await);
            let folder = folder.unwrap_or_else(|| self.home.backups().join(stamps::now_for_file()));
            let was_there = folder.exists();
            let left_out = self.fill(&folder).await;
            fs::remove_dir_all(folder.join(DRAFT)).ok();
            fs::remove_file(under_way(&self.home)).ok();
            if left_out.is_err() && !was_there {
                fs::remove_dir(&folder).ok();
            }
            Ok(Backup { path: Some(folder.display().to_string()), warnings: left_out?.map(|one| vec![one]) })
        })
        .await?
    }

    /// Returns what had to be left out.
    async fn fill(&self, folder: &Path) -> Result<Option<String>> {
        let failed = |error: io::Error| {
            Error::invalid(format!(
                "No backup was made in {}: {error}. Name another folder.",
                folder.display()
            ))
        };
        let draft = begin(&self.home, folder).map_err(failed)?;
        // The database goes first: a file is there before any row names it.
        self.db.store.copy_to(&draft.database()).await?;
        let left_out = (self.library.backup_to(draft.dir()).await?)
            .map(|reason| format!("The holes were backed up, but the library was left out. {reason}"));
        let (home, place) = (self.home.clone(), folder.to_owned());
        let finish = move || copy_files(&home, &draft).and_then(|()| put_in_place(&draft, &place));
        spawn_blocking(finish).await?.map_err(failed)?;
        Ok(left_out)
    }
}

/// At a start: removes the draft of a daemon that was killed, and the record of having been a backup.
pub fn tidy_up(home: &Home) {
    if let Ok(folder) = fs::read(under_way(home)) {
        let folder = Path::new(OsStr::from_bytes(&folder));
        fs::remove_dir_all(folder.join(DRAFT)).ok();
        fs::remove_file(under_way(home)).ok();
    }
    fs::remove_file(home.backup_record()).ok();
}

/// Names the folder of the backup being written.
fn under_way(home: &Home) -> PathBuf {
    home.dir().join("backup.under-way")
}

fn begin(home: &Home, folder: &Path) -> io::Result<Home> {
    fs::create_dir_all(folder)?;
    fs::remove_dir_all(folder.join(DRAFT)).ok();
    if fs::read_dir(folder)?.flatten().any(|entry| !FURNITURE.iter().any(|name| entry.file_name() == *name)) {
        return Err(io::Error::other("it is not empty"));
    }
    // A full disk is a good reason for a backup, so this may fail.
    fs::write(under_way(home), folder.as_os_str().as_bytes()).ok();
    let draft = Home::locate(Some(folder.join(DRAFT)))?;
    fs::create_dir_all(draft.files())?;
    Ok(draft)
}

fn copy_files(home: &Home, draft: &Home) -> io::Result<()> {
    File::open(draft.database())?.sync_all()?;
    for (from, to) in [(home.settings(), draft.settings()), (home.variables_file(), draft.variables_file())] {
        if from.exists() {
            copy_content(&from, &to)?.sync_all()?;
        }
    }
    for entry in fs::read_dir(home.files())? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            copy_content(&entry.path(), &draft.files().join(entry.file_name()))?.sync_all()?;
        }
    }
    File::open(draft.files())?.sync_all()
}

/// The holes' database moves last, so a folder that has one is a whole backup.
fn put_in_place(draft: &Home, folder: &Path) -> io::Result<()> {
    draft.record_backup(folder)?;
    let mut entries = fs::read_dir(draft.dir())?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(|entry| entry.path() == draft.database());
    for entry in entries {
        fs::rename(entry.path(), folder.join(entry.file_name()))?;
    }
    File::open(folder)?.sync_all()
}

/// Unlike `fs::copy`, this sets no mode, which a memory stick's file system would refuse.
fn copy_content(from: &Path, to: &Path) -> io::Result<File> {
    let mut copy = File::create(to)?;
    io::copy(&mut File::open(from)?, &mut copy)?;
    Ok(copy)
}
