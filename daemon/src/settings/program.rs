//! A responder's `command` or `preset`.

use std::{collections::BTreeMap, path::Path};

use rabbithole_outside::Secret;
use rabbithole_wire::Preset;

// Documents are untrusted, so Claude Code gets no tools, and Codex no shell, network or writes.
#[rustfmt::skip]
const CLAUDE: &[&str] = &[
    "--print", "--tools=", "--strict-mcp-config", "--safe-mode", "--no-session-persistence",
    "--system-prompt=You are a tutor.",
    "--input-format=stream-json", "--output-format=stream-json", "--verbose", "--include-partial-messages",
];
#[rustfmt::skip]
const CODEX: &[&str] = &[
    "exec", "--sandbox=read-only", "--ignore-user-config", "--ignore-rules", "--ephemeral",
    "--skip-git-repo-check", "--color=never", "--config=web_search=disabled", "--config=agents.enabled=false",
    "--config=features={shell_tool=false,view_image=false,image_generation=false,apps=false,plugins=false}",
];

#[derive(Debug, Clone, PartialEq)]
pub struct Program {
    pub path: String,
    pub arguments: Vec<String>,
    pub env: BTreeMap<String, Secret>,
    pub preset: Option<Preset>,
}

impl Program {
    pub fn new(mut words: Vec<String>, env: BTreeMap<String, String>) -> Result<Self, String> {
        if words.first().is_none_or(|path| path.trim().is_empty()) {
            return Err("a responder's `command` is a list that starts with a program".into());
        }
        let env = env.into_iter().map(|(name, value)| (name, Secret::new(value))).collect();
        Ok(Self { path: words.remove(0), arguments: words, env, preset: None })
    }

    pub fn with_preset(mut self, preset: Preset, model: Option<&str>) -> Self {
        let (arguments, folder) = match preset {
            Preset::Claude => (CLAUDE, "CLAUDE_CONFIG_DIR"),
            Preset::Codex => (CODEX, "CODEX_HOME"),
        };
        self.arguments.extend(arguments.iter().map(ToString::to_string));
        self.arguments.extend(model.map(|model| format!("--model={model}")));
        if let Ok(value) = std::env::var(folder) {
            self.env.entry(folder.into()).or_insert(Secret::new(value));
        }
        if preset == Preset::Claude {
            // Without this, `@path` in a document would attach that file.
            self.env.insert("CLAUDE_CODE_DISABLE_ATTACHMENTS".into(), Secret::new("1"));
        }
        Self { preset: Some(preset), ..self }
    }

    pub fn name(&self) -> String {
        Path::new(&self.path).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}
