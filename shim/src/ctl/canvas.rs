//! Bringing the person to a hole's canvas.

use anyhow::Result;
use rabbithole_wire::{Hole, HolePage, Imported};
use serde_json::json;

use super::{
    Browser,
    holes::find,
    output::{Report, count, warn},
};
use crate::{browser, client::Daemon, tunnel};

async fn show_in_browser(daemon: &Daemon, hole_id: Option<&str>, options: Browser) -> Result<Report> {
    let shown = browser::show(daemon, hole_id, options.no_browser).await?;
    if shown.has_failed {
        eprintln!("{}", browser::FAILED);
    }
    let mut report = Report { json: json!({ "hole_id": hole_id, "url": shown.url }), text: shown.url };
    if let Some(command) = shown.tunnel {
        report.text += &format!("\n\n{}", tunnel::advice(&command));
        report.json["tunnel"] = command.into();
    }
    Ok(report)
}

pub async fn present(daemon: &Daemon, hole: Hole, options: Browser) -> Result<Report> {
    let Report { mut json, text: link } = show_in_browser(daemon, Some(&hole.hole_id), options).await?;
    let (prompt, waiting) = (hole.resume_prompt(), count(hole.saved_asks, "ask"));
    let text =
        format!("{}\n{link}\n\n{waiting} waiting. To bring in an agent, tell it:\n  {prompt}", hole.title);
    (json["saved_asks"], json["resume_prompt"]) = (hole.saved_asks.into(), prompt.into());
    Ok(Report { json, text })
}

pub async fn tour(daemon: &Daemon, options: Browser) -> Result<Report> {
    let Imported { mut holes, .. } = daemon.post("/tour", &()).await?;
    resume(daemon, holes.pop().map(|hole| hole.hole_id), options).await
}

pub async fn resume(daemon: &Daemon, name: Option<String>, options: Browser) -> Result<Report> {
    if daemon.home().backup().is_some() {
        let advice =
            "If it is a copy that you mean to work in, run `rabbitholectl --dir FOLDER start` first.";
        warn([format!("This folder is taken for a backup, so its canvas is only for reading. {advice}")]);
    }
    let hole = match name {
        Some(name) => Some(find(daemon, &name).await?),
        None => daemon.get::<HolePage>("/holes?limit=1").await?.holes.pop(),
    };
    if let Some(hole) = hole {
        return present(daemon, hole, options).await;
    }
    let Report { json, text: link } = show_in_browser(daemon, None, options).await?;
    Ok(Report { json, text: format!("There are no holes yet. Start one here:\n{link}") })
}
