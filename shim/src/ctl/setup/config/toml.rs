//! TOML, which Codex uses.

use anyhow::{Context, Result, anyhow};
use rabbithole_text::line_at;
use serde_json::Value;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};

use super::{Edit, Syntax, changed_fields, not_a_table};

pub struct Toml;

impl Syntax for Toml {
    fn parse(&self, text: &str) -> Result<Value> {
        Ok(table_to_json(document(text)?.as_table()))
    }

    fn edit(&self, text: &str, edit: &Edit) -> Result<String> {
        let mut document = document(text)?;
        let mut item = document.as_item_mut();
        for key in &edit.table {
            item = child(item, key)?;
        }
        let Some(after) = &edit.after else {
            item.as_table_like_mut().map(|table| table.remove(&edit.name));
            return Ok(document.to_string());
        };
        let entry = child(item, &edit.name)?.as_table_like_mut().context("it has no such entry")?;
        for (key, value) in changed_fields(edit.before.as_ref(), after) {
            match (entry.get_mut(&key).and_then(Item::as_value_mut), value.map(from_json)) {
                (Some(field), Some(mut value)) => {
                    *value.decor_mut() = field.decor().clone();
                    *field = value;
                }
                (None, Some(value)) => drop(entry.insert(&key, value.into())),
                (_, None) => drop(entry.remove(&key)),
            }
        }
        Ok(document.to_string())
    }

    fn excerpt(&self, edit: &Edit, entry: Value) -> String {
        self.edit("", &Edit { before: None, after: Some(entry), ..edit.clone() }).unwrap_or_default()
    }
}

fn document(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let line = line_at(text, error.span().map_or(0, |span| span.start)) + 1;
        anyhow!("{} on line {line}", error.message().trim())
    })
}

/// The table under `key`, made in its parent's style if it is missing.
fn child<'a>(parent: &'a mut Item, key: &str) -> Result<&'a mut Item> {
    let empty = if parent.is_inline_table() {
        toml_edit::value(InlineTable::new())
    } else {
        let mut table = Table::new();
        table.set_implicit(true);
        Item::Table(table)
    };
    let item = parent.as_table_like_mut().map(|table| table.entry(key).or_insert(empty));
    item.filter(|item| item.is_table_like()).with_context(|| not_a_table(key))
}

fn table_to_json(table: &dyn TableLike) -> Value {
    let to_json = |item: &Item| match item {
        Item::None => Value::Null,
        Item::Value(value) => value_to_json(value),
        Item::Table(table) => table_to_json(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| table_to_json(table)).collect(),
    };
    table.iter().map(|(key, item)| (key, to_json(item))).collect()
}

fn value_to_json(value: &toml_edit::Value) -> Value {
    use toml_edit::Value::{Array, Boolean, Datetime, Float, InlineTable, Integer, String};
    match value {
        String(text) => text.value().as_str().into(),
        Integer(number) => (*number.value()).into(),
        Float(number) => (*number.value()).into(),
        Boolean(flag) => (*flag.value()).into(),
        Datetime(time) => time.value().to_string().into(),
        Array(items) => items.iter().map(value_to_json).collect(),
        InlineTable(table) => table_to_json(table),
    }
}

fn from_json(value: Value) -> toml_edit::Value {
    match value {
        Value::Null => "".into(),
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Into::into)
        }
        Value::String(text) => text.into(),
        Value::Array(items) => items.into_iter().map(from_json).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, from_json(value))).collect(),
    }
}
