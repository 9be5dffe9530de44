//! Handlers for responders.

use axum::{
    Extension,
    extract::{Path, State},
};
use rabbithole_wire::{Completion, Discovery, NewCompletion, Responder, ResponderSettings, Responders};

use super::{
    app::{App, Shared},
    door::Door,
    payload::{Done, Json, Reply, done},
};
use crate::{
    error::Result,
    responders::{discovery, speaking},
};

pub async fn list(State(app): Shared) -> Json<Responders> {
    Json(app.registry.list().await)
}

pub async fn put(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(new): Json<ResponderSettings>,
) -> Reply<Responder> {
    app.registry.put(admit(&app, door, new)?).await.map(Json)
}

pub async fn try_out(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(new): Json<ResponderSettings>,
) -> Reply<Responder> {
    let trial = app.registry.try_out(admit(&app, door, new)?);
    app.shutdown.run_until_cancelled(trial).await.ok_or_else(|| app.shutdown.interruption())?.map(Json)
}

fn admit(app: &App, door: Door, new: ResponderSettings) -> Result<ResponderSettings> {
    door.allow_responder(&new)?;
    door.allow_command(app.registry.is_own_command(&new.name))?;
    Ok(if door == Door::Port { app.registry.with_stored(new) } else { new })
}

pub async fn remove(State(app): Shared, Extension(door): Extension<Door>, Path(name): Path<String>) -> Done {
    door.allow_command(app.registry.is_own_command(&name))?;
    app.registry.remove(&name).await.map(done)
}

pub async fn discover(State(app): Shared) -> Json<Discovery> {
    Json(discovery::discover(&app.settings.get()).await)
}

pub async fn complete(State(app): Shared, Json(new): Json<NewCompletion>) -> Reply<Completion> {
    let settings = app.settings.get();
    let completion = speaking::complete_on_standby(&settings, new);
    app.shutdown.run_until_cancelled(completion).await.ok_or_else(|| app.shutdown.interruption())?.map(Json)
}
