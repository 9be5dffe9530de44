//! Whether a server on this machine says that it sends a model's prompts on to another.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use rabbithole_outside::ollama;
use tokio::time::Instant;

use crate::{
    answering::roster::Roster,
    settings::{Definition, LiveSettings, record_remote_host},
};

const ANSWER_WITHIN: Duration = Duration::from_secs(2);
/// The server may be started, or the model replaced, at any time.
const STALE_AFTER: Duration = Duration::from_secs(60);

/// Asks only while someone comes or goes, so an idle daemon does no work.
pub async fn keep_track(roster: Arc<Roster>, settings: LiveSettings) {
    let mut attendance = roster.attendance.subscribe();
    let (mut known, mut asked_at) = (Vec::new(), Instant::now());
    loop {
        let responders = settings.get().responders.clone();
        if known != responders || asked_at.elapsed() > STALE_AFTER {
            ask_servers(&roster, &responders).await;
            (known, asked_at) = (responders, Instant::now());
        }
        if attendance.changed().await.is_err() {
            return;
        }
    }
}

/// A server that does not answer leaves what was known.
pub(super) async fn ask_servers(roster: &Roster, definitions: &[Definition]) {
    if join_all(definitions.iter().map(ask_server)).await.contains(&Some(true)) {
        roster.changed.notify_one();
    }
}

/// Whether the answer is news.
async fn ask_server(definition: &Definition) -> Option<bool> {
    let endpoint = definition.local_endpoint()?;
    let model = definition.model(endpoint).ok()?;
    let host = ollama::remote_host(&model, ANSWER_WITHIN).await.ok()?;
    Some(record_remote_host(endpoint, host))
}
