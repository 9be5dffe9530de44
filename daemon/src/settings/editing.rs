//! Changing `config.toml`, and keeping the rest of the file as it is.

use std::{fs, io::Write};

use parking_lot::Mutex;
use rabbithole_home::Home;
use toml_edit::DocumentMut;

use super::{file::Settings, live::LiveSettings};
use crate::error::{Error, Result};

/// The change is in force when this returns.
pub fn edit(
    home: &Home,
    live: &LiveSettings,
    change: impl FnOnce(&mut DocumentMut) -> Result<()>,
) -> Result<()> {
    static EDITING: Mutex<()> = Mutex::new(());
    let _editing = EDITING.lock();
    // It may be a link into a folder of dot files.
    let path = home.settings().canonicalize().unwrap_or_else(|_| home.settings());
    let unusable =
        |cause| Error::invalid(format!("{} cannot be used ({cause}). Correct it first.", path.display()));
    let before = Settings::text(home).map_err(unusable)?;
    Settings::parse(&before).map_err(unusable)?;

    let mut document: DocumentMut = before.parse().map_err(Error::internal)?;
    change(&mut document)?;
    let after = document.to_string().replace("\r\n", "\n");
    let after = if before.contains("\r\n") { after.replace('\n', "\r\n") } else { after };

    // The file is made for its owner alone, as it may now hold a key.
    let save = || {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(home.dir()))?;
        file.write_all(after.as_bytes())?;
        file.as_file().sync_all()?;
        fs::rename(file.path(), &path)
    };
    save().map_err(Error::storage)?;
    live.reload(home);
    Ok(())
}
