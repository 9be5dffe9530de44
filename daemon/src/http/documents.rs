//! Handlers for files on their way in and out.

use std::path::PathBuf;

use axum::{
    Extension,
    extract::{Path, Request, State},
    http::header,
    response::IntoResponse,
};
use rabbithole_wire::{
    ExportQuery, HoleMade, ImportPath, Imported, IngestPdf, NewHole, PdfIngested, Upload, limits,
};
use tempfile::TempDir;

use super::{
    Door, Shared,
    extract::{self, Json, Query, Reply},
};
use crate::{
    app::App,
    documents::{self, Source},
    error::Result,
    holes, pdfs,
    transfer::{exports, imports},
};

/// The body as a file, which lasts as long as the folder.
async fn spool(app: &App, request: Request, most: usize) -> Result<(TempDir, PathBuf)> {
    let scratch = documents::scratch(app)?;
    let path = scratch.path().join("upload");
    extract::save(request, &path, most).await?;
    Ok((scratch, path))
}

pub async fn upload(State(app): Shared, Query(upload): Query<Upload>, request: Request) -> Reply<HoleMade> {
    let scratch = documents::scratch(&app)?;
    let (path, images) = extract::save_document(request, scratch.path()).await?;
    let new = NewHole { id: upload.id, title: upload.title, ..NewHole::default() };
    holes::create(&app, new, Some(Source::Upload { path, name: upload.name, images })).await.map(Json)
}

pub async fn import(State(app): Shared, Query(upload): Query<Upload>, request: Request) -> Reply<Imported> {
    let (_scratch, path) = spool(&app, request, limits::IMPORT_FILE_BYTES).await?;
    imports::import_upload(&app, path, upload.name).await.map(Json)
}

pub async fn import_local(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(from): Json<ImportPath>,
) -> Reply<Imported> {
    door.allow_local_path(true)?;
    imports::import_path(&app, from.path.into()).await.map(Json)
}

pub async fn ingest_pdf(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(ingest): Json<IngestPdf>,
) -> Reply<PdfIngested> {
    door.allow_local_path(true)?;
    pdfs::ingest::ingest(&app, ingest).await.map(Json)
}

pub async fn export(
    State(app): Shared,
    Path(hole): Path<String>,
    Query(query): Query<ExportQuery>,
) -> Result<impl IntoResponse> {
    let export = exports::export(&app, &hole, query).await?;
    let disposition =
        format!("attachment; filename*=UTF-8''{}", rabbithole_wire::path_segment(&export.file_name));
    Ok((
        [(header::CONTENT_TYPE, export.media_type.into()), (header::CONTENT_DISPOSITION, disposition)],
        export.bytes,
    ))
}
