//! One server's entry in a host's configuration: whose it is, and what ours should be.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use rabbithole_home::Home;
use serde_json::{Value, json};

use super::hosts::{Host, Timeout};

pub const NAME: &str = "rabbithole";
const PROGRAM: &str = "rabbithole-mcp";
const NODE_PACKAGE: &str = "shlokkhemani/rabbithole";
const NODE_RUNNERS: [&str; 8] = ["node", "nodejs", "npx", "npm", "pnpm", "yarn", "bun", "bunx"];
/// These say how to reach the server that is being replaced.
const TRANSPORT_KEYS: [&str; 9] =
    ["type", "args", "cwd", "url", "serverUrl", "httpUrl", "headers", "http_headers", "bearer_token_env_var"];

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Us,
    Node,
    /// Something else that goes by our name.
    Other,
}

/// The program and its arguments. opencode has them in one list.
pub fn command_line(entry: &Value) -> Vec<String> {
    let words = [&entry["command"], &entry["args"]]
        .into_iter()
        .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let text = |word: &Value| word.as_str().map_or_else(|| word.to_string(), String::from);
    words.filter(|word| !word.is_null()).map(text).collect()
}

/// None for a server that has nothing to do with Rabbithole.
pub fn owner(name: &str, entry: &Value) -> Option<Owner> {
    let words = command_line(entry);
    let program = Path::new(words.first().map_or("", String::as_str));
    let is_named = |name: &str| program.file_name().is_some_and(|file| file == name);
    if NODE_RUNNERS.into_iter().any(is_named) {
        let package = words.iter().skip(1).find(|word| !word.starts_with('-'));
        (name == NAME || package.is_some_and(|word| word.contains(NODE_PACKAGE))).then_some(Owner::Node)
    } else if name != NAME && !is_named(PROGRAM) {
        None
    } else if is_node_script(program) {
        Some(Owner::Node)
    } else {
        Some(if is_named(PROGRAM) { Owner::Us } else { Owner::Other })
    }
}

/// As `npm install --global` leaves one.
fn is_node_script(program: &Path) -> bool {
    let target = which::which(program).ok().and_then(|path| fs::canonicalize(path).ok());
    target.is_some_and(|path| path.extension().is_some_and(|end| end == "js" || end == "mjs"))
}

/// How a host should start this installation.
pub struct Shim {
    pub program: String,
    /// None for the default, which needs no flag.
    dir: Option<String>,
}

impl Shim {
    pub fn find(home: &Home) -> Result<Self> {
        let beside = rabbithole_home::siblings::path_of(PROGRAM)?;
        let on_path: Vec<PathBuf> = which::which_all(PROGRAM).into_iter().flatten().collect();
        // A link on the PATH outlives the versioned folder that it points into.
        let link = on_path.iter().find(|path| path.is_absolute() && is_same_file(path, &beside));
        let program = link.or(beside.is_file().then_some(&beside)).with_context(|| {
            format!("{} is missing. Install the four programs in one folder.", beside.display())
        })?;
        let text = |path: &Path| {
            let problem = || format!("{} is not UTF-8, so no host can be given it.", path.display());
            path.to_str().map(String::from).with_context(problem)
        };
        let is_default = Home::locate(Some("~/.rabbithole".into()))?.dir() == home.dir();
        Ok(Self { program: text(program)?, dir: (!is_default).then(|| text(home.dir())).transpose()? })
    }

    pub fn is(&self, program: &str) -> bool {
        Path::new(program).is_absolute() && is_same_file(program.as_ref(), self.program.as_ref())
    }

    /// Our entry, with whatever the user added to the `old` one.
    pub fn entry(&self, host: Host, old: Option<(Owner, &Value)>) -> Value {
        let mut fields = old.and_then(|(_, entry)| entry.as_object()).cloned().unwrap_or_default();
        let mut words = match old {
            Some((Owner::Us, entry)) => command_line(entry),
            _ => {
                fields.retain(|key, _| !TRANSPORT_KEYS.contains(&key.as_str()));
                fields.extend(host.program_type().map(|kind| ("type".into(), kind.into())));
                vec![self.program.clone()]
            }
        };
        if !self.is(&words[0]) {
            words[0].clone_from(&self.program);
        }
        if let Some(dir) = &self.dir {
            set_dir(&mut words, dir);
        }
        if host == Host::Opencode {
            fields.insert("command".into(), json!(words));
        } else {
            fields.insert("command".into(), json!(words[0]));
            fields.extend((words.len() > 1).then(|| ("args".into(), json!(words[1..]))));
        }
        for (key, needed) in host.needed_settings() {
            let setting = fields.entry(key).or_insert_with(|| needed.clone());
            if let (Value::Array(present), Value::Array(mut needed)) = (setting, needed) {
                needed.retain(|item| !present.contains(item));
                present.extend(needed);
            }
        }
        if let Some(Timeout { key, least, is_default }) = host.timeout()
            && fields.get(key).and_then(Value::as_f64).is_none_or(|set| set < f64::from(least))
        {
            if !is_default {
                fields.insert(key.into(), least.into());
            } else if !words.iter().any(|word| word.starts_with("--max-block-ms")) {
                fields.shift_remove(key);
            }
        }
        fields.into()
    }
}

fn set_dir(words: &mut Vec<String>, dir: &str) {
    let flag = format!("--dir={dir}");
    match words.iter().position(|word| word == "--dir" || word.starts_with("--dir=")) {
        Some(at) if words[at] == "--dir" && at + 1 < words.len() => words[at + 1] = dir.into(),
        Some(at) => words[at] = flag,
        None => words.push(flag),
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}
