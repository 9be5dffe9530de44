//! Handlers for research.

use axum::{
    extract::{Path, State},
    response::NoContent,
};
use rabbithole_wire::{NewResearch, Research, Researches};

use super::{
    app::Shared,
    payload::{Json, Reply},
};

pub async fn list(State(app): Shared) -> Json<Researches> {
    Json(app.researcher.list())
}

pub async fn start(State(app): Shared, Json(new): Json<NewResearch>) -> Reply<Research> {
    app.researcher.start(&app.home, new).map(Json)
}

pub async fn dismiss(State(app): Shared, Path(id): Path<String>) -> NoContent {
    app.researcher.dismiss(&id);
    NoContent
}
