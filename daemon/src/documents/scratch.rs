//! Room for files on their way in.

use std::fs;

use rabbithole_home::Home;
use tempfile::TempDir;

use crate::error::{Error, Result};

/// A folder that goes when it is dropped, or after a crash at the next start.
pub fn folder(home: &Home) -> Result<TempDir> {
    fs::create_dir_all(home.scratch()).and_then(|()| TempDir::new_in(home.scratch())).map_err(Error::storage)
}
