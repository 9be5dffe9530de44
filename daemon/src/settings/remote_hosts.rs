//! The hosts that servers on this machine have said they send a model's prompts on to.

use std::{collections::HashMap, sync::LazyLock};

use parking_lot::Mutex;
use rabbithole_outside::{ollama, openai::Endpoint};

/// By address and model, because definitions are made anew each time that the settings are read.
static HOSTS: LazyLock<Mutex<HashMap<Key, Option<String>>>> = LazyLock::new(Mutex::default);

type Key = [Option<String>; 2];

fn key(endpoint: &Endpoint) -> Key {
    [endpoint.url.clone(), endpoint.model.clone()]
}

/// What the model's name says, or else what its server said last.
pub(super) fn remote_host(endpoint: &Endpoint) -> Option<String> {
    let named = endpoint.model.as_deref().and_then(ollama::host_in_name);
    named.map(String::from).or_else(|| HOSTS.lock().get(&key(endpoint))?.clone())
}

/// True if that is news.
pub fn record_remote_host(endpoint: &Endpoint, host: Option<String>) -> bool {
    HOSTS.lock().insert(key(endpoint), host.clone()).flatten() != host
}
