//! Commands about the daemon itself.

use std::path::PathBuf;

use anyhow::Result;
use rabbithole_wire::{Backup, SignedOut, Status};
use serde_json::json;

use super::output::{Report, count, table, warn};
use crate::client::Daemon;

pub fn report(status: Option<Status>) -> Report {
    let Some(Status { pid, version, url, socket, agents, saved_asks }) = status else {
        return Report {
            json: json!({
                "running": false, "pid": null, "version": null, "url": null, "socket": null,
                "agents": 0, "saved_asks": null,
            }),
            text: "The daemon is not running. It starts when something needs it.".into(),
        };
    };
    Report {
        json: json!({
            "running": true, "pid": pid, "version": version, "url": url, "socket": socket,
            "agents": agents, "saved_asks": saved_asks,
        }),
        text: table([
            ["Daemon".into(), format!("running, version {version}, process {pid}")],
            ["Canvas".into(), url],
            ["Socket".into(), socket],
            ["Agents".into(), agents.to_string()],
            ["Saved asks".into(), saved_asks.to_string()],
        ]),
    }
}

pub async fn stop(daemon: &Daemon) -> Result<Report> {
    let stopped = daemon.stop().await?;
    let text = if stopped { "Stopped the daemon." } else { "The daemon was not running." };
    Ok(Report { json: json!({ "running": false, "stopped": stopped }), text: text.into() })
}

pub async fn restart(daemon: &Daemon) -> Result<Report> {
    daemon.restart().await?;
    Ok(report(daemon.status().await?))
}

pub async fn backup(daemon: &Daemon, folder: Option<PathBuf>) -> Result<Report> {
    let to = Backup { path: folder.map(crate::full_path).transpose()?, warnings: None };
    let backup: Backup = daemon.post("/backups", &to).await?;
    warn(backup.warnings.clone().unwrap_or_default());
    Ok(Report { json: json!(backup), text: format!("Backed up to {}", backup.path.unwrap_or_default()) })
}

pub async fn sign_out(daemon: &Daemon) -> Result<Report> {
    let revoked: SignedOut = daemon.post("/sign-out", &()).await?;
    let browsers = count(revoked.signed_out, "browser");
    let text = format!("Signed out {browsers}. `rabbitholectl resume` signs one in again.");
    Ok(Report { json: json!(revoked), text })
}
