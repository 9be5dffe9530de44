//! `rabbitholectl service`.

use std::env;

use anyhow::{Result, bail};
use rabbithole_home::Home;
use serde_json::json;

use super::output::{Report, table, warn};
use crate::client::{Daemon, Error, service::Service};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start the daemon at login and after a crash; agents notice nothing
    Install {
        /// Only print the unit or plist
        #[arg(long)]
        print: bool,
    },
    /// Remove the service, and keep every hole
    Uninstall,
    /// Say whether the service is installed and running
    Status,
}

pub async fn run(daemon: &Daemon, command: Command) -> Result<Report> {
    let service = Service::locate(daemon.home())?;
    match command {
        Command::Install { print: true } => {
            let text = daemon.define_service(&service)?;
            Ok(Report { json: json!({ "file": service.file.to_string_lossy(), "text": text }), text })
        }
        Command::Install { print: false } => install(daemon, &service).await,
        Command::Uninstall => uninstall(daemon, &service).await,
        Command::Status => status(daemon, &service).await,
    }
}

async fn install(daemon: &Daemon, service: &Service) -> Result<Report> {
    if let Err(cause) = service.reach_manager().await {
        bail!(
            "There is no service manager for this user ({cause}), so nothing was installed. Rabbithole works \
             without one: the daemon starts when something needs it."
        );
    }
    daemon.install_service(service).await?;
    let left_behind = variables_left_behind(daemon.home());
    if !left_behind.is_empty() {
        let (names, file) = (left_behind.join(", "), daemon.home().variables_file());
        warn([format!(
            "A service does not get this shell's {names}. Put what the daemon needs in {} as NAME=value, then \
             run `rabbitholectl restart`.",
            file.display()
        )]);
    }
    status(daemon, service).await
}

/// Those that a daemon started from this shell might have used.
fn variables_left_behind(home: &Home) -> Vec<String> {
    const ENDINGS: [&str; 5] = ["_API_KEY", "_BASE_URL", "_MODEL", "HTTP_PROXY", "HTTPS_PROXY"];
    const NAMES: [&str; 3] = ["HF_ENDPOINT", "JOB_WORKERS", "OCR_LANG"];
    let kept = home.variables().set;
    let matters = |name: &str| NAMES.contains(&name) || ENDINGS.iter().any(|end| name.ends_with(end));
    env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().filter(|_| !value.is_empty()))
        .filter(|name| matters(&name.to_uppercase()) && !kept.iter().any(|(other, _)| other == name))
        .collect()
}

async fn uninstall(daemon: &Daemon, service: &Service) -> Result<Report> {
    let removed = service.is_installed();
    let text = if removed {
        daemon.uninstall_service(service).await?;
        "Removed the service. Your holes are kept, and the daemon starts when something needs it."
    } else {
        "No service is installed for this folder."
    };
    Ok(Report { json: json!({ "installed": false, "removed": removed }), text: text.into() })
}

async fn status(daemon: &Daemon, service: &Service) -> Result<Report> {
    let (manager, installed) = (service.manager.name(), service.is_installed());
    let reached = service.reach_manager().await;
    let state = if installed && reached.is_ok() { Some(service.state().await?) } else { None };
    let pid = match daemon.status().await {
        Err(frozen @ Error::Frozen(_)) => return Err(frozen.into()),
        status => status.ok().flatten().map(|status| status.pid),
    };
    let managed = pid.is_some() && state.as_ref().is_some_and(|state| state.pid == pid);
    let [file, program] = [installed.then(|| service.file.clone()), service.program()]
        .map(|path| Some(path?.display().to_string()));

    let about_service = match (&state, &reached) {
        (Some(state), _) if state.starts_at_login => {
            format!("{}, {}, starts at login", service.name, state.word)
        }
        (Some(state), _) => format!("{}, {}, does not start at login", service.name, state.word),
        _ if installed => format!("{}, installed", service.name),
        (_, Ok(())) => "not installed; `rabbitholectl service install` adds it".into(),
        (_, Err(_)) => "not installed".into(),
    };
    let about_daemon = match pid {
        Some(pid) if managed => format!("running under {manager}, process {pid}"),
        Some(pid) => format!("running on its own, process {pid}"),
        None => "not running; it starts when something needs it".into(),
    };
    let rows = [
        (
            "Manager",
            Some(reached.as_ref().map_or_else(|cause| format!("none ({cause})"), |()| manager.into())),
        ),
        ("Service", Some(about_service)),
        ("File", file.clone()),
        ("Program", program.clone()),
        ("Daemon", Some(about_daemon)),
    ];
    Ok(Report {
        text: table(rows.into_iter().filter_map(|(name, value)| Some([name.into(), value?]))),
        json: json!({
            "manager": reached.is_ok().then_some(manager), "installed": installed, "name": service.name,
            "file": file, "program": program, "enabled": state.as_ref().is_some_and(|state| state.starts_at_login),
            "state": state.map(|state| state.word), "running": pid.is_some(), "managed": managed, "pid": pid,
        }),
    })
}
