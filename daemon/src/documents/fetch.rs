//! Downloading an address that the person gave, or that another machine sent.

use std::{path::Path, time::Duration};

use rabbithole_library::{video_address, video_transcript};
use rabbithole_outside::{
    Reach,
    fetch::{self, Download, Limits},
};
use rabbithole_wire::{ErrorCode, limits};

use crate::{
    error::{Error, Result},
    input,
};

const TIME_LIMIT: Duration = Duration::from_secs(10 * 60);

/// Of a video it is the captions, where yt-dlp is installed.
pub async fn download(url: &str, to: &Path, reach: Reach) -> Result<Download> {
    input::within("url", url, limits::URL_CHARS)?;
    if let Some(address) = video_address(url).filter(|_| which::which("yt-dlp").is_ok()) {
        let scratch = tempfile::tempdir_in(to.parent().unwrap_or(to)).map_err(Error::storage)?;
        tokio::fs::write(to, video_transcript(&address, scratch.path()).await?)
            .await
            .map_err(Error::storage)?;
        return Ok(Download { media_type: Some("text/markdown".into()), charset: None, final_url: address });
    }
    let limits = Limits { bytes: limits::DOCUMENT_FILE_BYTES, time: TIME_LIMIT, reach };
    fetch::download(url, to, &limits).await.map_err(|error| explain(url, error))
}

/// Refuses at once what could never be downloaded. A name that is unknown now may be known later.
pub async fn check(url: &str, reach: &Reach) -> Result<()> {
    input::within("url", url, limits::URL_CHARS)?;
    match fetch::check(url, reach).await {
        Ok(()) | Err(fetch::Error::Failed(_)) => Ok(()),
        Err(error) => Err(explain(url, error)),
    }
}

fn explain(url: &str, error: fetch::Error) -> Error {
    match error {
        fetch::Error::Private(host) => Error::new(
            ErrorCode::Forbidden,
            format!(
                "{host} is a private address. Send the file itself, or have the operator add it to \
                 `allow_private` under [library.listener]."
            ),
        ),
        fetch::Error::Address => {
            Error::invalid("`url` must be a full http(s) address with no user or password. Correct it.")
        }
        fetch::Error::TooLarge(bytes) => {
            Error::too_large(format!("{url} is over {} MiB. Open a smaller file.", bytes >> 20))
        }
        fetch::Error::Disk(cause) => Error::storage(cause),
        cause => Error::invalid(format!(
            "{url} could not be fetched: {cause}. Check the address, or save the page and open the file."
        )),
    }
}
