//! A shared job-processor, over HTTP.

use std::{io, path::Path, time::Duration};

use anyhow::{Context, Result, anyhow, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::{StreamExt, stream};
use rabbithole_outside::{http_client, root_cause};
use rabbithole_text::first_chars;
use reqwest::{
    Body, Client, Method, RequestBuilder, Response, StatusCode,
    header::{self, HeaderMap, HeaderValue},
};
use serde_json::{Value, json};
use tokio::{fs::File, io::AsyncReadExt, time::sleep};

/// A multiple of three, so that the pieces' base64 can be joined.
const PIECE_BYTES: u64 = 3 << 16;
const RETRIES_WHEN_BUSY: usize = 3;
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(30);
const QUOTED_CHARS: usize = 300;

/// The service picks its reader by media type, and knows these.
const KNOWN_EXTENSIONS: &str = "pdf txt md html htm csv rtf docx pptx xlsx odt odp ods png jpg jpeg gif tif tiff bmp webp mp3 wav m4a mp4 mkv webm";

pub struct Remote {
    base: String,
    client: Client,
    headers: HeaderMap,
}

impl Remote {
    pub fn new(url: &str, token: Option<&str>) -> Result<Self> {
        if !super::service::is_url(url.trim()) {
            bail!(
                "job_processor_url must start with http:// or https://. Correct it, or unset it to use this machine's library."
            );
        }
        let mut headers = HeaderMap::new();
        if let Some(token) = token {
            let mut bearer = HeaderValue::try_from(format!("Bearer {}", token.trim()))
                .map_err(|_| anyhow!("job_processor_token holds a control character. Copy it again."))?;
            bearer.set_sensitive(true);
            headers.insert(header::AUTHORIZATION, bearer);
        }
        Ok(Self { base: url.trim().trim_end_matches('/').into(), client: http_client()?, headers })
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{route}", self.base)).headers(self.headers.clone())
    }

    pub async fn get(&self, route: &str) -> Result<Value> {
        send(|| async { Ok(self.request(Method::GET, route)) }).await
    }

    pub async fn post(&self, route: &str) -> Result<Value> {
        send(|| async { Ok(self.request(Method::POST, route).body("")) }).await
    }

    fn ingest(&self) -> RequestBuilder {
        self.request(Method::POST, "/ingest").header(header::CONTENT_TYPE, "application/json")
    }

    pub async fn ingest_url(&self, job_id: &str, url: &str, media_type: Option<String>) -> Result<Value> {
        let path = reqwest::Url::parse(url).map(|url| url.path().to_owned()).unwrap_or_default();
        let media_type =
            media_type.or_else(|| media_type_of(Path::new(&path))).unwrap_or_else(|| "text/html".into());
        let source = json!({ "type": "url", "url": url, "mediaType": media_type });
        let body = json!({ "jobId": job_id, "request": { "source": source } }).to_string();
        send(|| async { Ok(self.ingest().body(body.clone())) }).await
    }

    pub async fn ingest_file(&self, job_id: &str, path: &Path, media_type: Option<String>) -> Result<Value> {
        send(|| self.upload(job_id, path, media_type.clone())).await
    }

    /// The file goes as base64 inside JSON, encoded as it is sent so that its size costs no memory.
    async fn upload(&self, job_id: &str, path: &Path, media_type: Option<String>) -> Result<RequestBuilder> {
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
        Ok(self.ingest().header(header::CONTENT_LENGTH, length).body(Body::wrap_stream(body)))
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

/// How long a busy service asks us to wait, if that is not too long.
fn retry_after(response: &Response) -> Option<Duration> {
    let asked = response
        .headers()
        .get(header::RETRY_AFTER)
        .filter(|_| response.status() == StatusCode::TOO_MANY_REQUESTS)?;
    Some(Duration::from_secs(asked.to_str().ok()?.parse().ok()?)).filter(|wait| *wait <= LONGEST_RETRY_AFTER)
}

/// Unlike `retry::send`, this opens its file anew for each try, and lets an upload take as long as it must.
async fn send<F: Future<Output = Result<RequestBuilder>>>(request: impl Fn() -> F) -> Result<Value> {
    let unreachable = |error: reqwest::Error| {
        let cause = root_cause(error);
        anyhow!("The job-processor cannot be reached ({cause}). Check job_processor_url with `rh config`.")
    };
    let mut response = request().await?.send().await.map_err(unreachable)?;
    for _ in 0..RETRIES_WHEN_BUSY {
        let Some(wait) = retry_after(&response) else { break };
        super::say(format!("The job-processor is busy. Trying again in {} seconds.", wait.as_secs()));
        sleep(wait).await;
        response = request().await?.send().await.map_err(unreachable)?;
    }
    let status = response.status();
    let body = response.text().await.map_err(unreachable)?;
    match serde_json::from_str(&body) {
        Ok(json) if status.is_success() => Ok(json),
        _ => bail!("The job-processor answered {status}: {}", first_chars(body.trim(), QUOTED_CHARS)),
    }
}
