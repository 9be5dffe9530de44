//! `rabbitholectl responder`.

use std::{collections::BTreeMap, env, path::Path};

use anyhow::{Context, Result};
use clap::{ArgGroup, Args, Subcommand, ValueEnum};
use rabbithole_wire::{
    self as wire, Discovery, Responder, ResponderLocation, ResponderSettings, Responders, path_segment,
};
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
    /// Look for models and programs on this machine that could answer
    Discover,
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
    /// How many asks it answers at a time [default: 3]
    #[arg(long, value_name = "N")]
    at_once: Option<usize>,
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
    /// With the variable that names its program's folder.
    fn on_the_wire(self) -> (wire::Preset, &'static str) {
        match self {
            Self::Claude => (wire::Preset::Claude, "CLAUDE_CONFIG_DIR"),
            Self::Codex => (wire::Preset::Codex, "CODEX_HOME"),
        }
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
        Command::Discover => discover(daemon).await,
        Command::Remove { name } => {
            daemon.send::<()>(Method::DELETE, &format!("/responders/{}", path_segment(&name)), &()).await?;
            Ok(Report { text: format!("Removed {name}."), json: json!({ "name": name }) })
        }
    }
}

async fn discover(daemon: &Daemon) -> Result<Report> {
    let mut discovery: Discovery = daemon.post("/discovery", &()).await?;
    // `responder add` looks for a program on this shell's PATH, which may not be the daemon's.
    discovery.found.retain(|found| found.preset.is_none());
    let installed = wire::Preset::ALL.into_iter().filter(|preset| which::which(preset.program()).is_ok());
    discovery.found.extend(installed.map(wire::Preset::as_found));
    let describe = |wire::Found { name, url, models, .. }: &wire::Found| match (url, models.as_deref()) {
        (Some(url), Some(models @ [_, ..])) => {
            format!(
                "{name} has {}.\n  rabbitholectl responder add {name} --url {url} --model MODEL\n",
                models.join(", ")
            )
        }
        (Some(url), _) => {
            format!("{name} runs at {url}, but has no model to chat with. Download one there.\n")
        }
        (None, _) => format!("{name} is installed.\n  rabbitholectl responder add {name} --preset {name}\n"),
    };
    let text = match discovery.found.is_empty() {
        true => "Nothing was found. Start Ollama or LM Studio, or add a provider with `rabbitholectl responder add`.".into(),
        false => discovery.found.iter().map(describe).collect(),
    };
    Ok(Report { json: json!(discovery), text })
}

fn settings(add: Add) -> Result<ResponderSettings> {
    let mut words = add.command;
    let mut env = add.env.iter().map(|name| variable(name)).collect::<Result<BTreeMap<_, _>>>()?;
    let relative =
        words.iter().skip(1).filter(|word| Path::new(word).is_relative() && Path::new(word).is_file());
    warn(relative.map(|file| {
        format!("The command runs in an empty folder. If {file} means the file here, give its full path.")
    }));
    let preset = add.preset.map(Preset::on_the_wire);
    if let Some((preset, folder)) = preset {
        words.push(preset.program().into());
        env.extend(variable(folder).ok());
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
        preset: preset.map(|(preset, _)| preset),
        at_once: add.at_once,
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
