//! Opening a link in the person's browser.

use std::{collections::HashMap, env, fs, path::Path, process::Stdio, time::Duration};

use tokio::{io::AsyncReadExt, process::Command, time::timeout};

use crate::{
    client::{self, Daemon, service::usual_runtime_dir},
    tunnel,
};

pub const FAILED: &str = "No browser could be opened. Open the link yourself.";
/// What a browser needs from the login, and some hosts strip.
pub const LOGIN_VARIABLES: [&str; 10] = [
    "BROWSER",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "SSH_CONNECTION",
    "WSL_DISTRO_NAME",
    "WSL_INTEROP",
];
const USUAL_OPENER: &str = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
/// The second is for a PATH without Windows' folders.
const POWERSHELLS: [&str; 2] =
    ["powershell.exe", "/mnt/c/Windows/System32/WindowsPowerShell/v1.0/powershell.exe"];
/// An opener that has not failed by now is the browser itself.
const FAILS_WITHIN: Duration = Duration::from_millis(1500);
/// Runs its arguments outside our process tree, which hosts kill, and reports how they ended.
const LAUNCHER: &str = r#"("$@" >/dev/null 2>&1; echo $?) &"#;

/// The variables of the person's login that bear on a browser.
pub struct Login(HashMap<String, String>);

pub fn is_disabled() -> bool {
    env::var("RABBITHOLE_NO_BROWSER").is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false"))
}

pub struct Shown {
    /// For the person. The browser was given another, since each link signs in only once.
    pub url: String,
    pub has_failed: bool,
    pub tunnel: Option<String>,
}

/// Opens a hole, or with none the home page.
pub async fn show(daemon: &Daemon, hole_id: Option<&str>, no_browser: bool) -> client::Result<Shown> {
    let url = daemon.link(hole_id).await?;
    if no_browser || is_disabled() {
        return Ok(Shown { tunnel: tunnel_over_ssh(&url), has_failed: false, url });
    }
    let has_failed = !open(&daemon.link(hole_id).await?).await;
    Ok(Shown { tunnel: if has_failed { tunnel_to(&url).await } else { None }, has_failed, url })
}

/// False when no browser could be opened.
pub async fn open(url: &str) -> bool {
    let login = Login::recover().await;
    for opener in login.openers(url) {
        if login.launch(&opener).await {
            return true;
        }
    }
    false
}

/// For a link that could not be opened, where the person's browser may be on another machine.
pub async fn tunnel_to(url: &str) -> Option<String> {
    let login = Login::recover().await;
    if (login.has_screen() || login.is_in_wsl()) && !login.is_over_ssh() {
        return None;
    }
    tunnel::command(url, login.get("SSH_CONNECTION"))
}

/// For a link that is only printed.
pub fn tunnel_over_ssh(url: &str) -> Option<String> {
    tunnel::command(url, Some(Login::own().get("SSH_CONNECTION")?))
}

impl Login {
    fn own() -> Self {
        let variable = |name: &str| Some((name.to_owned(), env::var(name).ok().filter(|it| !it.is_empty())?));
        Self(LOGIN_VARIABLES.into_iter().filter_map(variable).collect())
    }

    /// Our own variables, and where they do not say where the person is, those of the processes that
    /// started us or of the user's service manager.
    pub async fn recover() -> Self {
        let mut login = Self::own();
        let is_placed = |login: &Self| login.is_over_ssh() || login.has_screen();
        let mut ancestor = Some(std::os::unix::process::parent_id());
        while let Some(pid) = ancestor.filter(|pid| *pid > 1 && !is_placed(&login)) {
            login.fill(&fs::read(format!("/proc/{pid}/environ")).unwrap_or_default(), '\0');
            ancestor = parent_of(pid);
        }
        if !is_placed(&login) {
            let mut command = Command::new("systemctl");
            command.args(["--user", "show-environment"]).env("XDG_RUNTIME_DIR", usual_runtime_dir());
            let listing = command.envs(&login.0).stdin(Stdio::null()).kill_on_drop(true).output();
            if let Ok(Ok(output)) = timeout(FAILS_WITHIN, listing).await {
                login.fill(&output.stdout, '\n');
            }
        }
        login
    }

    fn fill(&mut self, listing: &[u8], separator: char) {
        let listing = String::from_utf8_lossy(listing);
        for (name, value) in listing.split(separator).filter_map(|line| line.split_once('=')) {
            if LOGIN_VARIABLES.contains(&name) && !value.is_empty() {
                self.0.entry(name.into()).or_insert_with(|| value.into());
            }
        }
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn is_over_ssh(&self) -> bool {
        self.get("SSH_CONNECTION").is_some()
    }

    /// One that the person is looking at. Over SSH, `:0` is this machine's, and `localhost:10` theirs.
    fn has_screen(&self) -> bool {
        match self.get("DISPLAY") {
            _ if cfg!(target_os = "macos") => !self.is_over_ssh(),
            display if self.is_over_ssh() => display.is_some_and(|display| !display.starts_with(':')),
            display => display.or(self.get("WAYLAND_DISPLAY")).is_some(),
        }
    }

    /// A host may have stripped the variables, but the kernel's name stays.
    fn is_in_wsl(&self) -> bool {
        let kernel = || fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default().to_lowercase();
        self.get("WSL_DISTRO_NAME").or(self.get("WSL_INTEROP")).is_some() || kernel().contains("microsoft")
    }

    /// In WSL the person's browser is Windows' own, although WSLg sets DISPLAY. `wslview` is often missing,
    /// and `explorer.exe` reports a failure when it succeeds.
    fn windows_opener(&self, url: &str) -> Option<Vec<String>> {
        if !self.is_in_wsl() || self.is_over_ssh() {
            return None;
        }
        let program = POWERSHELLS.into_iter().find(|program| which::which(program).is_ok())?;
        let script = format!("Start-Process '{}'", url.replace('\'', "''"));
        Some([program, "-NoProfile", "-NonInteractive", "-Command", &script].map(String::from).into())
    }

    /// `BROWSER` is a path, or by convention commands between colons with `%s` for the address.
    pub fn openers(&self, url: &str) -> Vec<Vec<String>> {
        let commands = match self.get("BROWSER") {
            Some(path) if Path::new(path).is_file() => vec![vec![path.into()]],
            Some(list) => {
                list.split(':').filter_map(shlex::split).filter(|words| !words.is_empty()).collect()
            }
            None if self.has_screen() => vec![vec![USUAL_OPENER.into()]],
            None => Vec::new(),
        };
        let with_url = |mut words: Vec<String>| {
            if !words.iter().any(|word| word.contains("%s")) {
                words.push("%s".into());
            }
            words.iter().map(|word| word.replace("%s", url)).collect()
        };
        let windows = self.get("BROWSER").is_none().then(|| self.windows_opener(url)).flatten();
        windows.into_iter().chain(commands.into_iter().map(with_url)).collect()
    }

    async fn launch(&self, opener: &[String]) -> bool {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", LAUNCHER, "sh"]).args(opener).envs(&self.0).process_group(0);
        let launched = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let Some(mut report) = launched.ok().and_then(|mut child| child.stdout.take()) else { return false };
        timeout(FAILS_WITHIN, report.read_u8())
            .await
            .map_or(true, |status| status.is_ok_and(|digit| digit == b'0'))
    }
}

fn parent_of(pid: u32) -> Option<u32> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()
}
