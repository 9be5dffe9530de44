//! Handlers for review.

use axum::extract::{Path, State};
use rabbithole_wire::{NewGrade, QuestionPatch, Review, ReviewQuery, Scheduled, Standings};

use super::{
    app::Shared,
    payload::{Done, Json, Query, Reply, done},
};
use crate::review::grading;

pub async fn list(State(app): Shared, Query(query): Query<ReviewQuery>) -> Reply<Review> {
    grading::list(&app.db, query).await.map(Json)
}

pub async fn grade(
    State(app): Shared,
    Path(id): Path<String>,
    Json(new): Json<NewGrade>,
) -> Reply<Scheduled> {
    grading::grade(&app.db, id, new).await.map(Json)
}

pub async fn undo(State(app): Shared, Path((id, grade_id)): Path<(String, String)>) -> Reply<Scheduled> {
    grading::undo(&app.db, id, &grade_id).await.map(Json)
}

pub async fn edit(State(app): Shared, Path(id): Path<String>, Json(patch): Json<QuestionPatch>) -> Done {
    grading::edit(&app.db, &app.home, &id, patch).await.map(done)
}

pub async fn standings(State(app): Shared, Path(hole): Path<String>) -> Reply<Standings> {
    grading::standings(&app.db, &hole).await.map(Json)
}
