//! Handlers for shims.

use std::{convert::Infallible, sync::Arc};

use axum::{
    Extension,
    body::{Body, Bytes},
    extract::{Path, State},
};
use rabbithole_wire::{
    AbandonCall, AnswerPart, AnswerReceipt, AttachedAgents, Event, Following, Listen, OpenSession, ReadQuery,
    Reading, SessionOpened,
};

use super::{
    app::{App, Shared},
    door::Door,
    payload::{Done, Json, Query, Reply, done},
};
use crate::answering::{briefing, following, sessions};

pub async fn open(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(open): Json<OpenSession>,
) -> Reply<SessionOpened> {
    door.allow_assets(&open.assets)?;
    sessions::open(&app.db, &app.roster, &app.cache, open).await.map(Json)
}

pub async fn list(State(app): Shared) -> Reply<AttachedAgents> {
    following::agents(&app.db, &app.roster).await.map(Json)
}

pub async fn follow(State(app): Shared, Path(agent): Path<String>, Json(new): Json<Following>) -> Done {
    following::set(&app.db, &app.roster, &agent, new.following).await.map(done)
}

pub async fn listen(
    State(app): Shared,
    Path(session): Path<String>,
    Json(listen): Json<Listen>,
) -> Reply<Event> {
    app.calls.listen(&session, listen).await.map(Json)
}

pub async fn abandon(State(app): Shared, Path(session): Path<String>, Json(call): Json<AbandonCall>) -> Done {
    app.calls.abandon(&session, &call.call_id).await.map(done)
}

pub async fn answer(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Path(session): Path<String>,
    Json(part): Json<AnswerPart>,
) -> Reply<AnswerReceipt> {
    door.allow_assets(&part.assets)?;
    app.answers.write(&session, part).await.map(Json)
}

pub async fn read(
    State(app): Shared,
    Path(hole): Path<String>,
    Query(query): Query<ReadQuery>,
) -> Reply<Reading> {
    briefing::read(&app.db, &hole, query).await.map(Json)
}

/// However a shim dies, the kernel closes its socket, and that drops this body.
pub async fn lifeline(State(app): Shared, Path(shim_id): Path<String>) -> Body {
    app.roster.lifeline_opened(&shim_id);
    let lifeline = Lifeline { app, shim_id };
    Body::from_stream(futures_util::stream::once(async move {
        let lifeline = lifeline;
        lifeline.app.shutdown.cancelled().await;
        Ok::<_, Infallible>(Bytes::new())
    }))
}

struct Lifeline {
    app: Arc<App>,
    shim_id: String,
}

impl Drop for Lifeline {
    fn drop(&mut self) {
        let (app, shim_id) = (self.app.clone(), std::mem::take(&mut self.shim_id));
        if app.roster.lifeline_closed(&shim_id) && !app.shutdown.is_cancelled() {
            tokio::spawn(async move {
                if let Err(error) = sessions::shim_left(&app.db, &app.roster, &shim_id).await {
                    tracing::warn!("a shim left, and its asks wait for upkeep: {error}");
                }
            });
        }
    }
}
