//! Handlers for responders.

use axum::{
    Extension,
    extract::{Path, State},
};
use rabbithole_wire::{Responder, ResponderSettings, Responders};

use super::{
    Door, Shared,
    extract::{Done, Json, Reply, done},
};
use crate::responders::registry;

pub async fn list(State(app): Shared) -> Json<Responders> {
    Json(registry::list(&app).await)
}

pub async fn put(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(new): Json<ResponderSettings>,
) -> Reply<Responder> {
    door.allow_settings()?;
    registry::put(&app, new).await.map(Json)
}

pub async fn remove(State(app): Shared, Extension(door): Extension<Door>, Path(name): Path<String>) -> Done {
    door.allow_settings()?;
    registry::remove(&app, &name).await.map(done)
}
