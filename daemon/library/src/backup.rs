//! The library's part of a backup. Models are left out, since they can be downloaded again.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use tokio::task::spawn_blocking;

use crate::{Error, Result, engine::Engine, layout::Layout};

/// Returns why, if the database had to be left out.
pub async fn write(
    engine: Result<Option<&Engine>>,
    layout: &Layout,
    folder: &Path,
) -> Result<Option<String>> {
    // Without it, a restored daemon would take its own paths in a shared library for another machine's.
    copy(vec![(layout.daemon_id_file(), Layout::new(folder).daemon_id_file())]).await?;
    match engine {
        Ok(Some(engine)) => Ok(engine.store.backup_to(folder).await?),
        Ok(None) => Ok(None),
        Err(error) => copy_uploads(layout, folder).await.map(|()| Some(error.message)),
    }
}

pub async fn copy_uploads(layout: &Layout, folder: &Path) -> Result<()> {
    let (uploads, copies) = (fs::read_dir(layout.uploads()), Layout::new(folder).uploads());
    let uploads = uploads.into_iter().flatten().flatten();
    copy(uploads.map(|upload| (upload.path(), copies.join(upload.file_name()))).collect()).await
}

/// Passes over the files that are not there.
async fn copy(files: Vec<(PathBuf, PathBuf)>) -> Result<()> {
    let copy = |(from, to): (PathBuf, PathBuf)| -> io::Result<()> {
        fs::create_dir_all(to.parent().unwrap_or(&to))?;
        // `fs::copy` would set a mode, which a memory stick's file system refuses.
        let mut copy = File::create(to)?;
        io::copy(&mut File::open(from)?, &mut copy)?;
        copy.sync_all()
    };
    let copied =
        spawn_blocking(move || files.into_iter().filter(|(from, _)| from.exists()).try_for_each(copy));
    copied.await?.map_err(Error::storage)
}

pub async fn sync(file: PathBuf) -> Result<()> {
    spawn_blocking(|| File::open(file)?.sync_all()).await?.map_err(Error::storage)
}
