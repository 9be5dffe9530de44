//! Reads a test collection in BEIR's layout, or in the SMART layout of Cranfield, CISI and Medline.

use std::{collections::HashMap, fs, path::Path};

use serde_json::Value;

use crate::Result;

pub struct Collection {
    /// Each id with its text.
    pub documents: Vec<(String, String)>,
    /// Only those with a relevant document.
    pub queries: Vec<Query>,
}

pub struct Query {
    pub text: String,
    pub gains: HashMap<String, f64>,
}

/// For each query, the gain of each relevant document.
type Judgements = HashMap<String, HashMap<String, f64>>;

impl Collection {
    pub fn read(folder: &Path) -> Result<Self> {
        if folder.join("corpus.jsonl").exists() { Self::read_beir(folder) } else { Self::read_smart(folder) }
    }

    fn read_beir(folder: &Path) -> Result<Self> {
        let records = |name: &str| -> Result<Vec<(String, String)>> {
            let record = |line| {
                let record: Value = serde_json::from_str(line)?;
                let field = |name: &str| record[name].as_str().unwrap_or_default();
                Ok((field("_id").to_owned(), format!("{}\n\n{}", field("title"), field("text"))))
            };
            fs::read_to_string(folder.join(name))?.lines().map(record).collect()
        };
        let mut judgements = Judgements::new();
        for line in fs::read_to_string(folder.join("qrels/test.tsv"))?.lines() {
            if let [query, document, grade] = line.split('\t').collect::<Vec<_>>()[..]
                && let Ok(gain @ 1..) = grade.parse::<u8>()
            {
                judgements.entry(query.into()).or_default().insert(document.into(), gain.into());
            }
        }
        Ok(Self::new(records("corpus.jsonl")?, records("queries.jsonl")?, judgements))
    }

    /// Relevance is yes or no, and queries are numbered by their position.
    fn read_smart(folder: &Path) -> Result<Self> {
        let file = |marker: &str| -> Result<String> {
            let mut entries = fs::read_dir(folder)?.flatten();
            let entry =
                entries.find(|entry| entry.file_name().to_string_lossy().to_lowercase().contains(marker));
            let entry =
                entry.ok_or_else(|| format!("no file in {} has “{marker}” in its name", folder.display()))?;
            Ok(fs::read_to_string(entry.path())?)
        };
        let mut judgements = Judgements::new();
        for line in file("rel")?.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [_, _, "-1"] | [_, "0", _, "0"] => {}
                [query, "0", document, _] | [query, document, ..] => {
                    judgements.entry(query.into()).or_default().insert(document.into(), 1.0);
                }
                _ => {}
            }
        }
        let queries =
            (1..).zip(smart_records(&file(".qry")?)).map(|(place, (_, text))| (format!("{place}"), text));
        Ok(Self::new(smart_records(&file(".all")?), queries.collect(), judgements))
    }

    fn new(
        documents: Vec<(String, String)>,
        queries: Vec<(String, String)>,
        mut judgements: Judgements,
    ) -> Self {
        let queries =
            queries.into_iter().filter_map(|(id, text)| Some(Query { text, gains: judgements.remove(&id)? }));
        Self { documents, queries: queries.collect() }
    }
}

/// Each record's id, with its title and its text. A title that the text repeats is given once.
fn smart_records(file: &str) -> Vec<(String, String)> {
    let mut records: Vec<(String, HashMap<&str, String>)> = Vec::new();
    let mut field = "";
    for line in file.lines().map(str::trim) {
        if let Some(id) = line.strip_prefix(".I ") {
            records.push((id.trim().to_owned(), HashMap::new()));
        } else if let [b'.', b'A'..=b'Z'] = line.as_bytes() {
            field = line;
        } else if let Some((_, fields)) = records.last_mut() {
            fields.entry(field).or_default().extend([line, " "]);
        }
    }
    let join = |(id, mut fields): (String, HashMap<&str, String>)| {
        let [title, text] = [".T", ".W"].map(|name| fields.remove(name).unwrap_or_default());
        (id, if text.starts_with(&title) { text } else { format!("{title}\n\n{text}") })
    };
    records.into_iter().map(join).collect()
}
