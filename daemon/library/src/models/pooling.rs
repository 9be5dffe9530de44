//! How a model's tokens become one vector, as Sentence Transformers records it beside the model.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pooling {
    Mean,
    FirstToken {
        /// Version 0.1.0 knew only the flags and averaged such a model, so its vectors are of another space.
        by_name: bool,
    },
}

pub fn file(folder: &Path) -> PathBuf {
    folder.join("1_Pooling/config.json")
}

pub fn read(folder: &Path) -> Result<Pooling> {
    let Ok(config) = fs::read(file(folder)) else { return Ok(Pooling::Mean) };
    parse(&config).map_err(|found| {
        Error::invalid(format!(
            "The model in {} cannot be used: its 1_Pooling/config.json {found}, and only `mean` and `cls` \
             pooling are supported. Choose another model, or serve this one at an endpoint.",
            folder.display()
        ))
    })
}

fn parse(config: &[u8]) -> Result<Pooling, String> {
    let Ok(Value::Object(config)) = serde_json::from_slice(config) else {
        return Err("cannot be read".into());
    };
    let flags = config.iter().filter(|(_, is_set)| **is_set == true);
    let flags: Vec<_> = flags.filter_map(|(key, _)| key.strip_prefix("pooling_mode_")).collect();
    let modes = match config.get("pooling_mode") {
        Some(Value::String(name)) => vec![name.as_str()],
        Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).collect(),
        _ => flags.clone(),
    };
    match modes[..] {
        [] | ["mean" | "mean_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::FirstToken { by_name: !flags.contains(&"cls_token") }),
        _ => Err(format!("asks for `{}`", modes.join("` and `"))),
    }
}
