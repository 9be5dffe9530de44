//! The parts that asks pass through, on a real database, for tests from this layer up.
//!
//! Only listening calls run in the background, so a test decides the order of everything.

use std::{ops::Deref, sync::Arc, time::Duration};

use rabbithole_library::Library;
use rabbithole_wire::{
    Agent, AnswerOutcome, AnswerPart, AskAgain, Asked, BranchRequest, CloseReason, Event, Listen, NewAsk,
    OpenSession,
};
use tokio::{task::JoinHandle, time::timeout};

use super::{answers::Answers, asks, briefing::Briefer, listen::Calls, roster::Roster, sessions};
use crate::{
    cards::fixture::{Folder, HOLE, next_millisecond},
    changes::Database,
    documents::{parsers::Parsers, pdfs::cache::Cache},
    error::Result,
    search::retrieval::Indexer,
    settings::{LiveSettings, Settings},
    shutdown::Shutdown,
    stamps::new_id,
    store::{AskRow, Durability},
};

/// A call that gave up would look once more, and so hide that it was never woken.
pub const FOR_EVER: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Daemon {
    folder: Folder,
    pub roster: Arc<Roster>,
    pub cache: Cache,
    pub calls: Calls,
    pub answers: Answers,
    pub settings: LiveSettings,
}

/// An agent's session.
pub struct Session {
    pub id: String,
    pub agent: Agent,
}

