//! What the page gets done by our own command-line programs, so that it and the shell never disagree.

use std::process::Stdio;

use rabbithole_home::{Home, siblings};
use rabbithole_wire::{Host, Hosts, checks::Checks};
use serde::{Deserialize, de::DeserializeOwned};
use tokio::process::{Child, Command};

use crate::error::{Error, Result};

/// Its stdout and stderr are pipes, and it ends when it is dropped.
pub(super) fn start(home: &Home, name: &str, arguments: &[&str]) -> Result<Child> {
    let spawn = || {
        let mut command = Command::new(siblings::path_of(name)?);
        command.arg("--dir").arg(home.dir()).args(arguments).env("RABBITHOLE_NO_BROWSER", "1");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn()
    };
    spawn().map_err(|error| {
        Error::invalid(format!("{name} could not be run ({error}). Install it beside rabbitholed."))
    })
}

/// What it printed counts even when it ends in failure, as the doctor does after a failed check.
async fn ctl<T: DeserializeOwned>(home: &Home, arguments: &[&str]) -> Result<T> {
    let output =
        start(home, "rabbitholectl", arguments)?.wait_with_output().await.map_err(Error::internal)?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| Error::invalid(String::from_utf8_lossy(&output.stderr).trim()))
}

pub async fn doctor(home: &Home) -> Result<Checks> {
    ctl(home, &["--json", "doctor"]).await
}

#[derive(Deserialize)]
struct Setup {
    results: Vec<Outcome>,
}

#[derive(Deserialize)]
struct Outcome {
    host: String,
    name: String,
    file: Option<String>,
    change: Option<String>,
    error: Option<String>,
    must_quit_first: bool,
}

/// Changes nothing.
pub async fn hosts(home: &Home) -> Result<Hosts> {
    let Setup { results } = ctl(home, &["--json", "setup", "--print"]).await?;
    let host = |Outcome { host, name, file, change, error, must_quit_first }| Host {
        id: host,
        name,
        file,
        change,
        error,
        must_quit_first,
    };
    Ok(Hosts { hosts: results.into_iter().map(host).collect() })
}

/// Only a host that is listed becomes an argument.
pub async fn register(home: &Home, id: &str) -> Result<()> {
    if !hosts(home).await?.hosts.iter().any(|host| host.id == id) {
        return Err(Error::not_found("No such agent is installed here. Install it, then look again."));
    }
    let Setup { results } = ctl(home, &["--json", "setup", "--yes", id]).await?;
    results.into_iter().find_map(|outcome| outcome.error).map_or(Ok(()), |error| Err(Error::invalid(error)))
}
