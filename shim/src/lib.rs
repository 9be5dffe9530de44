//! The short-lived front doors, and the one client that they share.

mod browser;
mod client;
pub mod ctl;
pub mod mcp;
pub mod rh;
mod terminal;
mod tunnel;
mod whole_files;

use std::{io, path::Path};

fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// A path as the daemon must be given it, since it shares neither our directory nor our `~`.
fn full_path(path: impl AsRef<Path>) -> io::Result<String> {
    let path = rabbithole_home::resolve_path(path.as_ref())?;
    let not_text = |path| io::Error::other(format!("{path:?} is not valid UTF-8; rename it"));
    path.into_os_string().into_string().map_err(not_text)
}

/// One thread is plenty for a front door, and keeps it small and quick to start.
fn runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
