//! Handlers for setting Rabbithole up.

use axum::extract::{Path, State};
use rabbithole_wire::{Hosts, Imported, SettingsPatch, ShownSettings, checks::Checks};

use super::{
    app::Shared,
    payload::{Done, Json, Reply, done},
};
use crate::operations::{programs, shown_settings, tour};

pub async fn hosts(State(app): Shared) -> Reply<Hosts> {
    programs::hosts(&app.home).await.map(Json)
}

pub async fn register(State(app): Shared, Path(host): Path<String>) -> Done {
    programs::register(&app.home, &host).await.map(done)
}

pub async fn doctor(State(app): Shared) -> Reply<Checks> {
    programs::doctor(&app.home).await.map(Json)
}

pub async fn settings(State(app): Shared) -> Reply<ShownSettings> {
    shown_settings::show(&app.db, &app.settings.get()).await.map(Json)
}

pub async fn change_settings(State(app): Shared, Json(patch): Json<SettingsPatch>) -> Done {
    shown_settings::change(&app.home, &app.settings, patch).map(done)
}

pub async fn tour(State(app): Shared) -> Reply<Imported> {
    tour::open(&app.saver).await.map(Json)
}
