//! Storing an imported hole, whole or not at all, and never twice.

use std::{collections::HashSet, path::Path};

use rabbithole_home::Home;
use rabbithole_wire::{ErrorCode, Imported, ImportedHole};
use tokio::sync::Mutex;

use super::{
    arrival,
    bundle::{Bundle, Card, Content},
    repeat,
};
use crate::{
    cards::assets::{self, ErasingLock},
    changes::Database,
    documents::pdfs::texts::PdfTexts,
    error::Result,
    store::{AssetRow, Durability},
    text::{self, markdown},
};

/// Imports go one at a time, so whoever holds this knows that any arriving hole was abandoned.
static IMPORTING: Mutex<()> = Mutex::const_new(());

/// Stores the holes that imports bring.
#[derive(Clone)]
pub struct Saver {
    pub db: Database,
    pub home: Home,
    pub pdf_texts: PdfTexts,
    pub erasing: ErasingLock,
}

impl Saver {
    /// Runs as its own task: a caller that hangs up must not leave it half done.
    pub async fn save(&self, bundle: Bundle, durability: Durability) -> Result<Imported> {
        let saver = self.clone();
        tokio::spawn(async move {
            let saved = saver.save_alone(bundle, durability).await;
            if saved.is_err() {
                saver.discard_unfinished().await;
            }
            saved
        })
        .await?
    }

    /// Clears away an import that a kill or a full disk cut short.
    pub async fn discard_unfinished(self) {
        let _alone = IMPORTING.lock().await;
        if let Err(error) = arrival::discard_unfinished(&self.db, &self.home).await {
            tracing::warn!("an unfinished import takes up room until the next import or start: {error}");
        }
    }

    async fn save_alone(&self, mut bundle: Bundle, durability: Durability) -> Result<Imported> {
        // Erasing removes the files that no row names yet.
        let locks = (IMPORTING.lock().await, self.erasing.read().await);
        arrival::discard_unfinished(&self.db, &self.home).await?;
        let files = self.home.files();
        let store =
            move || store_assets(&files, &mut bundle).map(|(stored, problems)| (bundle, stored, problems));
        let (bundle, stored, problems) = tokio::task::spawn_blocking(store).await??;

        let mut tx = self.db.read().await?;
        let (hole_id, is_here) = repeat::choose_id(&mut tx, &bundle).await?;
        if is_here {
            let branches = repeat::deleted_branches(&mut tx, &hole_id, &bundle).await?;
            drop(tx);
            let mut write = self.db.write(durability).await?;
            let hole = repeat::restore(&mut write, &self.home, &hole_id, branches, &bundle, stored).await?;
            write.commit().await?;
            return Ok(Imported { holes: vec![hole], problems: Vec::new() });
        }
        drop(tx);
        let title = bundle.hole.title.clone();
        let unread_pdfs = arrival::insert(&self.db, &hole_id, bundle, stored, durability).await?;
        drop(locks);
        for key in unread_pdfs {
            self.pdf_texts.begin(key, u32::MAX).await;
        }
        Ok(Imported { holes: vec![ImportedHole { hole_id, title, ..ImportedHole::default() }], problems })
    }
}

/// Returns those that were stored, and what is wrong with the rest.
fn store_assets(files: &Path, bundle: &mut Bundle) -> Result<(Vec<AssetRow>, Vec<String>)> {
    let (mut stored, mut problems) = (Vec::new(), Vec::new());
    for (name, content) in std::mem::take(&mut bundle.assets) {
        let result = match content {
            Content::Bytes(bytes) => assets::store_content(files, &name, &bytes),
            Content::File(path) => assets::store_file(files, &name, &path),
        };
        match result {
            Ok(asset) => stored.push(asset),
            Err(error) if error.code == ErrorCode::Storage => return Err(error),
            Err(error) => problems.push(format!("“{}”: {error}", bundle.hole.title)),
        }
    }
    problems.extend(drop_missing_assets(bundle, &stored));
    Ok((stored, problems))
}

/// A PDF that did not come along leaves its card with the text version.
fn drop_missing_assets(bundle: &mut Bundle, stored: &[AssetRow]) -> Option<String> {
    let present: HashSet<&String> = stored.iter().map(|asset| &asset.name).collect();
    let is_missing = |name: &String| !present.contains(name);
    let mut missing = Vec::new();
    for Card { node, markdown, .. } in &mut bundle.cards {
        missing.extend(node.pdf.take_if(|pdf| is_missing(&pdf.asset)).map(|pdf| pdf.asset));
        let pasted = node.origin.iter().flat_map(|origin| origin.attachments.clone()).flatten();
        missing.extend(markdown::asset_names(markdown).into_iter().chain(pasted).filter(is_missing));
    }
    missing.sort();
    missing.dedup();
    let advice = "They are in the `assets` folder beside a hole's JSON, and inside a .rabbithole file.";
    let names = text::abbreviate(&missing.join(", "), 300);
    (!missing.is_empty()).then(|| format!("“{}” came without {names}. {advice}", bundle.hole.title))
}
