//! Images and other files that belong to a hole.
//!
//! A file is named after its content and is on disk before any row names it, so it is never
//! missing or changed. Only erasing removes one.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use rabbithole_home::Home;
use rabbithole_wire::{AssetFile, ErrorCode, limits};
use sha2::{Digest, Sha256};

use super::find;
use crate::{
    changes::{Database, Write},
    error::{Error, Result},
    store::{AssetRow, Durability},
    text,
};

const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "gif", "webp", "svg", "pdf"];

/// Erasing removes the files that no row names. Work that needs them to stay holds this for reading.
pub type ErasingLock = Arc<tokio::sync::RwLock<()>>;

/// Checks a name and returns its extension.
fn extension(name: &str) -> Result<&str> {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    match name.split_once('.') {
        Some((stem, extension))
            if name.len() <= limits::ASSET_NAME_CHARS
                && stem.starts_with(plain)
                && stem.chars().all(|c| plain(c) || c == '_' || c == '-')
                && EXTENSIONS.contains(&extension) =>
        {
            Ok(extension)
        }
        _ => Err(Error::invalid(format!(
            "{:?} cannot be an asset name. Use lower-case letters, digits, _ and -, then one of .{}, \
             as in \"figure-1.png\".",
            text::abbreviate(name, 80),
            EXTENSIONS.join(" .")
        ))),
    }
}

fn check_size(name: &str, bytes: u64) -> Result<()> {
    let most = if name.ends_with(".pdf") { limits::DOCUMENT_FILE_BYTES } else { limits::ASSET_BYTES };
    match bytes {
        0 => Err(Error::invalid(format!("The asset {name} is empty. Give a file with an image in it."))),
        _ if bytes > most as u64 => {
            Err(Error::too_large(format!("The asset {name} is over {} MiB. Use a smaller file.", most >> 20)))
        }
        _ => Ok(()),
    }
}

/// Opens a file that is fit to be an asset of that name.
fn open(name: &str, path: &Path) -> Result<File> {
    extension(name)?;
    let unreadable = |cause: io::Error| {
        let path = path.display();
        let is_refused = cause.kind() == io::ErrorKind::PermissionDenied;
        let advice =
            if is_refused { rabbithole_extract::reading_advice(&cause) } else { "Check its `file_path`." };
        Error::invalid(format!("The asset {name} cannot be read from {path}: {cause}. {advice}"))
    };
    // Opening a pipe would block, so the kind of file is checked first.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(unreadable(io::Error::other("it is not a file")));
    }
    check_size(name, metadata.len())?;
    File::open(path).map_err(unreadable)
}

/// Copies a caller's files in, but none of them unless all are acceptable.
pub async fn store_files(home: &Home, assets: Option<Vec<AssetFile>>) -> Result<Vec<AssetRow>> {
    let Some(assets) = assets.filter(|assets| !assets.is_empty()) else { return Ok(Vec::new()) };
    if assets.len() > limits::ASSETS_PER_CALL {
        let most = limits::ASSETS_PER_CALL;
        return Err(Error::too_large(format!(
            "A call takes at most {most} assets. Send the rest in another."
        )));
    }
    let folder = home.files();
    tokio::task::spawn_blocking(move || {
        for asset in &assets {
            open(&asset.name, Path::new(&asset.file_path))?;
        }
        assets.iter().map(|asset| store_file(&folder, &asset.name, Path::new(&asset.file_path))).collect()
    })
    .await?
}

pub fn store_file(folder: &Path, name: &str, path: &Path) -> Result<AssetRow> {
    store(folder, name, open(name, path)?)
}

pub fn store_content(folder: &Path, name: &str, content: &[u8]) -> Result<AssetRow> {
    extension(name)?;
    check_size(name, content.len() as u64)?;
    store(folder, name, content)
}

/// The copy is what is hashed, so the name is right even if the source is changing.
fn store(folder: &Path, name: &str, mut content: impl Read) -> Result<AssetRow> {
    let extension = extension(name)?;
    let mut write = || -> io::Result<String> {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        io::copy(&mut content, draft.as_file_mut())?;
        let mut digest = Sha256::new();
        io::copy(&mut draft.reopen()?, &mut digest)?;
        let file = format!("{:x}.{extension}", digest.finalize());
        if !folder.join(&file).exists() {
            draft.as_file().sync_all()?;
            draft.persist(folder.join(&file))?;
            File::open(folder)?.sync_all()?;
        }
        Ok(file)
    };
    Ok(AssetRow { name: name.to_owned(), file: write().map_err(Error::storage)? })
}

/// Replaces assets of the same names. Where cards may show those, see `asset_names`.
pub async fn attach(write: &mut Write, home: &Home, hole_id: &str, stored: Vec<AssetRow>) -> Result<()> {
    for AssetRow { name, file } in &stored {
        if !home.files().join(file).exists() {
            let message = format!("Something was being erased just as {name} arrived. Send it again.");
            return Err(Error::new(ErrorCode::Storage, message));
        }
    }
    write.put_assets(hole_id, stored).await
}

pub async fn upload(db: &Database, home: &Home, hole_id: &str, name: String, content: Vec<u8>) -> Result<()> {
    find::hole(&mut db.read().await?, hole_id).await?;
    let folder = home.files();
    let stored = tokio::task::spawn_blocking(move || store_content(&folder, &name, &content)).await??;
    let mut write = db.write(Durability::Synced).await?;
    find::hole(&mut write, hole_id).await?;
    attach(&mut write, home, hole_id, vec![stored]).await?;
    write.commit().await
}

/// Where an asset is on disk. A caller that has not signed in must bring its signature.
pub async fn locate(
    db: &Database,
    home: &Home,
    hole_id: &str,
    name: &str,
    signature: Option<&str>,
) -> Result<PathBuf> {
    let mut tx = db.read().await?;
    let file = tx.asset_file(hole_id, name).await?;
    let signed =
        |signature| file.as_ref().is_some_and(|file| db.signer.accepts(hole_id, name, file, signature));
    if !signature.is_none_or(signed) {
        return Err(Error::new(ErrorCode::Unauthorized, "That is not this asset's URL. Reload the hole."));
    }
    find::hole(&mut tx, hole_id).await?;
    let missing = || Error::not_found("This hole has no asset of that name. Its outline lists those it has.");
    Ok(home.files().join(file.ok_or_else(missing)?))
}
