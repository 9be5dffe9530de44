//! A hole has one set of asset names, and writers choose theirs without looking. A newcomer whose name
//! is taken gets another, and the text that came with it is changed to match.

use std::sync::LazyLock;

use rabbithole_home::Home;
use rabbithole_wire::limits;
use regex::{Captures, Regex};

use super::assets;
use crate::{
    changes::Write,
    error::Result,
    store::{AssetRow, Tx},
};

/// Of a file's name, which is its hash.
const SUFFIX_CHARS: usize = 12;

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"asset:([a-z0-9_-]+\.[a-z]+)").expect("a valid pattern"));

/// Names as their writer gave them, each with the one that it has in the hole.
#[derive(Default)]
pub struct Renamed(Vec<(String, String)>);

impl Renamed {
    pub fn name<'a>(&'a self, given: &'a str) -> &'a str {
        self.0.iter().find(|(name, _)| name == given).map_or(given, |(_, stored_as)| stored_as)
    }

    pub fn apply(&self, markdown: String) -> String {
        if self.0.is_empty() {
            return markdown;
        }
        ADDRESS.replace_all(&markdown, |found: &Captures| format!("asset:{}", self.name(&found[1]))).into()
    }
}

/// Whether `Renamed::apply` could change the text.
pub fn names_any(markdown: &str) -> bool {
    ADDRESS.is_match(markdown)
}

/// Changes each name that the hole has for another file.
pub async fn make_room(tx: &mut Tx, hole_id: &str, stored: &mut [AssetRow]) -> Result<Renamed> {
    let mut renamed = Vec::new();
    for AssetRow { name, file } in stored {
        if tx.asset_file(hole_id, name).await?.is_some_and(|taken_by| taken_by != *file) {
            let stored_as = name_after_content(name, file);
            renamed.push((std::mem::replace(name, stored_as.clone()), stored_as));
        }
    }
    Ok(Renamed(renamed))
}

/// The same every time, so a retry adds nothing.
fn name_after_content(name: &str, file: &str) -> String {
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let ending = format!("-{}.{extension}", &file[..SUFFIX_CHARS]);
    format!("{}{ending}", rabbithole_text::first_chars(stem, limits::ASSET_NAME_CHARS - ending.len()))
}

/// An agent may attach a file in one call and show it in another, so what it calls things is kept.
/// Returns all of its names that differ from the hole's.
pub async fn attach_as_agent(
    write: &mut Write,
    home: &Home,
    hole_id: &str,
    agent_id: &str,
    mut stored: Vec<AssetRow>,
) -> Result<Renamed> {
    let given: Vec<String> = stored.iter().map(|asset| asset.name.clone()).collect();
    make_room(write, hole_id, &mut stored).await?;
    for (name, asset) in given.iter().zip(&stored) {
        write.set_alias(hole_id, agent_id, name, &asset.name).await?;
    }
    assets::attach(write, home, hole_id, stored).await?;
    Ok(Renamed(write.aliases(hole_id, agent_id).await?))
}
