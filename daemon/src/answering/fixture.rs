//! The parts that asks pass through, on a real database, for tests from this layer up.
//!
//! Nothing runs in the background, so a test decides the order of everything.

use std::{ops::Deref, sync::Arc};

use rabbithole_library::Library;
use rabbithole_wire::{
    Agent, AnswerOutcome, AnswerPart, Asked, BranchRequest, Event, Listen, NewAsk, OpenSession,
};

use super::{answers::Answers, asks, briefing::Briefer, listen::Calls, roster::Roster, sessions};
use crate::{
    cards::fixture::{Folder, HOLE, next_millisecond},
    documents::{parsers::Parsers, pdfs::cache::Cache},
    error::Result,
    settings::{LiveSettings, Settings},
    shutdown::Shutdown,
    stamps::new_id,
};

pub struct Daemon {
    folder: Folder,
    pub roster: Arc<Roster>,
    pub cache: Cache,
    pub calls: Calls,
    pub answers: Answers,
}

/// An agent's session.
pub struct Session {
    pub id: String,
}

impl Deref for Daemon {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

impl Daemon {
    /// With `HOLE` in it.
    pub async fn new() -> Self {
        let settings = LiveSettings::new(Settings::default());
        let roster = Arc::new(Roster::new(settings.clone()));
        let waker = roster.clone();
        let folder = Folder::waking(move |wakes| waker.wake(wakes)).await;
        let (db, home) = (folder.db.clone(), folder.home.clone());
        let library = Library::open(home.dir(), settings.get().library.clone(), Arc::new(Parsers));
        let cache = Cache::new(home.clone(), settings);
        let briefer = Briefer { db: db.clone(), cache: cache.clone(), library };
        Self {
            calls: Calls { db: db.clone(), roster: roster.clone(), briefer, shutdown: Shutdown::default() },
            answers: Answers { db, roster: roster.clone(), home },
            folder,
            roster,
            cache,
        }
    }

    /// A new agent of the host with that name joins `HOLE`.
    pub async fn join(&self, host: &str) -> Session {
        let agent = Agent { shim_id: new_id(), chat_id: None, name: host.into() };
        self.roster.lifeline_opened(&agent.shim_id);
        let open = OpenSession { id: new_id(), agent, hole_id: HOLE.into(), ..OpenSession::default() };
        Session { id: sessions::open(&self.db, &self.roster, &self.cache, open).await.unwrap().session_id }
    }

    /// Asks on the root. The card gets that id.
    pub async fn ask(&self, id: &str) -> Asked {
        self.ask_with(question(id)).await.unwrap()
    }

    pub async fn ask_with(&self, new: NewAsk) -> Result<Asked> {
        next_millisecond();
        asks::ask(&self.db, &self.roster, HOLE, new).await
    }

    /// Without waiting.
    pub async fn listen(&self, session: &Session) -> Event {
        self.calls
            .listen(&session.id, Listen { call_id: new_id(), wait_ms: 0, budget: 24_000 })
            .await
            .unwrap()
    }

    /// The ask that must be there for it.
    pub async fn take(&self, session: &Session) -> BranchRequest {
        match self.listen(session).await {
            Event::BranchRequest(request) => *request,
            other => panic!("expected an ask, got {other:?}"),
        }
    }

    /// A chunk of the answer.
    pub async fn stream(&self, session: &Session, request: &BranchRequest, text: &str) -> AnswerOutcome {
        let chunk = AnswerPart { partial: true, ..part(request, text) };
        self.answers.write(&session.id, chunk).await.unwrap().outcome
    }

    /// The end of the answer.
    pub async fn answer(&self, session: &Session, request: &BranchRequest, text: &str) -> AnswerOutcome {
        self.answers.write(&session.id, part(request, text)).await.unwrap().outcome
    }
}

/// For `NewAsk { lens, ..question("id") }`.
pub fn question(id: &str) -> NewAsk {
    NewAsk { id: Some(id.into()), question: "Why?".into(), ..NewAsk::default() }
}

/// A final part, for `AnswerPart { title, ..part(&request, "text") }`.
pub fn part(request: &BranchRequest, text: &str) -> AnswerPart {
    let request_id = request.request_id.clone();
    AnswerPart { id: new_id(), request_id, content: text.into(), ..AnswerPart::default() }
}
