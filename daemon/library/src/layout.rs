//! Where the library keeps its files in the state folder.

use std::path::{Path, PathBuf};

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
