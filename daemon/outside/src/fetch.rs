//! Downloading a page or a file, within limits on its size, its time and where it may be.

use std::{
    collections::HashMap,
    io,
    net::{IpAddr, SocketAddr},
    path::Path,
    sync::Arc,
    time::Duration,
};

use mime_guess::Mime;
use reqwest::{
    Response,
    dns::{Addrs, Name, Resolve, Resolving},
    header,
    redirect::Policy,
};
use tokio::{
    fs::File, io::AsyncWriteExt, net::lookup_host, sync::Mutex, task::spawn_blocking, time::timeout,
};
use url::{Host, Url};

use crate::{Reach, http, root_cause};

const QUIET_LIMIT: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 10;

#[derive(Debug, Clone)]
pub struct Limits {
    pub bytes: usize,
    pub time: Duration,
    pub reach: Reach,
}

#[derive(Debug, Clone, Default)]
pub struct Download {
    /// From the `Content-Type` header, without parameters.
    pub media_type: Option<String>,
    pub charset: Option<String>,
    /// After redirects.
    pub final_url: String,
}

/// Each completes "it could not be fetched:". The caller knows the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is not a full http(s) address with no user or password")]
    Address,
    #[error("{0} is a private address")]
    Private(String),
    #[error("it is over {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("{0}")]
    Failed(String),
    #[error("it could not be saved ({0})")]
    Disk(#[from] io::Error),
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        Self::Failed(root_cause(error))
    }
}

pub async fn download(address: &str, to: &Path, limits: &Limits) -> Result<Download, Error> {
    let too_slow = |_| Error::Failed(format!("it took over {} seconds", limits.time.as_secs()));
    timeout(limits.time, save(address, to, limits)).await.map_err(too_slow)?
}

/// Refuses now what [`download`] would refuse before its first request.
pub async fn check(address: &str, reach: &Reach) -> Result<(), Error> {
    allowed_addresses(&web_address(Url::parse(address.trim()))?, reach).await.map(drop)
}

async fn save(address: &str, to: &Path, limits: &Limits) -> Result<Download, Error> {
    let mut response = follow(web_address(Url::parse(address.trim()))?, &limits.reach).await?;
    if !response.status().is_success() {
        return Err(Error::Failed(format!("the server answered {}", response.status())));
    }
    if response.content_length().is_some_and(|length| length > limits.bytes as u64) {
        return Err(Error::TooLarge(limits.bytes));
    }
    let mut file = File::create(to).await?;
    let mut size = 0;
    while let Some(bytes) = unless_quiet(response.chunk()).await? {
        size += bytes.len();
        if size > limits.bytes {
            return Err(Error::TooLarge(limits.bytes));
        }
        file.write_all(&bytes).await?;
    }
    file.flush().await?;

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

/// Redirects are followed here so that each is checked, and the request goes to the very addresses
/// that were checked: a name may resolve differently a second time.
async fn follow(mut url: Url, reach: &Reach) -> Result<Response, Error> {
    let checked = Checked::default();
    let resolver = checked.clone();
    // Reading the root certificates is slow enough to hold up other downloads on this thread.
    let client = spawn_blocking(move || {
        http::build(|| http::builder().redirect(Policy::none()).dns_resolver(resolver.clone()))
    });
    let client =
        client.await.map_err(io::Error::other).flatten().map_err(|error| Error::Failed(error.to_string()))?;
    for _ in 0..=MOST_REDIRECTS {
        if let (Some(addresses), Some(domain)) = (allowed_addresses(&url, reach).await?, url.domain()) {
            checked.0.lock().await.insert(domain.into(), addresses.iter().map(SocketAddr::ip).collect());
        }
        let request = client.get(url.clone());
        let response = unless_quiet(request.header(header::ACCEPT, "text/html, */*;q=0.8").send()).await?;
        match response.headers().get(header::LOCATION).filter(|_| response.status().is_redirection()) {
            Some(next) => url = web_address(url.join(&String::from_utf8_lossy(next.as_bytes())))?,
            None => return Ok(response),
        }
    }
    Err(Error::Failed(format!("it redirects more than {MOST_REDIRECTS} times")))
}

/// Resolves a name that was checked to the addresses that passed. Any other name is a proxy's, or
/// needs no check.
#[derive(Clone, Default)]
struct Checked(Arc<Mutex<HashMap<String, Vec<IpAddr>>>>);

impl Resolve for Checked {
    fn resolve(&self, name: Name) -> Resolving {
        let checked = self.clone();
        Box::pin(async move {
            // Port 0 stands for the URL's own.
            let known = checked.0.lock().await.get(name.as_str()).cloned();
            let addresses: Vec<SocketAddr> = match known {
                Some(known) => known.into_iter().map(|address| (address, 0).into()).collect(),
                None => lookup_host((name.as_str(), 0)).await?.collect(),
            };
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

fn web_address(url: Result<Url, url::ParseError>) -> Result<Url, Error> {
    url.ok().filter(http::is_web_address).ok_or(Error::Address)
}

/// None when any address will do.
async fn allowed_addresses(url: &Url, reach: &Reach) -> Result<Option<Vec<SocketAddr>>, Error> {
    if *reach == Reach::Anywhere {
        return Ok(None);
    }
    let (host, port) = (url.host().ok_or(Error::Address)?, url.port_or_known_default().unwrap_or_default());
    let addresses: Vec<SocketAddr> = match host {
        Host::Ipv4(address) => vec![(address, port).into()],
        Host::Ipv6(address) => vec![(address, port).into()],
        Host::Domain(domain) => {
            let unknown = |_| Error::Failed(format!("the name {domain} is unknown"));
            lookup_host((domain, port)).await.map_err(unknown)?.collect()
        }
    };
    let host = host.to_string();
    let allowed: Vec<_> = addresses.into_iter().filter(|address| reach.allows(&host, address.ip())).collect();
    if allowed.is_empty() { Err(Error::Private(host)) } else { Ok(Some(allowed)) }
}

async fn unless_quiet<T>(step: impl Future<Output = reqwest::Result<T>>) -> Result<T, Error> {
    let stalled = |_| Error::Failed(format!("the server sent nothing for {} seconds", QUIET_LIMIT.as_secs()));
    Ok(timeout(QUIET_LIMIT, step).await.map_err(stalled)??)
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
