//! Handlers for what a person does with cards and asks.

use axum::{
    Extension,
    extract::{Path, State},
};
use rabbithole_wire::{
    AskAgain, Asked, Backlinks, Bodies, BodyQuery, Citations, Layout, NewAsk, NewNode, NodeAdded, NodePatch,
    Readdress, Rewrite, Rewritten, Settled, VersionQuery, Versions,
};

use super::{
    app::Shared,
    door::Door,
    payload::{Done, Json, Query, Reply, done},
};
use crate::{
    answering::asks,
    cards::{editing, rewriting},
    changes::Database,
    error::Result,
    input, links,
    operations::trash,
};

type CardPath = Path<(String, String)>;

pub async fn bodies(
    State(app): Shared,
    Path(hole): Path<String>,
    Json(query): Json<BodyQuery>,
) -> Reply<Bodies> {
    editing::bodies(&app.db, &hole, &query.ids).await.map(Json)
}

pub async fn place(State(app): Shared, Path(hole): Path<String>, Json(layout): Json<Layout>) -> Done {
    editing::place(&app.db, &hole, layout).await.map(done)
}

pub async fn add(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Path(hole): Path<String>,
    Json(new): Json<NewNode>,
) -> Reply<NodeAdded> {
    door.allow_assets(&new.assets)?;
    let NodeAdded { node_id, warnings } = editing::add(&app.db, &app.home, &hole, new).await?;
    let warnings = with_unverified(&app.db, &hole, &node_id, warnings).await?;
    Ok(Json(NodeAdded { node_id, warnings }))
}

type Warnings = Option<Vec<String>>;

async fn with_unverified(db: &Database, hole: &str, card: &str, warnings: Warnings) -> Result<Warnings> {
    Ok(input::non_empty([warnings.unwrap_or_default(), links::warnings(db, hole, card).await?].concat()))
}

pub async fn edit(State(app): Shared, Path((hole, card)): CardPath, Json(patch): Json<NodePatch>) -> Done {
    if editing::is_writing(&patch) {
        app.refuse_if_backup()?;
    }
    let has_results = patch.checks.is_some();
    editing::edit(&app.db, &hole, &card, patch).await?;
    if has_results {
        crate::review::enrolling::catch_up(&app.db).await;
    }
    Ok(done(()))
}

pub async fn rewrite(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Path((hole, card)): CardPath,
    Json(new): Json<Rewrite>,
) -> Reply<Rewritten> {
    door.allow_assets(&new.assets)?;
    let rewritten = rewriting::rewrite(&app.db, &app.home, &hole, &card, new).await?;
    let warnings = with_unverified(&app.db, &hole, &card, rewritten.warnings).await?;
    Ok(Json(Rewritten { warnings, ..rewritten }))
}

pub async fn delete(State(app): Shared, Path((hole, card)): CardPath) -> Done {
    trash::delete_card(&app.db, &app.roster, &hole, &card).await.map(done)
}

pub async fn restore(State(app): Shared, Path((hole, card)): CardPath) -> Done {
    trash::restore_card(&app.db, &hole, &card).await.map(done)
}

pub async fn versions(
    State(app): Shared,
    Path((hole, card)): CardPath,
    Query(query): Query<VersionQuery>,
) -> Reply<Versions> {
    editing::list_versions(&app.db, &hole, &card, query).await.map(Json)
}

pub async fn citations(State(app): Shared, Path((hole, card)): CardPath) -> Reply<Citations> {
    links::citations(&app.db, &hole, &card).await.map(Json)
}

pub async fn backlinks(State(app): Shared, Path((hole, card)): CardPath) -> Reply<Backlinks> {
    links::backlinks(&app.db, &hole, &card).await.map(Json)
}

pub async fn ask(State(app): Shared, Path(hole): Path<String>, Json(new): Json<NewAsk>) -> Reply<Asked> {
    let asked = asks::ask(&app.db, &app.roster, &hole, new).await?;
    app.roster.person_seen(&hole);
    Ok(Json(asked))
}

pub async fn ask_again(
    State(app): Shared,
    Path((hole, card)): CardPath,
    Json(again): Json<AskAgain>,
) -> Reply<Asked> {
    asks::ask_again(&app.db, &app.roster, &hole, &card, again).await.map(Json)
}

pub async fn settled(State(app): Shared, Path((hole, card)): CardPath) -> Reply<Settled> {
    asks::settled(&app.db, &app.shutdown, &hole, &card).await.map(Json)
}

pub async fn stop(State(app): Shared, Path((hole, card)): CardPath) -> Done {
    asks::stop(&app.db, &hole, &card).await.map(done)
}

pub async fn readdress(State(app): Shared, Path((hole, card)): CardPath, Json(to): Json<Readdress>) -> Done {
    asks::readdress(&app.db, &app.roster, &hole, &card, to).await.map(done)
}
