//! What a host has registered now.

use std::{fmt, path::PathBuf};

use anyhow::Result;
use rabbithole_home::Home;
use serde_json::Value;

use super::{
    config::Config,
    entry::{Owner, Shim, command_line, owner},
    hosts::Host,
};

pub struct Registration {
    /// As in `rabbitholectl setup ID`.
    pub id: &'static str,
    pub name: &'static str,
    pub file: PathBuf,
    pub state: State,
}

#[derive(PartialEq)]
pub enum State {
    Registered,
    NotRegistered,
    Node,
    MissingProgram(String),
    OtherProgram(String),
    LacksSetting(String),
    ShortTimeout,
    SwitchedOff,
    /// With the cause and what to do.
    Unreadable(String),
}

impl fmt::Display for State {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Registered => write!(out, "registered"),
            Self::NotRegistered => write!(out, "not registered"),
            Self::Node => write!(out, "runs the Node version of Rabbithole"),
            Self::MissingProgram(program) => write!(out, "runs {program}, which is missing"),
            Self::OtherProgram(program) => write!(out, "runs {program}, not this installation's full path"),
            Self::LacksSetting(setting) => write!(out, "lacks the setting {setting}"),
            Self::ShortTimeout => write!(out, "has a time-out shorter than a blocked call"),
            Self::SwitchedOff => write!(out, "is switched off"),
            Self::Unreadable(problem) => write!(out, "{problem}"),
        }
    }
}

/// One for each host that is installed. Changes nothing.
pub fn registrations(home: &Home) -> Vec<Registration> {
    let registration = |host: Host| {
        let (file, state) = match Survey::of(host).and_then(|survey| Ok((survey, Shim::find(home)?))) {
            Ok((survey, shim)) => (survey.config.path.clone(), survey.state(&shim)),
            Err(error) => (host.places().ok()?.files.remove(0), State::Unreadable(format!("{error:#}"))),
        };
        Some(Registration { id: host.id(), name: host.name(), file, state })
    };
    Host::installed().into_iter().filter_map(registration).collect()
}

/// An entry that is Rabbithole's, or has its name.
pub struct Found {
    pub table: Vec<String>,
    pub name: String,
    pub owner: Owner,
    pub entry: Value,
}

pub struct Survey {
    pub host: Host,
    pub config: Config,
    /// The entry for every project.
    pub global: Option<Found>,
    /// Claude Code's entries for single projects, which outrank the global one.
    pub local: Vec<Found>,
}

impl Survey {
    pub fn of(host: Host) -> Result<Self> {
        let mut surveys = Vec::new();
        for file in host.places()?.files {
            surveys.push(Self::within(host, Config::read(&file)?));
        }
        surveys.sort_by_key(|survey| (survey.global.is_none(), !survey.config.exists()));
        Ok(surveys.remove(0))
    }

    fn within(host: Host, config: Config) -> Self {
        let key = host.servers_key();
        let global = entries(&config.value, &[key]).min_by_key(|found| found.name != super::entry::NAME);
        let projects = config.value["projects"].as_object().filter(|_| host == Host::ClaudeCode);
        let local = (projects.into_iter().flatten())
            .flat_map(|(project, _)| entries(&config.value, &["projects", project, key]))
            .filter(|found| found.owner != Owner::Other)
            .collect();
        Self { host, config, global, local }
    }

    /// The entries that `setup` looks after. One of ours in a single project is the user's own choice.
    pub fn managed(&self) -> impl Iterator<Item = &Found> {
        self.global.iter().chain(self.local.iter().filter(|found| found.owner == Owner::Node))
    }

    pub fn state(&self, shim: &Shim) -> State {
        if self.managed().any(|found| found.owner == Owner::Node) {
            return State::Node;
        }
        let Some(Found { entry, owner, .. }) = &self.global else { return State::NotRegistered };
        let Some(program) = command_line(entry).into_iter().next() else {
            return State::OtherProgram("a remote server".into());
        };
        if which::which(&program).is_err() {
            return State::MissingProgram(program);
        }
        if *owner != Owner::Us || !shim.is(&program) {
            return State::OtherProgram(program);
        }
        let wanted = shim.entry(self.host, Some((*owner, entry)));
        let lacking = wanted.as_object().into_iter().flatten().find(|(key, value)| entry[key] != **value);
        let is_timeout = |key| self.host.timeout().is_some_and(|timeout| timeout.key == key);
        match lacking.map(|(key, _)| key.as_str()) {
            Some(key) if is_timeout(key) && !entry[key].is_null() => State::ShortTimeout,
            Some("command" | "args") => State::LacksSetting("--dir".into()),
            Some(key) => State::LacksSetting(key.into()),
            None if wanted != *entry => State::ShortTimeout,
            None if entry["enabled"] == false || entry["disabled"] == true => State::SwitchedOff,
            None => State::Registered,
        }
    }
}

fn entries(root: &Value, table: &[&str]) -> std::vec::IntoIter<Found> {
    let servers = table.iter().fold(root, |value, key| &value[key]).as_object().into_iter().flatten();
    let found = servers.filter_map(|(name, entry)| {
        let table = table.iter().map(ToString::to_string).collect();
        Some(Found { table, name: name.clone(), owner: owner(name, entry)?, entry: entry.clone() })
    });
    found.collect::<Vec<_>>().into_iter()
}
