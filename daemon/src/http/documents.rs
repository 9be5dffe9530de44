//! Handlers for files on their way in and out.

use std::path::PathBuf;

use axum::{
    Extension,
    extract::{Path, Request, State},
    http::header,
    response::IntoResponse,
};
use rabbithole_wire::{
    DocumentAdded, ExportQuery, HoleMade, ImportPath, Imported, IngestPdf, NewDocument, NewHole, OpenFile,
    PdfIngested, Upload, limits,
};
use tempfile::TempDir;

use super::{
    app::{App, Shared},
    door::Door,
    payload::{self, Json, Query, Reply},
};
use crate::{
    answering::briefing,
    documents::{pdfs::ingest, reading::Source, scratch},
    error::Result,
    operations::{
        open_passage,
        transfer::{exports, imports},
    },
};

/// The body as a file, which lasts as long as the folder.
async fn spool(app: &App, request: Request, most: usize) -> Result<(TempDir, PathBuf)> {
    let scratch = scratch::folder(&app.home)?;
    let path = scratch.path().join("upload");
    payload::save(request, &path, most).await?;
    Ok((scratch, path))
}

/// The same for a document, which may come with its images.
async fn spool_document(app: &App, request: Request, name: String) -> Result<(TempDir, Source)> {
    let scratch = scratch::folder(&app.home)?;
    let (path, images) = payload::save_document(request, scratch.path()).await?;
    Ok((scratch, Source::Upload { path, name, images }))
}

pub async fn upload(State(app): Shared, Query(upload): Query<Upload>, request: Request) -> Reply<HoleMade> {
    let (_scratch, source) = spool_document(&app, request, upload.name).await?;
    let new = NewHole { id: upload.id, title: upload.title, ..NewHole::default() };
    app.opener.create(new, Some(source)).await.map(Json)
}

pub async fn add(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Path(hole): Path<String>,
    Json(new): Json<NewDocument>,
) -> Reply<DocumentAdded> {
    door.allow_local_path(new.file_path.is_some())?;
    door.allow_assets(&new.assets)?;
    let names_no_other = [&new.content, &new.file_path, &new.url].into_iter().all(Option::is_none);
    match new.passage_id.clone().filter(|_| names_no_other) {
        Some(passage_id) => {
            open_passage::add(&app.opener, &app.library, &hole, &passage_id, new).await.map(Json)
        }
        None => app.opener.add(&hole, new, None).await.map(Json),
    }
}

pub async fn open_file(
    State(app): Shared,
    Path(hole): Path<String>,
    Json(file): Json<OpenFile>,
) -> Reply<DocumentAdded> {
    app.opener.open_file(&hole, file).await.map(Json)
}

pub async fn add_upload(
    State(app): Shared,
    Path(hole): Path<String>,
    Query(upload): Query<Upload>,
    request: Request,
) -> Reply<DocumentAdded> {
    let (_scratch, source) = spool_document(&app, request, upload.name).await?;
    let new = NewDocument { id: upload.id, title: upload.title, ..NewDocument::default() };
    app.opener.add(&hole, new, Some(source)).await.map(Json)
}

pub async fn import(State(app): Shared, Query(upload): Query<Upload>, request: Request) -> Reply<Imported> {
    let (_scratch, path) = spool(&app, request, limits::IMPORT_FILE_BYTES).await?;
    imports::import_upload(&app.saver, path, upload.name).await.map(Json)
}

pub async fn import_local(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(from): Json<ImportPath>,
) -> Reply<Imported> {
    door.allow_local_path(true)?;
    imports::import_path(&app.saver, from.path.into()).await.map(Json)
}

pub async fn ingest_pdf(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(ingest): Json<IngestPdf>,
) -> Reply<PdfIngested> {
    door.allow_local_path(true)?;
    let budget = ingest.budget;
    let result = ingest::ingest(&app.db, &app.cache, &app.settings, ingest).await?;
    Ok(Json(briefing::fit_ingest(result, budget)))
}

pub async fn export(
    State(app): Shared,
    Path(hole): Path<String>,
    Query(query): Query<ExportQuery>,
) -> Result<impl IntoResponse> {
    let export = exports::export(&app.db, &app.home, &app.web, &hole, query).await?;
    let disposition =
        format!("attachment; filename*=UTF-8''{}", rabbithole_wire::path_segment(&export.file_name));
    Ok((
        [(header::CONTENT_TYPE, export.media_type.into()), (header::CONTENT_DISPOSITION, disposition)],
        export.bytes,
    ))
}
