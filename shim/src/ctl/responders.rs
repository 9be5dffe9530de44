//! `rabbitholectl responder`.

use std::{collections::BTreeMap, env, path::Path};

use anyhow::{Context, Result};
use clap::{ArgGroup, Args, Subcommand, ValueEnum};
use rabbithole_wire::{Responder, ResponderLocation, ResponderSettings, Responders, path_segment};
use serde_json::json;

use super::output::{Report, table, warn};
use crate::client::{Daemon, Method};

#[derive(Subcommand)]
pub enum Command {
    /// Add a responder, or replace the one of that name
    #[command(after_help = EXAMPLES)]
    Add(Box<Add>),
    /// List responders, in the order that they are turned to
    List,
    /// Remove a responder. Its asks stay saved
    Remove { name: String },
}

const EXAMPLES: &str = "Examples:
  rabbitholectl responder add ollama --url http://localhost:11434/v1 --model gemma3
  rabbitholectl responder add claude --preset claude
  rabbitholectl responder add mine -- llm --no-log";

#[derive(Args)]
#[command(group(ArgGroup::new("kind").required(true).args(["url", "preset", "command"])))]
pub struct Add {
    /// What to call it
    name: String,
    /// The base of an OpenAI-compatible endpoint
    #[arg(long, requires = "model")]
    url: Option<String>,
    /// An agent's command line, run with its tools off
    #[arg(long)]
    preset: Option<Preset>,
    /// The model to ask for
    #[arg(long)]
    model: Option<String>,
    /// The variable that holds the endpoint's key now. The key is kept in config.toml
    #[arg(long, value_name = "VARIABLE", conflicts_with_all = ["preset", "command"])]
    key_env: Option<String>,
    /// A variable whose present value the command is to be given
    #[arg(long, value_name = "VARIABLE", conflicts_with = "url")]
    env: Vec<String>,
    /// Take only the asks that are addressed to it
    #[arg(long)]
    only_when_named: bool,
    /// Never send it images
    #[arg(long)]
    no_images: bool,
    /// The size of the model's context [default: 4096 at an endpoint on this machine, else 32000]
    #[arg(long, value_name = "N")]
    context_tokens: Option<usize>,
    /// How long it may say nothing [default: 300]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// A program that reads a prompt on stdin and writes its answer on stdout
    #[arg(last = true)]
    command: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Preset {
    Claude,
    Codex,
}

impl Preset {
    /// Documents are untrusted, so Claude Code gets no tools, and Codex no shell, network or writes.
    #[rustfmt::skip]
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &[
                "claude", "--print", "--tools=", "--strict-mcp-config", "--safe-mode", "--no-session-persistence",
                "--system-prompt=You are a tutor.",
            ],
            Self::Codex => &[
                "codex", "exec", "--sandbox=read-only", "--ignore-user-config", "--ignore-rules", "--ephemeral",
                "--skip-git-repo-check", "--color=never", "--config=web_search=disabled", "--config=agents.enabled=false",
                "--config=features={shell_tool=false,view_image=false,image_generation=false,apps=false,plugins=false}",
            ],
        }
    }

    fn env(self) -> BTreeMap<String, String> {
        let (folder, fixed) = match self {
            // Without this, `@path` in a document would attach that file.
            Self::Claude => {
                ("CLAUDE_CONFIG_DIR", Some(("CLAUDE_CODE_DISABLE_ATTACHMENTS".into(), "1".into())))
            }
            Self::Codex => ("CODEX_HOME", None),
        };
        variable(folder).into_iter().chain(fixed).collect()
    }
}

pub async fn run(daemon: &Daemon, command: Command) -> Result<Report> {
    match command {
        Command::Add(add) => {
            let added: Responder = daemon.post("/responders", &settings(*add)?).await?;
            let text = format!(
                "Added {}. It answers {}.\nThe question, its thread, your notes and related passages go to {}.\n\
                 Asks that are saved already wait until you give them to it on the canvas.",
                added.name,
                when(&added),
                destination(&added)
            );
            Ok(Report { json: json!(added), text })
        }
        Command::List => {
            let list: Responders = daemon.get("/responders").await?;
            let rows = list.responders.iter().map(|responder| {
                let model = responder.model.clone().unwrap_or_default();
                [responder.name.clone(), model, destination(responder), when(responder).into()]
            });
            let text = match list.responders.is_empty() {
                true => "There are no responders. `rabbitholectl responder add` makes one.".into(),
                false => table(
                    [["NAME", "MODEL", "TEXT GOES TO", "ANSWERS"].map(String::from)].into_iter().chain(rows),
                ),
            };
            Ok(Report { json: json!(list), text })
        }
        Command::Remove { name } => {
            daemon.send::<()>(Method::DELETE, &format!("/responders/{}", path_segment(&name)), &()).await?;
            Ok(Report { text: format!("Removed {name}."), json: json!({ "name": name }) })
        }
    }
}

fn settings(add: Add) -> Result<ResponderSettings> {
    let mut words = add.command;
    let mut env = add.env.iter().map(|name| variable(name)).collect::<Result<BTreeMap<_, _>>>()?;
    let relative =
        words.iter().skip(1).filter(|word| Path::new(word).is_relative() && Path::new(word).is_file());
    warn(relative.map(|file| {
        format!("The command runs in an empty folder. If {file} means the file here, give its full path.")
    }));
    if let Some(preset) = add.preset {
        words.extend(preset.words().iter().map(ToString::to_string));
        words.extend(add.model.iter().map(|model| format!("--model={model}")));
        env.extend(preset.env());
    }
    // The daemon may have been started with a bare PATH, and these programs often need `node` from ours.
    if let Some(program) = words.first_mut() {
        let missing = || format!("{program} is not a program here. Install it, or give its full path");
        *program = crate::full_path(which::which(&program).ok().with_context(missing)?)?;
        env.extend(variable("PATH").ok());
    }
    Ok(ResponderSettings {
        name: add.name,
        url: add.url,
        model: add.model,
        key: add.key_env.map(|name| variable(&name)).transpose()?.map(|(_, key)| key),
        command: (!words.is_empty()).then_some(words),
        env: (!env.is_empty()).then_some(env),
        standby: add.only_when_named.then_some(false),
        images: add.no_images.then_some(false),
        context_tokens: add.context_tokens,
        timeout_seconds: add.timeout,
    })
}

/// The name is not repeated, in case the key itself was given in its place.
fn variable(name: &str) -> Result<(String, String)> {
    let value = env::var(name).ok().filter(|value| !value.is_empty());
    Ok((
        name.into(),
        value.context("A variable that you named is not set. Export it, and give its name without a $")?,
    ))
}

fn when(responder: &Responder) -> &'static str {
    if responder.standby { "when no agent is attached, or when named" } else { "only when named" }
}

fn destination(Responder { destination, location, .. }: &Responder) -> String {
    match location {
        ResponderLocation::Local => format!("{destination}, a program on this machine"),
        ResponderLocation::Remote => destination.clone(),
        ResponderLocation::Command => format!("the program {destination}, and wherever that sends them"),
    }
}
