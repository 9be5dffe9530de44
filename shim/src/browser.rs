//! Opening a link in the person's browser.

use std::{collections::HashMap, env, fs, path::Path, process::Stdio, time::Duration};

use tokio::{io::AsyncReadExt, process::Command, time::timeout};

/// What a browser needs from the login, and some hosts strip.
const LOGIN_VARIABLES: [&str; 8] = [
    "BROWSER",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "SSH_CONNECTION",
];
/// An opener that has not failed by now is the browser itself.
const FAILS_WITHIN: Duration = Duration::from_millis(1500);
/// Runs its arguments outside our process tree, which hosts kill, and reports how they ended.
const LAUNCHER: &str = r#"("$@" >/dev/null 2>&1; echo $?) &"#;

type Login = HashMap<String, String>;

pub fn is_disabled() -> bool {
    env::var("RABBITHOLE_NO_BROWSER").is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false"))
}

/// False when no browser could be opened.
pub async fn open(url: &str) -> bool {
    let login = login().await;
    for opener in openers(&login, url) {
        if launch(&opener, &login).await {
            return true;
        }
    }
    false
}

fn has_display(login: &Login) -> bool {
    login.contains_key("DISPLAY") || login.contains_key("WAYLAND_DISPLAY")
}

/// `BROWSER` is a path, or by convention commands between colons with `%s` for the address.
fn openers(login: &Login, url: &str) -> Vec<Vec<String>> {
    let commands = match login.get("BROWSER") {
        Some(path) if Path::new(path).is_file() => vec![vec![path.clone()]],
        Some(list) => list.split(':').filter_map(shlex::split).filter(|words| !words.is_empty()).collect(),
        None if has_display(login) && !cfg!(target_os = "macos") => vec![vec!["xdg-open".into()]],
        None if cfg!(target_os = "macos") && !login.contains_key("SSH_CONNECTION") => {
            vec![vec!["open".into()]]
        }
        None => Vec::new(),
    };
    let with_url = |mut words: Vec<String>| {
        if !words.iter().any(|word| word.contains("%s")) {
            words.push("%s".into());
        }
        words.iter().map(|word| word.replace("%s", url)).collect()
    };
    commands.into_iter().map(with_url).collect()
}

async fn launch(opener: &[String], login: &Login) -> bool {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", LAUNCHER, "sh"]).args(opener).envs(login).process_group(0);
    let launched = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let Some(mut report) = launched.ok().and_then(|mut child| child.stdout.take()) else { return false };
    timeout(FAILS_WITHIN, report.read_u8())
        .await
        .map_or(true, |status| status.is_ok_and(|digit| digit == b'0'))
}

/// Our own variables, and where they have no display, those of the processes that started us or of
/// the user's service manager.
async fn login() -> Login {
    let mut login: Login =
        LOGIN_VARIABLES.iter().filter_map(|name| Some((name.to_string(), env::var(name).ok()?))).collect();
    login.retain(|_, value| !value.is_empty());
    let mut ancestor = Some(std::os::unix::process::parent_id());
    while let Some(pid) = ancestor.filter(|pid| *pid > 1 && !has_display(&login)) {
        fill(&mut login, &fs::read(format!("/proc/{pid}/environ")).unwrap_or_default(), '\0');
        ancestor = parent_of(pid);
    }
    // Over SSH the manager's display is a screen that the person is not looking at.
    if !has_display(&login) && !login.contains_key("SSH_CONNECTION") {
        let runtime_dir = format!("/run/user/{}", rustix::process::getuid().as_raw());
        let mut command = Command::new("systemctl");
        command.args(["--user", "show-environment"]).env("XDG_RUNTIME_DIR", runtime_dir).envs(&login);
        if let Ok(Ok(output)) =
            timeout(FAILS_WITHIN, command.stdin(Stdio::null()).kill_on_drop(true).output()).await
        {
            fill(&mut login, &output.stdout, '\n');
        }
    }
    login
}

fn fill(login: &mut Login, listing: &[u8], separator: char) {
    for (name, value) in
        String::from_utf8_lossy(listing).split(separator).filter_map(|line| line.split_once('='))
    {
        if LOGIN_VARIABLES.contains(&name) && !value.is_empty() {
            login.entry(name.into()).or_insert_with(|| value.into());
        }
    }
}

fn parent_of(pid: u32) -> Option<u32> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()
}
