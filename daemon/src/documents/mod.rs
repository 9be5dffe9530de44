//! Turning what a person brings into the markdown of a root card.

use std::path::Path;

use crate::{
    error::{Error, Result},
    input,
    text::markdown,
};

/// Front matter keys that may hold a base URL, the first one winning.
const BASE_URL_KEYS: [&str; 6] = ["base_url", "canonical", "canonical_url", "source_url", "url", "source"];

pub struct Document {
    pub title: Option<String>,
    pub markdown: String,
    pub base_url: Option<String>,
}

impl Document {
    pub fn from_markdown(markdown: String) -> Result<Self> {
        input::content_size(markdown.len())?;
        Ok(Self { title: None, base_url: declared_base_url(&markdown), markdown })
    }
}

pub fn declared_base_url(text: &str) -> Option<String> {
    let mut values = BASE_URL_KEYS.iter().filter_map(|key| markdown::front_matter_value(text, key));
    values.find_map(|value| input::base_url(Some(value.to_owned())).ok().flatten())
}

pub async fn read_file(path: &Path) -> Result<Document> {
    let text = tokio::fs::read_to_string(path).await.map_err(|error| {
        Error::invalid(format!("{} cannot be read: {error}. Check the path.", path.display()))
    })?;
    let title = path.file_stem().map(|stem| stem.to_string_lossy().into_owned());
    Ok(Document { title, ..Document::from_markdown(text)? })
}
