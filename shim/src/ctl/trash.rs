//! Deleting, restoring and erasing.

use anyhow::{Result, bail};
use rabbithole_wire::{Erased, Hole, Trash, TrashedBranch, path_segment};
use serde_json::json;

use super::{
    Erase,
    holes::{Place, all, find, find_in, listing, short_id},
    output::{Report, count, table, warn},
};
use crate::client::{Daemon, Method, hole_route};

async fn contents(daemon: &Daemon) -> Result<(Vec<Hole>, Vec<TrashedBranch>)> {
    Ok((all(daemon, Place::Trash, None).await?, daemon.get::<Trash>("/trash").await?.branches))
}

pub async fn list(daemon: &Daemon) -> Result<Report> {
    let (holes, branches) = contents(daemon).await?;
    let mut json = json!({ "holes": holes });
    let mut tables = Vec::from_iter((!holes.is_empty()).then(|| listing(&holes)));
    if !branches.is_empty() {
        json["branches"] = json!(branches);
        let row = |branch: TrashedBranch| {
            [short_id(&branch.hole_id).into(), branch.node_id, branch.cards.to_string(), branch.title]
        };
        let heading = ["HOLE", "NODE", "CARDS", "DELETED BRANCH"].map(String::from);
        tables.push(table([heading].into_iter().chain(branches.into_iter().map(row))));
    }
    Ok(Report {
        json,
        text: if tables.is_empty() { "The trash is empty.".into() } else { tables.join("\n") },
    })
}

pub async fn delete(daemon: &Daemon, name: &str) -> Result<Report> {
    let hole: Hole =
        daemon.send(Method::DELETE, &hole_route(&find(daemon, name).await?.hole_id, ""), &()).await?;
    let undo = format!("rabbitholectl restore {}", short_id(&hole.hole_id));
    Ok(Report {
        text: format!("Moved {} to the trash. `{undo}` brings it back.", hole.title),
        json: json!(hole),
    })
}

pub async fn restore(daemon: &Daemon, name: &str) -> Result<Report> {
    let hole = find_in(daemon, name, &[Place::Trash]).await?;
    let hole: Hole = daemon.post(&hole_route(&hole.hole_id, "/restore"), &()).await?;
    Ok(Report { text: format!("Restored {}.", hole.title), json: json!(hole) })
}

pub async fn restore_branch(daemon: &Daemon, name: &str, node_id: &str) -> Result<Report> {
    let hole_id = find(daemon, name).await?.hole_id;
    daemon
        .post::<()>(&hole_route(&hole_id, &format!("/nodes/{}/restore", path_segment(node_id))), &())
        .await?;
    Ok(Report {
        text: "Restored the branch.".into(),
        json: json!({ "hole_id": hole_id, "node_id": node_id }),
    })
}

pub async fn erase(daemon: &Daemon, Erase { hole, yes, .. }: Erase) -> Result<Report> {
    let (route, what) = match hole {
        Some(name) => {
            let hole = find_in(daemon, &name, &[Place::List, Place::Trash]).await?;
            (
                hole_route(&hole.hole_id, "/erase"),
                format!("{} ({})", hole.title, count(hole.node_count, "card")),
            )
        }
        None => {
            let (holes, branches) = contents(daemon).await?;
            let cards = branches.iter().map(|branch| branch.cards).sum();
            let what =
                format!("the trash ({} and {})", count(holes.len(), "hole"), count(cards, "other card"));
            ("/trash/erase".into(), what)
        }
    };
    if !yes {
        bail!("Erasing {what} cannot be undone. Add --yes to go ahead.");
    }
    let erased: Erased = daemon.post(&route, &()).await?;
    warn(erased.warnings.clone().unwrap_or_default());
    Ok(Report {
        json: json!(erased),
        text: format!("Erased {what}. Backups and exports still hold the text."),
    })
}
