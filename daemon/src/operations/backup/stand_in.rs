//! The folder in which a daemon serves a backup. In any other folder, these do nothing.

use std::{fs, io, os::unix::fs::symlink, path::Path};

use anyhow::Context;
use rabbithole_home::Home;

use super::copy_content;

/// Copies the databases, which may need migrating, and links the files, which are only read. The
/// settings stay behind, and with them all that could spend.
pub fn furnish(home: &Home) -> anyhow::Result<()> {
    let Some(backup) = home.backup() else { return Ok(()) };
    clear(home);
    let furnish = || -> io::Result<()> {
        for entry in fs::read_dir(backup.dir())?.flatten().filter(|entry| is_database(&entry.path())) {
            copy_content(&entry.path(), &home.dir().join(entry.file_name()))?;
        }
        fs::create_dir_all(home.files())?;
        for entry in fs::read_dir(backup.files()).into_iter().flatten().flatten() {
            symlink(entry.path(), home.files().join(entry.file_name()))?;
        }
        Ok(())
    };
    furnish().inspect_err(|_| clear(home)).with_context(|| {
        let (backup, copy) = (backup.dir().display(), home.dir().display());
        format!("the backup {backup} could not be copied to {copy} for reading. Check that both can be used")
    })
}

/// Leaves the locks, which a front door may be waiting on, and the log.
pub fn clear(home: &Home) {
    for entry in home.backup().and_then(|_| fs::read_dir(home.dir()).ok()).into_iter().flatten().flatten() {
        let path = entry.path();
        if is_database(&path) { fs::remove_file(path) } else { fs::remove_dir_all(path) }.ok();
    }
}

fn is_database(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "db" || extension == "db-wal")
}
