//! Bringing the library in step with a folder.

use std::{collections::HashMap, fs::File, io::Read, path::Path, sync::Arc};

use rabbithole_wire::{
    ErrorCode,
    library::{Category, Stage},
};
use sha2::{Digest, Sha256};
use tokio::task::{JoinSet, spawn_blocking};

use super::{
    absent::{Absent, sort_out},
    disks::Disk,
    listing::{Listing, fingerprint, list},
    queue::Reporter,
    read::Input,
    run::store_file,
    watch::{look_again, start_watching},
};
use crate::{
    Error, Result,
    engine::Engine,
    store::{DocumentRow, Filter, Identity, JobRow, Store, Tally, Ticket},
};

const SKIPS_EXPLAINED: u64 = 20;

/// Files that could not be read, with their fingerprints. They are not tried again until they change.
pub type Failures = HashMap<String, String>;

/// A folder as it is, beside what the library has of it.
pub struct Survey {
    pub listing: Listing,
    absent: Absent,
    stored: HashMap<String, DocumentRow>,
}

pub async fn ingest(
    engine: &Arc<Engine>,
    root: &Path,
    watch: bool,
    job: &JobRow,
    reporter: &Reporter<'_>,
) -> Result<()> {
    let folder = root.to_string_lossy().into_owned();
    let begins_watch = watch && !engine.store.watched_folders().await?.contains(&folder);
    let survey = survey(engine, root).await?;
    reporter.note(|report| {
        (report.category, report.begins_watch) = (Some(Category::Folder), begins_watch);
        report.notices.extend(survey.listing.gaps.iter().take(SKIPS_EXPLAINED as usize).cloned());
        report.notices.extend(survey.disks_away());
    });
    let tally = synchronize(engine, &survey, Some(job), &mut Failures::new(), reporter).await?;
    engine.store.assign_folder(&folder, &job.request.job_id).await?;
    reporter.note(|report| {
        report.origin = Some(folder.clone());
        report.tally = Some(tally);
        let Tally { ingested, unchanged, skipped, forgotten } = tally;
        report.notices.push(format!(
            "Files: {ingested} ingested, {unchanged} unchanged, {skipped} skipped, {forgotten} forgotten."
        ));
    });
    // This job may have stored a file that a watch has since seen go.
    look_again(engine, root);
    if watch {
        engine.store.set_watched(&folder, true).await?;
        start_watching(engine, folder);
    } else if tally.ingested + tally.unchanged == 0 {
        return Err(Error::invalid(survey.disks_away().next().unwrap_or_else(|| {
            format!(
                "{folder} holds nothing that could be read. Hidden and ignored files are left out; \
                 name one to ingest it."
            )
        })));
    }
    Ok(())
}

pub async fn survey(engine: &Engine, root: &Path) -> Result<Survey> {
    // In this order, a document that is stored meanwhile is not taken for one whose file has gone.
    let stored = engine.store.find_documents(Filter::Under(&root.to_string_lossy())).await?;
    let listing = list(engine, root).await?;
    let survey = spawn_blocking(move || Survey {
        absent: sort_out(&stored, &listing),
        stored: stored.into_iter().map(|row| (row.identity.origin.clone(), row)).collect(),
        listing,
    });
    Ok(survey.await?)
}

impl Survey {
    pub fn disks_away(&self) -> impl Iterator<Item = String> {
        self.absent.away.iter().map(|(disk, count)| {
            format!(
                "The disk at {} seems to be away, so its documents are kept ({count}). Plug it in, or remove \
                 them with `rh forget`.",
                disk.display()
            )
        })
    }

    fn identity(&self, engine: &Engine, path: String, job: Option<&JobRow>, ticket: Ticket) -> Identity {
        Identity {
            id: id_for_file(&*engine.store, &path),
            source: Input::file(Path::new(&path)).name,
            job_id: job.map(|job| job.request.job_id.clone()),
            folder: Some(self.listing.root.to_string_lossy().into_owned()),
            fingerprint: self.listing.files.get(&path).cloned(),
            disk: self.listing.disk_of(&path).map(Disk::to_text),
            origin: path,
            ticket,
        }
    }
}

