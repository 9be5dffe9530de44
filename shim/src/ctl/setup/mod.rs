//! `rabbitholectl setup`: registering the shim with the hosts installed here.

mod change;
mod config;
mod entry;
mod files;
mod hosts;
mod survey;

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use anyhow::{Result, bail, ensure};
use rabbithole_home::Home;
use serde::Serialize;
use serde_json::json;

pub use self::survey::{Registration, State, registrations};
use self::{change::Change, entry::Shim, hosts::Host, survey::Survey};
use super::output::{Report, table};
use crate::terminal::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// [default: every one that is installed]
    #[arg(value_name = "HOST", ignore_case = true)]
    hosts: Vec<Host>,
    /// Make the changes without asking
    #[arg(short, long)]
    yes: bool,
    /// Only show the changes
    #[arg(long, conflicts_with = "yes")]
    print: bool,
    /// Take Rabbithole's entry and skill out again
    #[arg(long)]
    remove: bool,
    /// Also install a skill that teaches the agent when to use rh and rabbitholectl
    #[arg(long)]
    skill: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Unchanged,
    Pending,
    Declined,
    Changed,
    Failed,
}

/// What became of one host's entry or skill.
#[derive(Serialize)]
struct Outcome {
    host: &'static str,
    name: &'static str,
    subject: &'static str,
    status: Status,
    file: Option<PathBuf>,
    change: Option<String>,
    backup: Option<PathBuf>,
    error: Option<String>,
    must_quit_first: bool,
}

pub fn run(home: &Home, arguments: Arguments, as_json: bool) -> Result<Report> {
    let hosts = if arguments.hosts.is_empty() { Host::installed() } else { arguments.hosts.clone() };
    let shim = (!arguments.remove).then(|| Shim::find(home)).transpose()?;
    if let (true, Some(shim)) = (hosts.is_empty(), &shim) {
        return no_host(shim, &arguments);
    }
    let (mut outcomes, mut rows, mut next_steps) = (Vec::new(), Vec::new(), Vec::new());
    for host in hosts {
        for (subject, change) in plan(host, shim.as_ref(), arguments.skill) {
            let outcome = settle(host, subject, change, &arguments, as_json);
            rows.push([host.name().into(), summary(&outcome, arguments.remove)]);
            next_steps.extend((outcome.status == Status::Changed).then(|| next_step(host)));
            outcomes.push(outcome);
        }
    }
    let off = registrations(home).into_iter().filter(|host| host.state == State::SwitchedOff);
    super::output::warn(
        off.map(|host| format!("Rabbithole is switched off in {}. Switch it on there.", host.file.display())),
    );
    let any = |status| outcomes.iter().any(|outcome| outcome.status == status);
    let mut text = if rows.is_empty() { "No host was found.".into() } else { table(rows) };
    if any(Status::Changed) {
        next_steps.dedup();
        text += &format!("\n{}", next_steps.join(" "));
        if !arguments.remove {
            text += " Then ask an agent to \"open this in Rabbithole\".";
        }
    }
    Report { json: json!({ "results": outcomes }), text }.print(as_json)?;
    ensure!(!any(Status::Failed), "Not every file could be changed.");
    ensure!(
        arguments.print || !any(Status::Pending),
        "Nothing was changed, since there is no terminal to ask at. Run this again with --yes."
    );
    Ok(Report::SILENT)
}

/// With no shim, plans the removal.
fn plan(host: Host, shim: Option<&Shim>, with_skill: bool) -> Vec<(&'static str, Result<Option<Change>>)> {
    let entry = Survey::of(host).and_then(|survey| match shim {
        Some(shim) => Change::register(&survey, shim),
        None => Change::unregister(&survey),
    });
    let remove = shim.is_none();
    let skills = host.places().ok().and_then(|places| places.skills).filter(|_| with_skill || remove);
    let skill = skills.map(|folder| Change::skill(folder, remove));
    let skill = skill.filter(|change| with_skill || !matches!(change, Ok(None)));
    [("entry", entry)].into_iter().chain(skill.map(|change| ("skill", change))).collect()
}

fn settle(
    host: Host,
    subject: &'static str,
    planned: Result<Option<Change>>,
    arguments: &Arguments,
    as_json: bool,
) -> Outcome {
    let (mut file, mut shown, mut backup) = (None, None, None);
    let status = planned.and_then(|change| {
        let Some(change) = change else { return Ok(Status::Unchanged) };
        let is_asked = !arguments.yes && !arguments.print && io::stdin().is_terminal();
        let preview = printable(&format!("{}: {}\n{}", host.name(), change.file.display(), change.shown()));
        if host.must_quit_first() {
            let name = host.name();
            super::output::warn([format!(
                "Quit {name} first, since it overwrites a change that is made while it runs. \
                 If it was running, quit it and run this again."
            )]);
        }
        (file, shown) = (Some(change.file.clone()), Some(change.shown()));
        if is_asked {
            eprint!("{preview}");
            if !confirm(change.question)? {
                return Ok(Status::Declined);
            }
        } else if !as_json {
            // A reader that has left must not keep the change from being made.
            let _ = io::Write::write_all(&mut io::stdout(), format!("{preview}\n").as_bytes());
        }
        if !is_asked && !arguments.yes {
            return Ok(Status::Pending);
        }
        backup = change.make()?;
        Ok(Status::Changed)
    });
    let error = status.as_ref().err().map(|error| format!("{error:#}"));
    let status = status.unwrap_or(Status::Failed);
    Outcome {
        host: host.id(),
        name: host.name(),
        subject,
        status,
        file,
        change: shown,
        backup,
        error,
        must_quit_first: host.must_quit_first(),
    }
}

fn confirm(question: &str) -> io::Result<bool> {
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    eprintln!();
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn summary(outcome: &Outcome, remove: bool) -> String {
    let subject = outcome.subject;
    let words = match (outcome.status, remove) {
        (Status::Failed, _) => return outcome.error.clone().unwrap_or_default(),
        (Status::Unchanged, false) => "is up to date",
        (Status::Unchanged, true) => "is not there",
        (Status::Pending, false) => "would be written",
        (Status::Pending, true) => "would be removed",
        (Status::Declined, _) => "was left as it is",
        (Status::Changed, false) => "was written",
        (Status::Changed, true) => "was removed",
    };
    let backup = outcome.backup.as_ref().map(|path| format!(" The old file is {}", path.display()));
    format!("Our {subject} {words}.{}", backup.unwrap_or_default())
}

fn next_step(host: Host) -> String {
    match host.must_quit_first() {
        true => format!("Start {}.", host.name()),
        false => format!("Restart {}.", host.name()),
    }
}

fn no_host(shim: &Shim, arguments: &Arguments) -> Result<Report> {
    let config = json!({ "mcpServers": { entry::NAME: shim.entry(Host::Cursor, None) } });
    let text = format!(
        "No host was found. Name one, as in `rabbitholectl setup codex`, or give another MCP client this:\n{config:#}"
    );
    if !arguments.print {
        bail!(text);
    }
    Ok(Report { json: json!({ "results": [], "config": config }), text })
}
