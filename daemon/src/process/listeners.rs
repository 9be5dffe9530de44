//! Binding the two doors.

use std::{fs, io, net::Ipv4Addr, os::unix::fs::PermissionsExt, path::Path};

use anyhow::Context;
use tokio::net::{TcpListener, UnixListener};

/// Keeps the port that bookmarks and open tabs know, and moves only if it has been taken.
pub async fn port(wanted: Option<u16>) -> anyhow::Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let refusal = match bind(wanted.unwrap_or(0)).await {
        Ok(listener) => return Ok(listener),
        Err(error) => error,
    };
    let listener = bind(0).await.context("no port on 127.0.0.1 could be opened")?;
    tracing::warn!(
        "port {} is taken ({refusal}), so the canvas has moved to {}. `rabbitholectl resume` gives a new link",
        wanted.unwrap_or(0),
        listener.local_addr()?.port()
    );
    Ok(listener)
}

/// The caller holds the daemon lock, so a socket already there is a dead daemon's.
pub fn socket(path: &Path) -> anyhow::Result<UnixListener> {
    let bind = || -> io::Result<UnixListener> {
        fs::remove_file(path).ok();
        let listener = UnixListener::bind(path)?;
        fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
        Ok(listener)
    };
    bind().with_context(|| format!("the socket {} could not be made", path.display()))
}
