//! Telling that a hit's file is no longer what was read.

use std::{fs, io::ErrorKind, time::Duration};

use jiff::Timestamp;
use tokio::{task::spawn_blocking, time::timeout};

use crate::store::DocumentRow;

/// A network disk may not answer, and the hits matter more.
const LOOK_WITHIN: Duration = Duration::from_millis(250);

/// A sentence for each file that has changed or gone.
pub async fn notices(mut documents: Vec<DocumentRow>) -> Vec<String> {
    documents.retain(|document| document.identity.origin.starts_with('/'));
    documents.sort_by_key(|document| document.number);
    documents.dedup_by_key(|document| document.number);
    let look = spawn_blocking(move || documents.iter().filter_map(notice).collect());
    timeout(LOOK_WITHIN, look).await.ok().and_then(Result::ok).unwrap_or_default()
}

fn notice(document: &DocumentRow) -> Option<String> {
    let name = &document.identity.source;
    match fs::metadata(&document.identity.origin).and_then(|file| file.modified()) {
        Ok(modified) => (Timestamp::try_from(modified).ok()?.as_millisecond() > document.updated_at)
            .then(|| format!("“{name}” has changed since it was read. Ingest it again.")),
        Err(error) => (error.kind() == ErrorKind::NotFound)
            .then(|| format!("“{name}” is no longer where it was read from.")),
    }
}
