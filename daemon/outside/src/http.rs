//! What every outgoing request has in common.

use std::{error::Error as _, io, time::Duration};

use reqwest::{Client, ClientBuilder, Response};
use url::{Host, Url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) fn builder() -> ClientBuilder {
    Client::builder()
        .user_agent(concat!("rabbithole/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
}

pub(crate) fn build(builder: impl Fn() -> ClientBuilder) -> io::Result<Client> {
    // A machine with no root certificates can still speak plain HTTP to a local service.
    let client = builder().build().or_else(|_| builder().tls_certs_only([]).build());
    client.map_err(|error| io::Error::other(root_cause(error)))
}

pub fn http_client() -> io::Result<Client> {
    build(builder)
}

/// With no user or password, which would be shown and sent on.
pub fn is_web_address(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()
}

pub fn is_on_this_machine(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// The body, or about its first `bytes`.
pub(crate) async fn read_up_to(response: &mut Response, bytes: usize) -> reqwest::Result<Vec<u8>> {
    let mut body = Vec::new();
    while body.len() < bytes
        && let Some(more) = response.chunk().await?
    {
        body.extend(more);
    }
    Ok(body)
}

/// What went wrong at the bottom, without the URL, which may hold a key.
pub fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    std::iter::successors(error.source(), |cause| (*cause).source())
        .last()
        .map_or_else(|| error.to_string(), ToString::to_string)
}
