//! A responder's `command`.

use std::{collections::BTreeMap, path::Path};

use rabbithole_outside::Secret;

#[derive(Debug, Clone, PartialEq)]
pub struct Program {
    pub path: String,
    pub arguments: Vec<String>,
    pub env: BTreeMap<String, Secret>,
}

impl Program {
    pub fn new(mut words: Vec<String>, env: BTreeMap<String, String>) -> Result<Self, String> {
        if words.first().is_none_or(|path| path.trim().is_empty()) {
            return Err("a responder's `command` is a list that starts with a program".into());
        }
        let env = env.into_iter().map(|(name, value)| (name, Secret::new(value))).collect();
        Ok(Self { path: words.remove(0), arguments: words, env })
    }

    pub fn name(&self) -> String {
        Path::new(&self.path).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}
