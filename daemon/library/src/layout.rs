//! Where the library keeps its files in the state folder.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::{Error, Result};

pub const DATABASE: &str = "library.db";

#[derive(Clone)]
pub struct Layout {
    pub state_folder: PathBuf,
}

impl Layout {
    pub fn new(state_folder: &Path) -> Self {
        Self { state_folder: state_folder.to_owned() }
    }

    pub fn database(&self) -> PathBuf {
        self.state_folder.join(DATABASE)
    }

    pub fn backups(&self) -> PathBuf {
        self.state_folder.join("backups")
    }

    pub fn own_folder(&self) -> PathBuf {
        self.state_folder.join("library")
    }

    pub fn first_use_marker(&self) -> PathBuf {
        self.own_folder().join("created")
    }

    pub fn daemon_id_file(&self) -> PathBuf {
        self.own_folder().join("daemon-id")
    }

    /// What a shared library knows this folder's daemon by. Made on first use.
    pub fn daemon_id(&self) -> Result<String> {
        let file = self.daemon_id_file();
        let create = || -> io::Result<()> {
            fs::create_dir_all(self.own_folder())?;
            let mut draft = NamedTempFile::new_in(self.own_folder())?;
            writeln!(draft, "{}", uuid::Uuid::new_v4().simple())?;
            draft.as_file().sync_all()?;
            // Another process may have been quicker, and then its id stands.
            draft.persist_noclobber(&file).ok();
            Ok(())
        };
        if !file.exists() {
            create().map_err(Error::storage)?;
        }
        Ok(fs::read_to_string(&file).map_err(Error::storage)?.trim().to_owned())
    }

    pub fn models(&self) -> PathBuf {
        self.own_folder().join("models")
    }

    /// Uploads that are still arriving.
    pub fn spool(&self) -> PathBuf {
        self.own_folder().join("spool")
    }

    /// Uploads that wait for their jobs.
    pub fn uploads(&self) -> PathBuf {
        self.own_folder().join("uploads")
    }

    /// Downloads and other files that last no longer than one attempt at a job.
    pub fn scratch(&self) -> PathBuf {
        self.own_folder().join("scratch")
    }
}
