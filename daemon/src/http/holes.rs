//! Handlers for whole holes and their assets.

use axum::{
    Extension,
    extract::{Path, Request, State},
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
};
use rabbithole_wire::{
    Erased, Hole, HoleMade, HolePage, HolePatch, HoleQuery, NewHole, Outline, SearchHits, SearchQuery, Trash,
    limits,
};
use serde::Deserialize;
use tower_http::services::ServeFile;

use super::{
    Door, Shared,
    extract::{self, Done, Json, Query, Reply},
};
use crate::{
    erase::{self, Erasure},
    error::{Error, Result},
    holes::{self, assets, trash},
    sessions,
};

pub async fn list(State(app): Shared, Query(query): Query<HoleQuery>) -> Reply<HolePage> {
    holes::list(&app, query).await.map(Json)
}

pub async fn search(State(app): Shared, Query(query): Query<SearchQuery>) -> Reply<SearchHits> {
    holes::search::search(&app, query).await.map(Json)
}

pub async fn create(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(new): Json<NewHole>,
) -> Reply<HoleMade> {
    door.allow_local_path(new.file_path.is_some())?;
    door.allow_assets(&new.assets)?;
    holes::create(&app, new, None).await.map(Json)
}

pub async fn outline(State(app): Shared, Path(hole): Path<String>) -> Reply<Outline> {
    holes::outline(&app, &hole).await.map(Json)
}

pub async fn edit(State(app): Shared, Path(hole): Path<String>, Json(patch): Json<HolePatch>) -> Reply<Hole> {
    holes::edit(&app, &hole, patch).await.map(Json)
}

pub async fn delete(State(app): Shared, Path(hole): Path<String>) -> Reply<Hole> {
    trash::delete_hole(&app, &hole).await.map(Json)
}

pub async fn restore(State(app): Shared, Path(hole): Path<String>) -> Reply<Hole> {
    trash::restore_hole(&app, &hole).await.map(Json)
}

pub async fn trashed_branches(State(app): Shared) -> Reply<Trash> {
    trash::branches(&app).await.map(Json)
}

pub async fn erase(State(app): Shared, Path(hole): Path<String>) -> Reply<Erased> {
    erase::erase(app, Erasure::Hole(hole)).await.map(Json)
}

pub async fn empty_trash(State(app): Shared) -> Reply<Erased> {
    erase::erase(app, Erasure::Trash).await.map(Json)
}

pub async fn done(State(app): Shared, Path(hole): Path<String>) -> Done {
    sessions::done(&app, &hole).await.map(extract::done)
}

pub async fn save_view(
    State(app): Shared,
    Path(hole): Path<String>,
    Json(view): Json<serde_json::Value>,
) -> Done {
    holes::save_view(&app, &hole, view).await.map(extract::done)
}

pub async fn upload_asset(
    State(app): Shared,
    Path((hole, name)): Path<(String, String)>,
    request: Request,
) -> Done {
    let content = extract::bytes(request, limits::ASSET_BYTES).await?;
    assets::upload(&app, &hole, name, content.into()).await.map(extract::done)
}

#[derive(Deserialize)]
pub struct Signed {
    signature: Option<String>,
}

pub async fn asset(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Path((hole, name)): Path<(String, String)>,
    Query(Signed { signature }): Query<Signed>,
    request: Request,
) -> Result<Response> {
    if signature.is_none() {
        door.admit(&app, request.headers()).await?;
    }
    let path = assets::locate(&app, &hole, &name, signature.as_deref()).await?;
    let mut response = ServeFile::new(path).try_call(request).await.map_err(Error::internal)?.into_response();
    // An <img> shows it all the same, but it never opens as a page.
    response.headers_mut().insert(header::CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
    Ok(response)
}
