//! What this machine has that could answer. It looks only when asked, and only where the settings say.

use std::time::Duration;

use futures_util::future::join_all;
use rabbithole_outside::local_models;
use rabbithole_wire::{Discovery, Found, Preset};

use crate::settings::Settings;

const ANSWER_WITHIN: Duration = Duration::from_secs(2);

pub async fn discover(settings: &Settings) -> Discovery {
    let servers =
        join_all(settings.discover_urls.iter().map(|url| local_models::at(url, ANSWER_WITHIN))).await;
    let servers = servers.into_iter().flatten().map(|server| Found {
        name: server.name.into(),
        url: Some(server.url),
        models: Some(server.models),
        preset: None,
    });
    let programs = Preset::ALL.into_iter().filter(|preset| which::which(preset.program()).is_ok());
    Discovery { found: servers.chain(programs.map(Preset::as_found)).collect() }
}
