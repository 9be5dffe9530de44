//! A shared job-processor, over HTTP.

use std::{io, path::Path, time::Duration};

use anyhow::{Context, Result, anyhow, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::{StreamExt, stream};
use reqwest::{Body, Client, RequestBuilder, header};
use serde_json::{Value, json};
use tokio::{fs::File, io::AsyncReadExt};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// A multiple of three, so that the pieces' base64 can be joined.
const PIECE_BYTES: u64 = 3 << 16;
const QUOTED_CHARS: usize = 300;

/// The service picks its reader by media type, and knows these.
const KNOWN_EXTENSIONS: &str = "pdf txt md html htm csv rtf docx pptx xlsx odt odp ods png jpg jpeg gif tif tiff bmp webp mp3 wav m4a mp4 mkv webm";

pub struct Remote {
    base: String,
    client: Client,
}

impl Remote {
    pub fn new(url: &str) -> Result<Self> {
        if !super::service::is_url(url.trim()) {
            bail!(
                "job_processor_url must start with http:// or https://. Correct it, or unset it to use this machine's library."
            );
        }
        let client = Client::builder().connect_timeout(CONNECT_TIMEOUT).build()?;
        Ok(Self { base: url.trim().trim_end_matches('/').into(), client })
    }

    pub async fn get(&self, route: &str) -> Result<Value> {
        send(self.client.get(format!("{}{route}", self.base))).await
    }

    fn ingest(&self) -> RequestBuilder {
        self.client.post(format!("{}/ingest", self.base)).header(header::CONTENT_TYPE, "application/json")
    }

    pub async fn ingest_url(&self, job_id: &str, url: &str, media_type: Option<String>) -> Result<Value> {
        let path = reqwest::Url::parse(url).map(|url| url.path().to_owned()).unwrap_or_default();
        let media_type =
            media_type.or_else(|| media_type_of(Path::new(&path))).unwrap_or_else(|| "text/html".into());
        let source = json!({ "type": "url", "url": url, "mediaType": media_type });
        send(self.ingest().body(json!({ "jobId": job_id, "request": { "source": source } }).to_string()))
            .await
    }

    /// The file goes as base64 inside JSON, encoded as it is sent so that its size costs no memory.
    pub async fn ingest_file(&self, job_id: &str, path: &Path, media_type: Option<String>) -> Result<Value> {
        let unreadable = || format!("{} cannot be read. Check the path", path.display());
        if !path.metadata().with_context(unreadable)?.is_file() {
            bail!("{} is not a file. Save it to one first.", path.display());
        }
        let file = File::open(path).await.with_context(unreadable)?;
        let size = file.metadata().await?.len();
        let source = json!({
            "type": "file",
            "mediaType": media_type.or_else(|| media_type_of(path)).unwrap_or_else(|| "application/octet-stream".into()),
            "fileName": path.file_name().unwrap_or_default().to_string_lossy(),
            "bufferBase64": "",
        });
        let mut head = json!({ "jobId": job_id, "request": { "source": source } }).to_string();
        let tail = head.split_off(head.len() - r#""}}}"#.len());
        let length = (head.len() + tail.len()) as u64 + size.div_ceil(3) * 4;

        let pieces = stream::try_unfold(file.take(size), |mut file| async {
            let mut piece = Vec::with_capacity(PIECE_BYTES as usize);
            (&mut file).take(PIECE_BYTES).read_to_end(&mut piece).await?;
            io::Result::Ok((!piece.is_empty()).then(|| (BASE64_STANDARD.encode(piece), file)))
        });
        let body = stream::iter([Ok(head)]).chain(pieces).chain(stream::iter([Ok(tail)]));
        send(self.ingest().header(header::CONTENT_LENGTH, length).body(Body::wrap_stream(body))).await
    }
}

fn media_type_of(path: &Path) -> Option<String> {
    let extension = path.extension()?.to_str()?.to_lowercase();
    match extension.as_str() {
        "m4a" => Some("audio/mp4".into()),
        _ if KNOWN_EXTENSIONS.split(' ').any(|known| known == extension) => {
            Some(mime_guess::from_ext(&extension).first()?.to_string())
        }
        _ => None,
    }
}

async fn send(request: RequestBuilder) -> Result<Value> {
    let unreachable = |error: reqwest::Error| {
        let cause = anyhow::Error::from(error).root_cause().to_string();
        anyhow!("The job-processor cannot be reached ({cause}). Check job_processor_url with `rh config`.")
    };
    let response = request.send().await.map_err(unreachable)?;
    let status = response.status();
    let body = response.text().await.map_err(unreachable)?;
    match serde_json::from_str(&body) {
        Ok(json) if status.is_success() => Ok(json),
        _ => bail!(
            "The job-processor answered {status}: {}",
            body.trim().chars().take(QUOTED_CHARS).collect::<String>()
        ),
    }
}
