//! A tool's arguments as models really send them: `"true"`, arrays as JSON text, and `""`, `null`, `[]`
//! or `0` for whatever they did not mean to give.

use anyhow::{Context, Result, anyhow, bail};
use rabbithole_wire::AssetFile;
use serde_json::{Map, Value};

pub struct Arguments(pub Map<String, Value>);

impl Arguments {
    fn given(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| match value {
            Value::Null => false,
            Value::String(text) => !text.trim().is_empty(),
            Value::Array(items) => !items.is_empty(),
            _ => true,
        })
    }

    /// Exactly as sent, since a chunk may be nothing but a line break.
    pub fn verbatim(&self, name: &str) -> Result<String> {
        match self.0.get(name) {
            Some(Value::String(text)) => Ok(text.clone()),
            Some(Value::Number(number)) => Ok(number.to_string()),
            None | Some(Value::Null | Value::Bool(false)) => Ok(String::new()),
            Some(Value::Array(items)) if items.is_empty() => Ok(String::new()),
            Some(_) => bail!("`{name}` must be a string. Send it as one."),
        }
    }

    pub fn text(&self, name: &str) -> Result<Option<String>> {
        let is_filler = self.given(name).is_none_or(|value| *value == 0 || *value == false);
        Ok(if is_filler { None } else { Some(self.verbatim(name)?.trim().to_owned()) })
    }

    /// `source` says where the agent can get it.
    pub fn required(&self, name: &str, source: &str) -> Result<String> {
        self.text(name)?.ok_or_else(|| anyhow!("`{name}` is missing. {source}"))
    }

    pub fn path(&self, name: &str) -> Result<Option<String>> {
        Ok(self.text(name)?.map(crate::full_path).transpose()?)
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        let parse = |value: &Value| match value.to_string().trim_matches(['"', ' ']).to_lowercase().as_str() {
            "true" | "1" | "yes" => Ok(true),
            "false" | "0" | "no" => Ok(false),
            _ => bail!("`{name}` must be true or false."),
        };
        self.given(name).map(parse).transpose()
    }

    /// Zero is a filler too.
    pub fn count(&self, name: &str) -> Result<Option<usize>> {
        let number = self.text(name)?.map(|text| text.parse::<f64>().ok().filter(|number| *number >= 0.0));
        let number =
            number.map(|number| number.with_context(|| format!("`{name}` must be a positive number.")));
        Ok(number.transpose()?.map(|number| number as usize).filter(|count| *count > 0))
    }

    pub fn assets(&self) -> Result<Option<Vec<AssetFile>>> {
        const FORM: &str = r#"`assets` must be a list such as [{"name": "figure.png", "file_path": "/path/to/figure.png"}]."#;
        let Some(value) = self.given("assets") else { return Ok(None) };
        let items = match unwrap_json(value) {
            Value::Array(items) => items,
            Value::Null | Value::Bool(false) | Value::Number(_) => Vec::new(),
            single => vec![single],
        };
        let mut assets = Vec::new();
        for item in items {
            let Value::Object(fields) = unwrap_json(&item) else { bail!(FORM) };
            let item = Self(fields);
            match (item.text("name")?, item.path("file_path")?) {
                (Some(name), Some(file_path)) => assets.push(AssetFile { name, file_path }),
                (None, None) if item.0.keys().all(|key| item.given(key).is_none()) => {}
                _ => bail!(FORM),
            }
        }
        Ok(Some(assets))
    }
}

fn unwrap_json(value: &Value) -> Value {
    value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| value.clone())
}
