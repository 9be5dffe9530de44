//! Telling a backup from a folder in use.
//!
//! A daemon changes the folder that it runs in, and takes up the work that it finds there. So a backup
//! is read through a stand-in: a folder under `/tmp`, where a daemon serves a copy of its databases.

use std::{
    fs, io,
    os::unix::{ffi::OsStrExt, fs::MetadataExt, net::UnixStream},
    path::{Path, PathBuf},
};

use crate::{Home, digest, private_tmp, real};

impl Home {
    /// The backup that this folder stands in for.
    pub fn backup(&self) -> Option<&Home> {
        self.backup.as_deref()
    }

    /// Holds the path that a backup was written to, and so marks it only for as long as it is there.
    pub fn backup_record(&self) -> PathBuf {
        self.dir.join("backup.record")
    }

    pub fn record_backup(&self, place: &Path) -> io::Result<()> {
        fs::write(self.backup_record(), real(place).as_os_str().as_bytes())
    }

    pub(crate) fn is_backup_in_place(&self) -> bool {
        fs::read(self.backup_record()).is_ok_and(|place| place == real(&self.dir).as_os_str().as_bytes())
    }

    /// For a command that only reads. A copy that no daemon has served where it lies may be a backup
    /// that was moved, unless it is the person's own folder.
    pub fn for_reading(self) -> io::Result<Self> {
        let here = real(&self.dir);
        let is_own = self.label().is_none() || Self::named(None).is_ok_and(|own| real(&own.dir) == here);
        let was_served_here = self.last_run().is_some_and(|run| run.dir.as_ref() == Some(&here));
        if self.backup.is_some() || is_own || was_served_here || !self.database().exists() {
            return Ok(self);
        }
        if UnixStream::connect(self.socket()?).is_ok() { Ok(self) } else { self.stand_in() }
    }

    pub fn stand_in(self) -> io::Result<Self> {
        if self.backup.is_some() {
            return Ok(self);
        }
        // Another backup in the same place gets another stand-in.
        let written = fs::metadata(self.database()).map_or((0, 0), |file| (file.mtime(), file.mtime_nsec()));
        let name = digest(&real(&self.dir).join(format!("{written:?}")));
        Ok(Self { dir: private_tmp()?.join(format!("backup-{}", &name[..24])), backup: Some(Box::new(self)) })
    }
}
