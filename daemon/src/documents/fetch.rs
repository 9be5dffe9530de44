//! Downloading an address that the person gave.

use std::{path::Path, time::Duration};

use mime_guess::Mime;
use rabbithole_library::{Download, openai::http_client};
use rabbithole_wire::limits;
use reqwest::header;
use tokio::{fs::File, io::AsyncWriteExt, time::timeout};
use url::Url;

use crate::{
    error::{Error, Result},
    input,
};

const QUIET_LIMIT: Duration = Duration::from_secs(30);
const TOTAL_LIMIT: Duration = Duration::from_secs(10 * 60);

pub async fn download(address: &str, to: &Path) -> Result<Download> {
    input::within("url", address, limits::URL_CHARS)?;
    let url = Url::parse(address.trim()).ok().filter(input::is_web_address).ok_or_else(|| {
        Error::invalid("`url` must be a full http(s) address with no user or password. Correct it.")
    })?;
    let refuse = |cause: String| {
        Error::invalid(format!(
            "{url} could not be fetched: {cause}. Check the address, or save the page and open the file."
        ))
    };
    let failed = |error: reqwest::Error| refuse(anyhow::Error::from(error).root_cause().to_string());
    let too_large = || {
        Error::too_large(format!(
            "{url} is over {} MiB. Open a smaller file.",
            limits::DOCUMENT_FILE_BYTES >> 20
        ))
    };
    let stalled = |_| refuse(format!("the server sent nothing for {} seconds", QUIET_LIMIT.as_secs()));

    let request =
        http_client()?.get(url.clone()).header(header::ACCEPT, "text/html, */*;q=0.8").timeout(TOTAL_LIMIT);
    let mut response = timeout(QUIET_LIMIT, request.send()).await.map_err(stalled)?.map_err(failed)?;
    if !response.status().is_success() {
        return Err(refuse(format!("the server answered {}", response.status())));
    }
    if response.content_length().is_some_and(|length| length > limits::DOCUMENT_FILE_BYTES as u64) {
        return Err(too_large());
    }
    let mut file = File::create(to).await.map_err(Error::storage)?;
    let mut size = 0;
    while let Some(bytes) = timeout(QUIET_LIMIT, response.chunk()).await.map_err(stalled)?.map_err(failed)? {
        size += bytes.len();
        if size > limits::DOCUMENT_FILE_BYTES {
            return Err(too_large());
        }
        file.write_all(&bytes).await.map_err(Error::storage)?;
    }
    file.flush().await.map_err(Error::storage)?;

    let declared = response
        .headers()
        .get(header::CONTENT_TYPE)
        .and_then(|value| value.to_str().ok()?.parse::<Mime>().ok());
    Ok(Download {
        media_type: declared.as_ref().map(|mime| mime.essence_str().to_owned()),
        charset: declared.as_ref().and_then(|mime| Some(mime.get_param("charset")?.to_string())),
        final_url: response.url().to_string(),
    })
}

/// The last part of the path, or failing that the host.
pub fn file_name(address: &str) -> String {
    let name = || {
        let url = Url::parse(address).ok()?;
        let last = url.path_segments()?.rfind(|segment| !segment.is_empty());
        let decoded = last
            .map(|segment| percent_encoding::percent_decode_str(segment).decode_utf8_lossy().into_owned());
        decoded.or_else(|| Some(format!("{}.html", url.host_str()?)))
    };
    name().unwrap_or_else(|| address.into())
}
