//! Whether a server on this machine says that it sends a model's prompts on to another.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
    time::Duration,
};

use futures_util::future::join_all;
use parking_lot::Mutex;
use rabbithole_outside::{ollama, openai::Endpoint};
use tokio::time::Instant;

use super::Definition;
use crate::app::App;

const ANSWER_WITHIN: Duration = Duration::from_secs(2);
/// The server may be started, or the model replaced, at any time.
const STALE_AFTER: Duration = Duration::from_secs(60);

/// By address and model, because definitions are made anew each time that the settings are read.
static HOSTS: LazyLock<Mutex<HashMap<Key, Option<String>>>> = LazyLock::new(Mutex::default);

type Key = [Option<String>; 2];

fn key(endpoint: &Endpoint) -> Key {
    [endpoint.url.clone(), endpoint.model.clone()]
}

/// What the model's name says, or else what its server said last.
pub(super) fn host(endpoint: &Endpoint) -> Option<String> {
    let named = endpoint.model.as_deref().and_then(ollama::host_in_name);
    named.map(String::from).or_else(|| HOSTS.lock().get(&key(endpoint))?.clone())
}

/// Asks only while someone comes or goes, so an idle daemon does no work.
pub async fn keep_track(app: Arc<App>) {
    let mut attendance = app.roster.attendance.subscribe();
    let (mut known, mut asked_at) = (Vec::new(), Instant::now());
    loop {
        let settings = app.settings();
        if known != settings.responders || asked_at.elapsed() > STALE_AFTER {
            ask_servers(&app, &settings.responders).await;
            (known, asked_at) = (settings.responders.clone(), Instant::now());
        }
        if attendance.changed().await.is_err() {
            return;
        }
    }
}

/// A server that does not answer leaves what was known.
pub(super) async fn ask_servers(app: &App, definitions: &[Definition]) {
    if join_all(definitions.iter().map(ask_server)).await.contains(&Some(true)) {
        app.roster.changed.notify_one();
    }
}

/// Whether the answer is news.
async fn ask_server(definition: &Definition) -> Option<bool> {
    let endpoint = definition.local_endpoint()?;
    let model = definition.model(endpoint).ok()?;
    let host = ollama::remote_host(&model, ANSWER_WITHIN).await.ok()?;
    Some(HOSTS.lock().insert(key(endpoint), host.clone()).flatten() != host)
}