/// A listening call.
pub struct Call {
    pub id: String,
    task: JoinHandle<Result<Event>>,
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
        Self::configured("").await
    }

    /// With that `config.toml`.
    pub async fn configured(settings: &str) -> Self {
        let settings = LiveSettings::new(Settings::parse(settings).unwrap());
        let roster = Arc::new(Roster::new(settings.clone()));
        let waker = roster.clone();
        Self::assemble(Folder::waking(move |wakes| waker.wake(wakes)).await, roster, settings)
    }

    /// Only what is on disk lasts. No shim has reconnected yet.
    pub async fn restart(self) -> Self {
        let Self { mut folder, settings, .. } = self;
        folder.db.store.close().await;
        let roster = Arc::new(Roster::new(settings.clone()));
        let waker = roster.clone();
        folder.db = Database::open(&folder.home, move |wakes| waker.wake(wakes)).await.unwrap();
        Self::assemble(folder, roster, settings)
    }

    fn assemble(folder: Folder, roster: Arc<Roster>, settings: LiveSettings) -> Self {
        let (db, home) = (folder.db.clone(), folder.home.clone());
        let library = Library::open(home.dir(), settings.get().library.clone(), Arc::new(Parsers));
        let cache = Cache::new(home.clone(), settings.clone());
        let briefer =
            Briefer { db: db.clone(), cache: cache.clone(), indexer: Indexer::new(db.clone()), library };
        Self {
            calls: Calls { db: db.clone(), roster: roster.clone(), briefer, shutdown: Shutdown::default() },
            answers: Answers { db, roster: roster.clone(), home },
            folder,
            roster,
            cache,
            settings,
        }
    }

    /// A new agent of the host with that name joins `HOLE`.
    pub async fn join(&self, host: &str) -> Session {
        self.join_on(HOLE, host).await
    }

    pub async fn join_on(&self, hole_id: &str, host: &str) -> Session {
        let agent = Agent { shim_id: new_id(), chat_id: None, name: host.into() };
        self.roster.lifeline_opened(&agent.shim_id);
        self.open(&agent, hole_id).await.unwrap()
    }

    pub async fn open(&self, agent: &Agent, hole_id: &str) -> Result<Session> {
        let open = OpenSession {
            id: new_id(),
            agent: agent.clone(),
            hole_id: hole_id.into(),
            ..OpenSession::default()
        };
        let opened = sessions::open(&self.db, &self.roster, &self.cache, open).await?;
        Ok(Session { id: opened.session_id, agent: agent.clone() })
    }

    /// Its shim dies.
    pub async fn leave(&self, session: &Session) {
        self.roster.lifeline_closed(&session.agent.shim_id);
        sessions::shim_left(&self.db, &self.roster, &session.agent.shim_id).await.unwrap();
    }

    /// Asks on the root. The card gets that id.
    pub async fn ask(&self, id: &str) -> Asked {
        self.ask_with(question(id)).await.unwrap()
    }

    pub async fn ask_with(&self, new: NewAsk) -> Result<Asked> {
        next_millisecond();
        asks::ask(&self.db, &self.roster, HOLE, new).await
    }

    pub async fn ask_again(&self, id: &str) -> Result<Asked> {
        next_millisecond();
        asks::ask_again(&self.db, &self.roster, HOLE, id, AskAgain::default()).await
    }

    pub async fn stop(&self, id: &str) -> Result<()> {
        asks::stop(&self.db, HOLE, id).await
    }

    /// Without waiting.
    pub async fn listen(&self, session: &Session) -> Event {
        self.call(session, Duration::ZERO).event().await
    }

    /// The ask that must be there for it.
    pub async fn take(&self, session: &Session) -> BranchRequest {
        self.call(session, Duration::ZERO).request().await
    }

    pub async fn has_nothing_for(&self, session: &Session) -> bool {
        matches!(self.listen(session).await, Event::KeepListening { .. })
    }

    /// A call that has found nothing, and is blocked.
    pub async fn wait(&self, session: &Session) -> Call {
        let call = self.call(session, FOR_EVER);
        self.until_blocked(&call).await;
        call
    }

    /// A call that runs alongside the test.
    pub fn call(&self, session: &Session, wait: Duration) -> Call {
        let (calls, session_id, id) = (self.calls.clone(), session.id.clone(), new_id());
        let listen = Listen { call_id: id.clone(), wait_ms: wait.as_millis() as u64, budget: 24_000 };
        Call { id, task: tokio::spawn(async move { calls.listen(&session_id, listen).await }) }
    }

    /// Or until it has returned.
    pub async fn until_blocked(&self, call: &Call) {
        while !self.blocked_calls().contains(&call.id) && !call.task.is_finished() {
            unless_stuck(self.roster.changed.notified()).await;
        }
        // Its look at the queue is over once the writer's turn comes to us.
        drop(self.db.write(Durability::Committed).await.unwrap());
    }

    /// The ids of the calls that wait for an ask on `HOLE`, longest wait first.
    pub fn blocked_calls(&self) -> Vec<String> {
        let calls = self.roster.calls_waiting_for(&AskRow { hole_id: HOLE.into(), ..AskRow::default() });
        calls.into_iter().map(|(_, id)| id).collect()
    }

    /// A new card, which that agent has answered.
    pub async fn answered(&self, id: &str, session: &Session, text: &str) {
        self.ask(id).await;
        let request = self.take(session).await;
        self.answer(session, &request, text).await;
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

impl Call {
    pub async fn returned(&mut self) -> Result<Event> {
        unless_stuck(&mut self.task).await.unwrap()
    }

    pub async fn event(mut self) -> Event {
        self.returned().await.unwrap()
    }

    pub async fn request(self) -> BranchRequest {
        match self.event().await {
            Event::BranchRequest(request) => *request,
            other => panic!("expected an ask, got {other:?}"),
        }
    }

    /// Its connection breaks.
    pub async fn hang_up(self) {
        self.task.abort();
        assert!(self.task.await.unwrap_err().is_cancelled());
    }
}

/// Makes a lost wake-up a failure, where it would be a test that never ends.
pub async fn unless_stuck<T>(wait: impl Future<Output = T>) -> T {
    timeout(Duration::from_secs(60), wait).await.expect("nothing woke it")
}

/// Why the session is over, if that is what the event says.
pub fn close_reason(event: Event) -> Option<CloseReason> {
    match event {
        Event::SessionClosed(closed) => Some(closed.reason),
        _ => None,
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
