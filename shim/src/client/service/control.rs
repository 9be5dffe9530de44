//! What is said to `systemctl` and `launchctl`.

use std::{process::Stdio, time::Duration};

use tokio::{
    process::Command,
    time::{sleep, timeout},
};

use super::{Manager, Service};

/// Well within the time that other front doors wait for the start lock.
const ANSWER_WITHIN: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
pub enum ControlError {
    #[error("{0} did not answer in time")]
    Slow(&'static str),
    #[error("{0}")]
    Failed(String),
}

type Result<T = ()> = std::result::Result<T, ControlError>;

pub struct State {
    /// The manager's own word.
    pub word: String,
    pub pid: Option<u32>,
    pub starts_at_login: bool,
}

impl Service {
    pub async fn reach_manager(&self) -> Result {
        match self.manager {
            Manager::Systemd => self.tell(&["show", "--property=Version"]).await,
            Manager::Launchd => self.tell(&["print", &domain()]).await,
        }
    }

    /// Has the manager read the file again. launchd does so at the next start.
    pub async fn reload(&self) -> Result {
        match self.manager {
            Manager::Systemd => self.tell(&["daemon-reload"]).await,
            Manager::Launchd => self.stop().await.or(Ok(())),
        }
    }

    pub async fn enable(&self) -> Result {
        match self.manager {
            // By path, since the manager's idea of the configuration folder may not be the shell's.
            Manager::Systemd => self.tell(&["enable", &self.file.to_string_lossy()]).await,
            Manager::Launchd => self.tell(&["enable", &self.target()]).await,
        }
    }

    /// launchd needs only the file removed; its `disable` would outlast it.
    pub async fn disable(&self) -> Result {
        match self.manager {
            Manager::Systemd => self.tell(&["disable", &self.target()]).await,
            Manager::Launchd => Ok(()),
        }
    }

    /// `anew` is for a manager that believes the daemon to be running.
    pub async fn start(&self, anew: bool) -> Result {
        let target = self.target();
        match self.manager {
            Manager::Systemd => {
                // A start that someone asks for does not count as a crash loop.
                self.forget_failures().await?;
                self.tell(&[if anew { "restart" } else { "start" }, &target]).await
            }
            Manager::Launchd => {
                let kick: &[&str] =
                    if anew { &["kickstart", "-k", &target] } else { &["kickstart", &target] };
                match self.tell(kick).await {
                    Err(ControlError::Failed(_)) => {
                        // Someone else may just have booted it out.
                        self.unloaded().await?;
                        self.tell(&["bootstrap", &domain(), &self.file.to_string_lossy()]).await
                    }
                    kicked => kicked,
                }
            }
        }
    }

    /// Also calls off a restart that is due. The service still starts at the next login.
    pub async fn stop(&self) -> Result {
        match self.manager {
            Manager::Systemd => self.tell(&["stop", &self.target()]).await,
            Manager::Launchd => {
                self.tell(&["bootout", &self.target()]).await?;
                self.unloaded().await
            }
        }
    }

    /// `bootout` returns while the job is still on its way out, and `bootstrap` fails until it has gone.
    async fn unloaded(&self) -> Result {
        let waiting = async {
            while self.tell(&["print", &self.target()]).await.is_ok() {
                sleep(LOOK_EVERY).await;
            }
        };
        timeout(ANSWER_WITHIN, waiting).await.map_err(|_| ControlError::Slow(self.manager.tool()))
    }

    pub async fn forget_failures(&self) -> Result {
        if self.manager == Manager::Systemd
            && let Err(slow @ ControlError::Slow(_)) = self.tell(&["reset-failed", &self.target()]).await
        {
            return Err(slow);
        }
        Ok(())
    }

    pub async fn state(&self) -> Result<State> {
        let (listing, word, pid, starts_at_login) = match self.manager {
            Manager::Systemd => {
                let listing = self
                    .ask(&["show", "--property=ActiveState,MainPID,UnitFileState", &self.target()])
                    .await?;
                let is_enabled = field(&listing, "UnitFileState") == Some("enabled");
                (listing, "ActiveState", "MainPID", is_enabled)
            }
            Manager::Launchd => {
                let disabled = self.ask(&["print-disabled", &domain()]).await?;
                let is_disabled =
                    matches!(field(&disabled, &format!("\"{}\"", self.name)), Some("> true" | "> disabled"));
                let listing = self.ask(&["print", &self.target()]).await.unwrap_or_default();
                (listing, "state", "pid", !is_disabled)
            }
        };
        Ok(State {
            word: field(&listing, word).unwrap_or("not loaded").into(),
            pid: field(&listing, pid).and_then(|pid| pid.parse().ok()).filter(|pid| *pid != 0),
            starts_at_login,
        })
    }

    /// The command that shows the manager's side of a failure.
    pub fn inspection(&self) -> String {
        match self.manager {
            Manager::Systemd => format!("systemctl --user status {}", self.target()),
            Manager::Launchd => format!("launchctl print {}", self.target()),
        }
    }

    fn target(&self) -> String {
        match self.manager {
            Manager::Systemd => format!("{}.service", self.name),
            Manager::Launchd => format!("{}/{}", domain(), self.name),
        }
    }

    async fn tell(&self, words: &[&str]) -> Result {
        self.ask(words).await.map(drop)
    }

    async fn ask(&self, words: &[&str]) -> Result<String> {
        let tool = self.manager.tool();
        let mut command = Command::new(tool);
        if self.manager == Manager::Systemd {
            command.arg("--user").env("XDG_RUNTIME_DIR", &self.runtime_dir);
        }
        command.args(words).env_remove("NOTIFY_SOCKET").stdin(Stdio::null()).kill_on_drop(true);
        let output = timeout(ANSWER_WITHIN, command.output()).await.map_err(|_| ControlError::Slow(tool))?;
        let output =
            output.map_err(|error| ControlError::Failed(format!("{tool} cannot be run: {error}")))?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint = complaint.lines().next().unwrap_or("it failed").trim_end_matches('.');
        Err(ControlError::Failed(format!("{tool}: {complaint}")))
    }
}

fn domain() -> String {
    format!("gui/{}", rustix::process::getuid().as_raw())
}

fn field<'a>(listing: &'a str, name: &str) -> Option<&'a str> {
    let mut fields = listing.lines().filter_map(|line| line.split_once('='));
    fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}
