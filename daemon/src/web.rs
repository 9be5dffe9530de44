//! The built canvas: embedded, or while working on it read from `RABBITHOLE_WEB_DIR`.

use std::{
    borrow::Cow,
    fs,
    io::Read,
    path::{Component, Path, PathBuf},
};

use flate2::{
    Compression,
    read::{GzDecoder, GzEncoder},
};
use include_dir::{Dir, include_dir};

/// Every file in it is gzipped.
static EMBEDDED: Dir = include_dir!("$OUT_DIR/page");

#[derive(Clone)]
pub struct Web {
    folder: Option<PathBuf>,
}

impl Web {
    pub fn locate() -> Self {
        Self { folder: std::env::var_os("RABBITHOLE_WEB_DIR").filter(|dir| !dir.is_empty()).map(Into::into) }
    }

    pub fn gzipped(&self, path: &str) -> Option<Cow<'static, [u8]>> {
        match self.folder {
            None => Some(EMBEDDED.get_file(path)?.contents().into()),
            Some(_) => {
                read_all(GzEncoder::new(self.plain(path)?.as_slice(), Compression::default())).map(Cow::from)
            }
        }
    }

    pub fn plain(&self, path: &str) -> Option<Vec<u8>> {
        let stays_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        match &self.folder {
            None => read_all(GzDecoder::new(EMBEDDED.get_file(path)?.contents())),
            Some(folder) => stays_inside.then(|| fs::read(folder.join(path)).ok())?,
        }
    }
}

fn read_all(mut reader: impl Read) -> Option<Vec<u8>> {
    let mut content = Vec::new();
    reader.read_to_end(&mut content).ok()?;
    Some(content)
}
