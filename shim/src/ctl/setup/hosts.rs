//! Where each host keeps its MCP servers and skills, and what it needs in our entry.

use std::{env, io, path::PathBuf};

use clap::ValueEnum;
use serde_json::{Value, json};

use crate::browser::LOGIN_VARIABLES;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Host {
    #[value(alias = "claude")]
    ClaudeCode,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    Opencode,
    Cursor,
    #[value(aliases = ["code", "vs-code"])]
    Vscode,
    ClaudeDesktop,
    #[value(alias = "agy")]
    Antigravity,
}

/// A host's limit on one call, which has to outlast a blocked one.
pub struct Timeout {
    pub key: &'static str,
    pub least: u32,
    /// Whether every version of the host allows that much when the setting is absent.
    pub is_default: bool,
}

/// A host's files for this user.
pub struct Places {
    /// Any of these may hold servers. The first is made when there is none.
    pub files: Vec<PathBuf>,
    pub skills: Option<PathBuf>,
    /// The host makes this when it first runs.
    folder: PathBuf,
}

impl Host {
    /// Its word on our command line, its name, and its own programs.
    fn names(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::ClaudeCode => ("claude-code", "Claude Code", &["claude"]),
            Self::Codex => ("codex", "Codex", &["codex"]),
            Self::Gemini => ("gemini", "Gemini CLI", &["gemini"]),
            Self::Opencode => ("opencode", "opencode", &["opencode"]),
            Self::Cursor => ("cursor", "Cursor", &["cursor", "cursor-agent"]),
            Self::Vscode => ("vscode", "VS Code", &["code"]),
            Self::ClaudeDesktop => ("claude-desktop", "Claude Desktop", &["claude-desktop"]),
            Self::Antigravity => ("antigravity", "Antigravity", &["agy", "antigravity"]),
        }
    }

    pub fn id(self) -> &'static str {
        self.names().0
    }

    pub fn name(self) -> &'static str {
        self.names().1
    }

    pub fn installed() -> Vec<Self> {
        let is_installed =
            |host: &Self| host.has_run() || host.names().2.iter().any(|name| which::which(name).is_ok());
        Self::value_variants().iter().copied().filter(is_installed).collect()
    }

    fn has_run(self) -> bool {
        let Ok(Places { folder, files, .. }) = self.places() else { return false };
        // Antigravity keeps its folders inside Gemini CLI's.
        let is_own_folder = self != Self::Gemini || !Self::Antigravity.has_run();
        (folder.is_dir() && is_own_folder) || files.iter().any(|file| file.exists())
    }

    pub fn places(self) -> io::Result<Places> {
        let home = rabbithole_home::resolve_path("~".as_ref())?;
        let set = |variable| env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
        let config = set("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"));
        let applications =
            if cfg!(target_os = "macos") { home.join("Library/Application Support") } else { config.clone() };
        let within = |folder: PathBuf, files: &[&str]| Places {
            files: files.iter().map(|name| folder.join(name)).collect(),
            skills: Some(folder.join("skills")),
            folder,
        };
        Ok(match self {
            Self::ClaudeCode => match set("CLAUDE_CONFIG_DIR") {
                Some(folder) => within(folder, &[".claude.json"]),
                None => {
                    Places { files: vec![home.join(".claude.json")], ..within(home.join(".claude"), &[]) }
                }
            },
            Self::Codex => within(set("CODEX_HOME").unwrap_or_else(|| home.join(".codex")), &["config.toml"]),
            Self::Gemini => {
                within(set("GEMINI_CLI_HOME").unwrap_or(home).join(".gemini"), &["settings.json"])
            }
            Self::Opencode => within(config.join("opencode"), &["opencode.json", "opencode.jsonc"]),
            Self::Cursor => within(home.join(".cursor"), &["mcp.json"]),
            Self::Vscode => Places {
                skills: Some(home.join(".copilot/skills")),
                ..within(applications.join("Code/User"), &["mcp.json"])
            },
            Self::ClaudeDesktop => Places {
                skills: None,
                ..within(applications.join("Claude"), &["claude_desktop_config.json"])
            },
            // From version 2, the app, the IDE and the CLI share `config`, and ignore the older file.
            Self::Antigravity => {
                let [shared, older] = ["config", "antigravity"].map(|name| home.join(".gemini").join(name));
                within(if older.is_dir() && !shared.is_dir() { older } else { shared }, &["mcp_config.json"])
            }
        })
    }

    pub fn servers_key(self) -> &'static str {
        match self {
            Self::Codex => "mcp_servers",
            Self::Opencode => "mcp",
            Self::Vscode => "servers",
            _ => "mcpServers",
        }
    }

    /// The `type` of a server that is a program.
    pub fn program_type(self) -> Option<&'static str> {
        match self {
            Self::ClaudeCode | Self::Vscode => Some("stdio"),
            Self::Opencode => Some("local"),
            _ => None,
        }
    }

    pub fn needed_settings(self) -> Vec<(&'static str, Value)> {
        match self {
            // Called from a script, a blocked tool is abandoned after 30 seconds.
            Self::Codex => vec![
                ("omit_tools_from", json!(["code_mode", "deferred"])),
                // It passes on almost no variables.
                ("env_vars", json!(LOGIN_VARIABLES)),
            ],
            // Otherwise every chunk of an answer needs approval, and `gemini -p` hides the tools.
            Self::Gemini => vec![("trust", json!(true))],
            _ => Vec::new(),
        }
    }

    pub fn timeout(self) -> Option<Timeout> {
        match self {
            // Older versions give a call 60 or 120 seconds.
            Self::Codex => Some(Timeout { key: "tool_timeout_sec", least: 300, is_default: false }),
            Self::Gemini => Some(Timeout { key: "timeout", least: 600_000, is_default: true }),
            Self::Antigravity => Some(Timeout { key: "timeoutSeconds", least: 180, is_default: true }),
            _ => None,
        }
    }

    /// Such a host saves its file from memory, over what was written to it while it ran.
    pub fn must_quit_first(self) -> bool {
        self == Self::ClaudeDesktop
    }
}
