//! Handlers for responders.

use axum::{
    Extension,
    extract::{Path, State},
};
use rabbithole_wire::{Responder, ResponderSettings, Responders};

use super::{
    app::Shared,
    door::Door,
    payload::{Done, Json, Reply, done},
};

pub async fn list(State(app): Shared) -> Json<Responders> {
    Json(app.registry.list().await)
}

pub async fn put(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(new): Json<ResponderSettings>,
) -> Reply<Responder> {
    door.allow_settings()?;
    app.registry.put(new).await.map(Json)
}

pub async fn remove(State(app): Shared, Extension(door): Extension<Door>, Path(name): Path<String>) -> Done {
    door.allow_settings()?;
    app.registry.remove(&name).await.map(done)
}
