//! A directory's user service. It is installed if its file exists.

mod control;
mod definition;

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

use rabbithole_home::{Home, resolve_path};
use serde::{Deserialize, Serialize};

pub use self::control::ControlError;
use self::definition::Definition;
use crate::whole_files;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Manager {
    Systemd,
    Launchd,
}

impl Manager {
    pub fn name(self) -> &'static str {
        match self {
            Self::Systemd => "systemd",
            Self::Launchd => "launchd",
        }
    }

    fn tool(self) -> &'static str {
        match self {
            Self::Systemd => "systemctl",
            Self::Launchd => "launchctl",
        }
    }

    fn of_this_machine() -> Self {
        let [usual, other] = if cfg!(target_os = "macos") {
            [Self::Launchd, Self::Systemd]
        } else {
            [Self::Systemd, Self::Launchd]
        };
        [usual, other].into_iter().find(|manager| which::which(manager.tool()).is_ok()).unwrap_or(usual)
    }
}

/// Kept in the directory too, because hosts strip the variables that these are worked out from.
#[derive(Serialize, Deserialize)]
pub struct Service {
    pub manager: Manager,
    pub name: String,
    pub file: PathBuf,
    /// Where systemd listens.
    runtime_dir: PathBuf,
}

impl Service {
    pub fn installed(home: &Home) -> Option<Self> {
        Self::locate(home).ok().filter(Self::is_installed)
    }

    /// The service that the directory has, or would get.
    pub fn locate(home: &Home) -> io::Result<Self> {
        let name = home.label().map_or("rabbithole".into(), |label| format!("rabbithole-{label}"));
        let folder_from =
            |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        let runtime_dir = folder_from("XDG_RUNTIME_DIR");
        let recorded =
            fs::read(home.service_record()).ok().and_then(|json| serde_json::from_slice(&json).ok());
        // A copy of the directory has the original's record.
        if let Some(service) = recorded.filter(|it: &Self| it.name == name && it.is_installed()) {
            return Ok(Self { runtime_dir: runtime_dir.unwrap_or(service.runtime_dir), ..service });
        }
        let manager = Manager::of_this_machine();
        let file = match manager {
            Manager::Systemd => folder_from("XDG_CONFIG_HOME")
                .map_or_else(|| resolve_path("~/.config".as_ref()), Ok)?
                .join(format!("systemd/user/{name}.service")),
            Manager::Launchd => {
                resolve_path("~/Library/LaunchAgents".as_ref())?.join(format!("{name}.plist"))
            }
        };
        Ok(Self { manager, name, file, runtime_dir: runtime_dir.unwrap_or_else(usual_runtime_dir) })
    }

    pub fn is_installed(&self) -> bool {
        self.file.is_file()
    }

    /// The file's text. The daemon gets our PATH, to find the programs that the person's shell finds.
    pub fn define(&self, home: &Home, program: &Path) -> io::Result<String> {
        let search_path = env::var("PATH").unwrap_or_else(|_| "/usr/local/bin:/usr/bin:/bin".into());
        let is_lasting = |folder: &&str| folder.starts_with('/') && !folder.contains(char::is_control);
        Ok(self.manager.render(Definition {
            name: &self.name,
            program: plain(program)?,
            dir: plain(home.dir())?,
            search_path: &search_path.split(':').filter(is_lasting).collect::<Vec<_>>().join(":"),
        }))
    }

    pub fn write(&self, home: &Home, text: &str) -> io::Result<()> {
        whole_files::write(&self.file, text)?;
        whole_files::write(&home.service_record(), serde_json::to_vec(self)?)
    }

    /// Leaves the manager with no trace of it, as far as it can be reached.
    pub async fn remove(&self, home: &Home) -> io::Result<()> {
        self.stop().await.ok();
        if self.disable().await.is_err() {
            let link = self.file.with_file_name(format!("default.target.wants/{}.service", self.name));
            fs::remove_file(link).ok();
        }
        fs::remove_file(home.service_record()).ok();
        fs::remove_file(&self.file).or_else(|error| if self.is_installed() { Err(error) } else { Ok(()) })?;
        self.reload().await.ok();
        self.forget_failures().await.ok();
        Ok(())
    }

    /// The daemon that the file names.
    pub fn program(&self) -> Option<PathBuf> {
        self.manager.program_in(&fs::read_to_string(&self.file).ok()?).map(Into::into)
    }

    /// Changes nothing else in the file.
    pub fn change_program(&self, from: &Path, to: &Path) -> io::Result<()> {
        let [from, to] = [plain(from)?, plain(to)?].map(|program| self.manager.spell_program(program));
        whole_files::write(&self.file, fs::read_to_string(&self.file)?.replacen(&from, &to, 1))
    }
}

pub fn usual_runtime_dir() -> PathBuf {
    format!("/run/user/{}", rustix::process::getuid().as_raw()).into()
}

fn plain(path: &Path) -> io::Result<&str> {
    path.to_str().filter(|text| !text.contains(char::is_control)).ok_or_else(|| {
        io::Error::other(format!("{path:?} has characters that a service's file cannot hold. Rename it."))
    })
}
