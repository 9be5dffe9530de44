//! Erasing: the one thing that destroys what a person has made. Afterwards its text is in no page of
//! the database, no index, no file and no cache.

use std::{
    collections::{BTreeSet, HashSet},
    fs, io,
    path::Path,
    sync::Arc,
};

use rabbithole_home::Home;
use rabbithole_library::Library;
use rabbithole_wire::{Erased, library::Forgotten};

use super::{transfer::imports, trash};
use crate::{
    answering::roster::Roster,
    cards::assets::ErasingLock,
    changes::{Database, Dismissal},
    error::{Error, Result},
    links,
    store::Durability,
};

pub enum Erasure {
    /// In the trash or not.
    Hole(String),
    /// Every deleted hole and branch.
    Trash,
}

/// Erases holes and branches.
#[derive(Clone)]
pub struct Eraser {
    pub db: Database,
    pub roster: Arc<Roster>,
    pub home: Home,
    pub erasing: ErasingLock,
}

impl Eraser {
    /// Runs as its own task: a caller that hangs up must not leave it half done.
    pub async fn erase(self, what: Erasure) -> Result<Erased> {
        tokio::spawn(async move {
            let _alone = self.erasing.write().await;
            self.home.release_reserve(u64::MAX).ok();
            let erased = self.delete_rows(what).await;
            let traces = self.remove_traces().await.err().map(|error| {
                format!(
                    "Traces of the erased text are still on the disk. {error} \
                 They go when the daemon next starts or erases."
                )
            });
            self.home.refill_reserve().ok();
            Ok(Erased { erased: erased?, warnings: traces.map(|warning| vec![warning]) })
        })
        .await?
    }

    /// Takes up an erasure that a kill or a full disk cut short.
    pub async fn finish(self) {
        let _alone = self.erasing.write().await;
        if let Err(error) = self.remove_traces().await {
            tracing::warn!("traces of erased text are still on the disk: {error}");
        }
    }

    async fn delete_rows(&self, what: Erasure) -> Result<Vec<String>> {
        if let Erasure::Hole(hole_id) = &what {
            // This takes its asks from their agents and ends its sessions.
            trash::delete_hole(&self.db, &self.roster, hole_id).await?;
            // Cards of other holes lose its links while it can still say which they are.
            links::catch_up(&self.db, Some(hole_id)).await;
        }
        let mut write = self.db.write(Durability::Synced).await?;
        let mut hole_ids = write.trashed_holes().await?;
        match what {
            Erasure::Hole(hole_id) => hole_ids.retain(|trashed| *trashed == hole_id),
            Erasure::Trash => {
                let branches = write.trashed_branches().await?;
                for hole_id in branches.into_iter().map(|branch| branch.hole_id).collect::<BTreeSet<_>>() {
                    write.erase_branches(&hole_id).await?;
                }
            }
        }
        for hole_id in &hole_ids {
            write.erase_hole(hole_id).await?;
            remove_node_files(&self.home, hole_id).map_err(Error::storage)?;
        }
        write.commit().await?;
        self.db.feed.dismissals.send(Dismissal::Erased(hole_ids.clone())).ok();
        Ok(hole_ids)
    }

    async fn remove_traces(&self) -> Result<()> {
        if !self.db.read().await?.has_traces().await? {
            return Ok(());
        }
        // In the writer's turn, so that no row comes to name a file as it goes.
        let mut write = self.db.write(Durability::Committed).await?;
        let (home, in_use) = (self.home.clone(), write.files_in_use().await?);
        let remove_files = move || {
            remove_all_but(&home.files(), &in_use)?;
            unless_missing(fs::remove_dir_all(home.cache()))
        };
        tokio::task::spawn_blocking(remove_files).await?.map_err(Error::storage)?;
        write.drop_erased_words().await?;
        write.commit().await?;

        self.db.store.scrub().await?;
        let mut write = self.db.write(Durability::Committed).await?;
        write.mark_traces_gone().await?;
        write.commit().await
    }
}

/// Like erasing a hole, this may use the room that is set aside for a full disk.
pub async fn forget_in_library(home: &Home, library: &Library, what: &str) -> Result<Forgotten> {
    home.release_reserve(u64::MAX).ok();
    let forgotten = library.forget(what).await;
    home.refill_reserve().ok();
    forgotten
}

/// What the Node version kept of the hole in our folder, from which it would be taken in again.
fn remove_node_files(home: &Home, hole_id: &str) -> io::Result<()> {
    let file = home.dir().join(format!("{hole_id}.json"));
    if hole_id.contains('/') || !imports::is_node_hole(&file) || !file.exists() {
        return Ok(());
    }
    unless_missing(fs::remove_dir_all(home.dir().join("assets").join(hole_id)))?;
    unless_missing(fs::remove_file(file.with_extension("summary.json")))?;
    fs::remove_file(file)
}

fn remove_all_but(folder: &Path, kept: &HashSet<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file() && !kept.contains(&*entry.file_name().to_string_lossy()) {
            unless_missing(fs::remove_file(entry.path()))?;
        }
    }
    Ok(())
}

fn unless_missing(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
