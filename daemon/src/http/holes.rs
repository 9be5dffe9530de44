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
    app::Shared,
    door::Door,
    payload::{self, Done, Json, Query, Reply},
};
use crate::{
    answering::sessions,
    cards::{self, assets, holes},
    error::{Error, Result},
    operations::{erase::Erasure, trash},
    search,
};

pub async fn list(State(app): Shared, Query(query): Query<HoleQuery>) -> Reply<HolePage> {
    holes::list(&app.db, query).await.map(Json)
}

pub async fn search(State(app): Shared, Query(query): Query<SearchQuery>) -> Reply<SearchHits> {
    search::cards::search(&app.db, &app.library, &app.indexer, query).await.map(Json)
}

pub async fn create(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(new): Json<NewHole>,
) -> Reply<HoleMade> {
    door.allow_local_path(new.file_path.is_some())?;
    door.allow_assets(&new.assets)?;
    app.opener.create(new, None).await.map(Json)
}

pub async fn outline(State(app): Shared, Path(hole): Path<String>) -> Reply<Outline> {
    let outline = holes::outline(&app.db, &hole).await?;
    // A hole opens without waiting for its folders or the library.
    if outline.nodes.iter().any(|node| node.document.as_ref().is_some_and(|it| it.folder.is_some()))
        && app.refuse_if_backup().is_ok()
    {
        tokio::spawn(app.opener.clone().catch_up_with_folders(Some(hole.clone())));
    }
    tokio::spawn(async move { app.keeper.catch_up(Some(&hole)).await });
    Ok(Json(outline))
}

pub async fn edit(State(app): Shared, Path(hole): Path<String>, Json(patch): Json<HolePatch>) -> Reply<Hole> {
    holes::edit(&app.db, &hole, patch).await.map(Json)
}

pub async fn delete(State(app): Shared, Path(hole): Path<String>) -> Reply<Hole> {
    trash::delete_hole(&app.db, &app.roster, &hole).await.map(Json)
}

pub async fn restore(State(app): Shared, Path(hole): Path<String>) -> Reply<Hole> {
    trash::restore_hole(&app.db, &hole).await.map(Json)
}

pub async fn trashed_branches(State(app): Shared) -> Reply<Trash> {
    cards::trash::branches(&app.db).await.map(Json)
}

pub async fn erase(State(app): Shared, Path(hole): Path<String>) -> Reply<Erased> {
    app.eraser.clone().erase(Erasure::Hole(hole)).await.map(Json)
}

pub async fn empty_trash(State(app): Shared) -> Reply<Erased> {
    app.eraser.clone().erase(Erasure::Trash).await.map(Json)
}

pub async fn done(State(app): Shared, Path(hole): Path<String>) -> Done {
    sessions::done(&app.db, &hole).await.map(payload::done)
}

pub async fn save_view(
    State(app): Shared,
    Path(hole): Path<String>,
    Json(view): Json<serde_json::Value>,
) -> Done {
    holes::save_view(&app.db, &hole, view).await.map(payload::done)
}

pub async fn upload_asset(
    State(app): Shared,
    Path((hole, name)): Path<(String, String)>,
    request: Request,
) -> Done {
    let content = payload::bytes(request, limits::ASSET_BYTES).await?;
    assets::upload(&app.db, &app.home, &hole, name, content.into()).await.map(payload::done)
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
    let path = assets::locate(&app.db, &app.home, &hole, &name, signature.as_deref()).await?;
    let mut response = ServeFile::new(path).try_call(request).await.map_err(Error::internal)?.into_response();
    // An <img> shows it all the same, but it never opens as a page.
    response.headers_mut().insert(header::CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
    Ok(response)
}
