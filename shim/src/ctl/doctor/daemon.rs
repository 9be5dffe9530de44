//! The daemon's own checks, and what can be learnt of its folder when it cannot start.

use std::{fs, io, time::Duration};

use rabbithole_home::{Home, is_newer, version};
use rabbithole_text::line_at;
use rabbithole_wire::{
    Status,
    checks::{Check, Checks},
};
use tokio::time::timeout;

use crate::client::Daemon;

/// Enough to read a large database, and to wait for endpoints that say nothing.
const CHECKS_WITHIN: Duration = Duration::from_secs(120);

/// Starts the daemon, which is the only way to know that it can start. Its own check comes first.
pub async fn check(daemon: &Daemon) -> (Option<Status>, Vec<Check>) {
    let home = daemon.home();
    let (status, mut checks) = match daemon.get::<Status>("/status").await {
        Ok(status) => {
            let mut checks = vec![running(&status)];
            checks.extend(own_checks(daemon).await);
            (Some(status), checks)
        }
        Err(error) => {
            let fix = "Put that right, then run `rabbitholectl doctor` again for the checks that need the daemon. \
                       `rabbitholectl logs` may have more.";
            let failure = Check::failed("daemon", error.to_string(), fix);
            (None, [failure].into_iter().chain(settings_syntax(home)).collect())
        }
    };
    checks.extend(variables(home));
    (status, checks)
}

fn running(status: &Status) -> Check {
    let detail = format!("running, version {}, process {}", status.version, status.pid);
    if status.version == version() {
        return Check::ok("daemon", detail);
    }
    let fix = if is_newer(&status.version, version()) {
        "Upgrade this copy, or use the rabbitholectl beside the daemon."
    } else {
        "Install all four programs from one release, then run `rabbitholectl restart`."
    };
    Check::warning("daemon", format!("{detail}, but this program is {}", version()), fix)
}

async fn own_checks(daemon: &Daemon) -> Vec<Check> {
    let cause = match timeout(CHECKS_WITHIN, daemon.get::<Checks>("/checks")).await {
        Ok(Ok(Checks { checks })) => return checks,
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it took too long".into(),
    };
    let detail = format!("the daemon did not check itself: {cause}");
    vec![Check::failed("checks", detail, "Run `rabbitholectl restart`, and try again.")]
}

/// Only the daemon knows the settings' names. No line is quoted, since it may hold a key.
fn settings_syntax(home: &Home) -> Option<Check> {
    let cause = match fs::read_to_string(home.settings()) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return None;
        }
        Err(error) => error.to_string(),
        Ok(text) => {
            let error = text.parse::<toml_edit::DocumentMut>().err()?;
            let line = line_at(&text, error.span().map_or(0, |span| span.start)) + 1;
            format!("line {line}: {}", error.message())
        }
    };
    Some(Check::failed("settings", format!("{}: {cause}", home.settings().display()), "Correct the file."))
}

fn variables(home: &Home) -> Option<Check> {
    let path = home.variables_file();
    let cause = match (fs::read(&path), home.variables().bad_lines.first()) {
        (Err(_), _) if !path.exists() => return None,
        (Err(error), _) => error.to_string(),
        (_, Some(line)) => format!("line {line} is not NAME=value"),
        (_, None) => return Some(Check::ok("variables", path.display().to_string())),
    };
    let fix = "Correct the file, then run `rabbitholectl restart`.";
    Some(Check::failed("variables", format!("{}: {cause}", path.display()), fix))
}