pub async fn synchronize(
    engine: &Arc<Engine>,
    survey: &Survey,
    job: Option<&JobRow>,
    failures: &mut Failures,
    reporter: &Reporter<'_>,
) -> Result<Tally> {
    let Survey { listing, absent, stored } = survey;
    let mut outdated = absent.left.clone();
    let mut changed = listing.files.clone();
    changed.retain(|path, fingerprint| {
        let known = stored.get(path).and_then(|row| row.identity.fingerprint.as_ref()).or(failures.get(path));
        known != Some(fingerprint)
    });
    let total = changed.len();
    let mut tally = Tally { unchanged: (listing.files.len() - total) as u64, ..Tally::default() };
    reporter.step(Stage::Reading, 0, total).await?;
    let ticket = match job {
        Some(job) => job.arrival.ticket,
        None if changed.is_empty() => 0,
        None => engine.store.draw_ticket().await?,
    };

    let (mut reading, claim) = (JoinSet::new(), Arc::new(job.cloned()));
    loop {
        while reading.len() < engine.settings().worker_count()
            && let Some((path, fingerprint)) = changed.pop_first()
        {
            let identity = survey.identity(engine, path.clone(), job, ticket);
            let (engine, claim, input) = (engine.clone(), claim.clone(), Input::file(Path::new(&path)));
            reading.spawn(async move {
                let reporter = Reporter::silent(&engine);
                (store_file(&engine, &input, identity, (*claim).as_ref(), &reporter).await, path, fingerprint)
            });
        }
        let Some((outcome, path, fingerprint)) = reading.join_next().await.transpose()? else { break };
        match outcome {
            Ok(true) => tally.ingested += 1,
            Ok(false) => tally.unchanged += 1,
            Err(error)
                if matches!(error.code, ErrorCode::Storage | ErrorCode::Restarting | ErrorCode::Conflict) =>
            {
                return Err(error);
            }
            Err(error) => {
                tally.skipped += 1;
                tracing::debug!("skipped {path}: {error}");
                if tally.skipped <= SKIPS_EXPLAINED {
                    reporter.note(|report| report.notices.push(format!("Skipped {path}: {error}")));
                }
                if error.code != ErrorCode::Internal && is_within_reach(&path, &fingerprint).await? {
                    outdated.extend(stored.get(&path).map(|row| row.number));
                    failures.insert(path, fingerprint);
                }
            }
        }
        reporter.step(Stage::Reading, total - changed.len() - reading.len(), total).await?;
    }
    if !outdated.is_empty() {
        engine.store.delete_documents(&outdated).await?;
        engine.signals.chunks_changed.notify_one();
    }
    record_disks(engine, survey).await?;
    Ok(Tally { forgotten: outdated.len() as u64, ..tally })
}

/// Only then is a failure the fault of the file's contents, and a reason to drop what it said before.
async fn is_within_reach(path: &str, listed: &str) -> Result<bool> {
    let path = path.to_owned();
    let look = move || {
        let mut file = File::open(path)?;
        file.read(&mut [0]).and_then(|_| file.metadata())
    };
    Ok(spawn_blocking(look).await?.is_ok_and(|metadata| fingerprint(&metadata) == listed))
}

/// For the unchanged files whose disk was not known, or has come back under another id.
async fn record_disks(engine: &Engine, Survey { listing, stored, .. }: &Survey) -> Result<()> {
    let mut moved: HashMap<&Disk, Vec<i64>> = HashMap::new();
    for (path, DocumentRow { number, identity, .. }) in stored {
        if let Some(disk) = listing.disk_of(path)
            && listing.files.get(path).is_some_and(|listed| identity.fingerprint.as_ref() == Some(listed))
            && identity.disk.as_deref().and_then(Disk::from_text).as_ref() != Some(disk)
        {
            moved.entry(disk).or_default().push(*number);
        }
    }
    for (disk, numbers) in moved {
        engine.store.set_disk(&numbers, &disk.to_text()).await?;
    }
    Ok(())
}

/// Two machines that share a library may each have a file at one path.
pub fn id_for_file(store: &dyn Store, path: &str) -> String {
    format!(
        "{:.32x}",
        Sha256::new_with_prefix(store.shared_as().unwrap_or_default()).chain_update(path).finalize()
    )
}
