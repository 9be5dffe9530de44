//! Random histories run against the real store and against a model small enough to check by eye.
//! `PROPTEST_RNG_SEED` and `PROPTEST_CASES` choose other histories.

use std::sync::Arc;

use proptest::{prelude::*, test_runner::Config};
use rabbithole_home::Home;
use rabbithole_library::Library;
use rabbithole_wire::{
    Agent, AnswerOutcome, AnswerPart, AskAgain, AskState, Event, Listen, NewAsk, NewHole, OpenSession,
};

use super::trash;
use crate::{
    answering::{
        answers::Answers, asks, briefing::Briefer, listen::Calls, queue::MOST_FAILURES, roster::Roster,
        sessions,
    },
    changes::Database,
    documents::{
        opening::Opener,
        parsers::Parsers,
        pdfs::{cache::Cache, texts::PdfTexts},
    },
    settings::{LiveSettings, Settings},
    shutdown::Shutdown,
    stamps::{new_id, now},
};

const HOLE: &str = "hole";
const AGENTS: usize = 3;

/// Numbers name an agent, or a card counted round the cards that there are.
#[derive(Debug, Clone, Copy)]
enum Step {
    Ask,
    Listen(usize),
    /// The reply to the listening call never reaches the agent.
    ListenAndAbandon(usize),
    /// A part of the answer to the last request that the agent was given, sent twice as after a crash.
    Write {
        agent: usize,
        last: bool,
    },
    ShimDies(usize),
    Stop(usize),
    AskAgain(usize),
    Delete(usize),
    Restore(usize),
    RestartDaemon,
}

fn step() -> impl Strategy<Value = Step> {
    let (agent, card) = (|| 0..AGENTS, || 0..8_usize);
    prop_oneof![
        3 => Just(Step::Ask),
        8 => agent().prop_map(Step::Listen),
        1 => agent().prop_map(Step::ListenAndAbandon),
        10 => (agent(), prop::bool::weighted(0.25)).prop_map(|(agent, last)| Step::Write { agent, last }),
        2 => agent().prop_map(Step::ShimDies),
        1 => card().prop_map(Step::Stop),
        2 => card().prop_map(Step::AskAgain),
        1 => card().prop_map(Step::Delete),
        1 => card().prop_map(Step::Restore),
        1 => Just(Step::RestartDaemon),
    ]
}

#[derive(Debug, Default)]
struct Card {
    state: AskState,
    holder: Option<usize>,
    streamed: String,
    /// Each text, and whether it was cut short.
    versions: Vec<(String, bool)>,
    failures: u32,
    attempt: usize,
    finished_attempts: Vec<usize>,
    trashed: bool,
}

impl Card {
    fn is_pending(&self) -> bool {
        matches!(self.state, AskState::Queued | AskState::Claimed)
    }

    /// What it says while nothing streams: its last whole answer, else the last that was cut short.
    fn best(&self) -> Option<&(String, bool)> {
        self.versions.iter().rfind(|(_, cut_short)| !cut_short).or(self.versions.last())
    }

    fn leave_holder(&mut self, state: AskState) {
        if !self.streamed.is_empty() {
            self.versions.push((std::mem::take(&mut self.streamed), state != AskState::Answered));
            self.attempt += 1;
        }
        (self.state, self.holder) = (state, None);
    }

    fn release(&mut self, is_failure: bool) {
        self.failures += u32::from(is_failure);
        self.leave_holder(if self.failures < MOST_FAILURES { AskState::Queued } else { AskState::Stopped });
    }
}

#[derive(Default)]
struct Model {
    cards: Vec<Card>,
    /// Cards in the order that they were last asked.
    order: Vec<usize>,
}

impl Model {
    fn held_by(&self, agent: usize) -> Option<usize> {
        self.cards.iter().position(|card| card.holder == Some(agent))
    }

    fn listen(&mut self, agent: usize) -> Option<usize> {
        let held = self.held_by(agent).inspect(|held| self.cards[*held].release(true));
        let is_free =
            |index: &usize| self.cards[*index].state == AskState::Queued && !self.cards[*index].trashed;
        let taken = held.into_iter().chain(self.order.iter().copied()).find(is_free)?;
        (self.cards[taken].state, self.cards[taken].holder) = (AskState::Claimed, Some(agent));
        Some(taken)
    }

    fn write(&mut self, agent: usize, given: &Given, text: &str, last: bool) -> AnswerOutcome {
        let card = &mut self.cards[given.card];
        if card.finished_attempts.contains(&given.attempt) {
            return AnswerOutcome::Duplicate;
        }
        if card.holder != Some(agent) || card.attempt != given.attempt {
            return AnswerOutcome::Cancelled;
        }
        card.streamed += text;
        if last {
            card.finished_attempts.push(card.attempt);
            card.leave_holder(AskState::Answered);
        }
        AnswerOutcome::Written
    }
}

/// The last request that an agent saw.
struct Given {
    card: usize,
    attempt: usize,
    request_id: String,
}

struct Player {
    shim_id: String,
    session_id: String,
    given: Option<Given>,
}

/// The parts that asks pass through.
struct Daemon {
    db: Database,
    roster: Arc<Roster>,
    cache: Cache,
    opener: Opener,
    calls: Calls,
    answers: Answers,
}

struct World {
    daemon: Daemon,
    model: Model,
    players: Vec<Player>,
}

async fn start(home: Home) -> Daemon {
    let (settings, shutdown) = (LiveSettings::new(Settings::default()), Shutdown::default());
    let roster = Arc::new(Roster::new(settings.clone()));
    let waker = roster.clone();
    let db = Database::open(&home, move |wakes| waker.wake(wakes)).await.unwrap();
    let library = Library::open(home.dir(), settings.get().for_library(), Arc::new(Parsers));
    let cache = Cache::new(home.clone(), settings.clone());
    let briefer = Briefer { db: db.clone(), cache: cache.clone(), library };
    let pdf_texts = PdfTexts { db: db.clone(), home: home.clone(), settings, shutdown: shutdown.clone() };
    Daemon {
        opener: Opener { db: db.clone(), home: home.clone(), cache: cache.clone(), pdf_texts },
        calls: Calls { db: db.clone(), roster: roster.clone(), briefer, shutdown },
        answers: Answers { db: db.clone(), roster: roster.clone(), home },
        db,
        roster,
        cache,
    }
}

async fn join(daemon: &Daemon) -> Player {
    let agent = Agent { shim_id: new_id(), chat_id: None, name: "Agent".into() };
    let open =
        OpenSession { id: new_id(), agent: agent.clone(), hole_id: HOLE.into(), ..OpenSession::default() };
    Player {
        session_id: sessions::open(&daemon.db, &daemon.roster, &daemon.cache, open).await.unwrap().session_id,
        shim_id: agent.shim_id,
        given: None,
    }
}

/// The queue is ordered by time, and the model by steps.
fn next_millisecond() {
    let began = now();
    while now() == began {}
}

impl World {
    async fn play(&mut self, step: Step) {
        match step {
            Step::Ask => {
                let id = self.model.cards.len();
                let new = NewAsk { id: Some(id.to_string()), question: "Why?".into(), ..NewAsk::default() };
                next_millisecond();
                asks::ask(&self.daemon.db, &self.daemon.roster, HOLE, new).await.unwrap();
                self.model.cards.push(Card::default());
                self.model.order.push(id);
            }
            Step::Listen(agent) => self.listen(agent, false).await,
            Step::ListenAndAbandon(agent) => self.listen(agent, true).await,
            Step::Write { agent, last } => self.write(agent, last).await,
            Step::ShimDies(agent) => {
                sessions::shim_left(&self.daemon.db, &self.daemon.roster, &self.players[agent].shim_id)
                    .await
                    .unwrap();
                self.players[agent] = join(&self.daemon).await;
                self.model.held_by(agent).inspect(|held| self.model.cards[*held].release(true));
            }
            Step::RestartDaemon => {
                self.daemon.db.store.close().await;
                self.daemon = start(self.daemon.cache.home.clone()).await;
            }
            Step::Stop(card) | Step::AskAgain(card) | Step::Delete(card) | Step::Restore(card) => {
                if let Some(index) = card.checked_rem(self.model.cards.len()) {
                    self.act_on_card(step, index).await;
                }
            }
        }
    }

    async fn listen(&mut self, agent: usize, abandon: bool) {
        let (player, call_id) = (&mut self.players[agent], new_id());
        let listen = Listen { call_id: call_id.clone(), wait_ms: 0, budget: 24_000 };
        match (self.daemon.calls.listen(&player.session_id, listen).await.unwrap(), self.model.listen(agent))
        {
            (Event::KeepListening { .. }, None) => {}
            (Event::BranchRequest(request), Some(card)) if request.node_id == card.to_string() => {
                if abandon {
                    self.daemon.calls.abandon(&player.session_id, &call_id).await.unwrap();
                    self.model.cards[card].release(false);
                } else {
                    let attempt = self.model.cards[card].attempt;
                    player.given = Some(Given { card, attempt, request_id: request.request_id });
                }
            }
            (event, expected) => panic!("expected card {expected:?}, got {event:?}"),
        }
    }

    async fn write(&mut self, agent: usize, last: bool) {
        let Player { session_id, given: Some(given), .. } = &self.players[agent] else { return };
        let (id, request_id) = (new_id(), given.request_id.clone());
        let part =
            AnswerPart { content: format!("{id} "), id, request_id, partial: !last, ..AnswerPart::default() };
        let expected = self.model.write(agent, given, &part.content, last);
        for _ in 0..2 {
            assert_eq!(self.daemon.answers.write(session_id, part.clone()).await.unwrap().outcome, expected);
        }
    }

    async fn act_on_card(&mut self, step: Step, index: usize) {
        next_millisecond();
        let (daemon, id, card) = (&self.daemon, &index.to_string(), &mut self.model.cards[index]);
        match step {
            Step::Stop(_) => {
                assert_eq!(asks::stop(&daemon.db, HOLE, id).await.is_ok(), !card.trashed);
                if card.is_pending() && !card.trashed {
                    card.leave_holder(AskState::Stopped);
                    // Stopping a retry brings back the whole answer before it.
                    if card.best().is_some_and(|(_, cut_short)| !cut_short) {
                        card.state = AskState::Answered;
                    }
                }
            }
            Step::AskAgain(_) => {
                let is_allowed = !card.is_pending() && !card.trashed;
                assert_eq!(
                    asks::ask_again(&daemon.db, &daemon.roster, HOLE, id, AskAgain::default()).await.is_ok(),
                    is_allowed
                );
                if is_allowed {
                    (card.state, card.failures, card.attempt) = (AskState::Queued, 0, card.attempt + 1);
                    self.model.order.retain(|other| *other != index);
                    self.model.order.push(index);
                }
            }
            Step::Delete(_) => {
                trash::delete_card(&daemon.db, &daemon.roster, HOLE, id).await.unwrap();
                card.trashed = true;
                if card.holder.is_some() {
                    card.release(false);
                }
            }
            _ => {
                trash::restore_card(&daemon.db, HOLE, id).await.unwrap();
                card.trashed = false;
            }
        }
    }

    async fn compare(&self) {
        let mut tx = self.daemon.db.read().await.unwrap();
        for (index, card) in self.model.cards.iter().enumerate() {
            let row = tx.card(HOLE, &index.to_string()).await.unwrap().unwrap();
            let ask = tx.ask(row.key).await.unwrap().unwrap();
            let holder = card.holder.map(|agent| self.players[agent].session_id.clone());
            assert_eq!(
                (ask.state, ask.session_id, row.trashed_with.is_some()),
                (card.state, holder, card.trashed)
            );

            let versions = tx.versions(row.key).await.unwrap().into_iter();
            assert_eq!(
                versions.map(|kept| (kept.markdown, kept.interrupted)).collect::<Vec<_>>(),
                card.versions
            );
            let settled = card.best().filter(|_| card.streamed.is_empty());
            let shown = settled.map_or(&card.streamed, |(text, _)| text);
            assert_eq!(&tx.body(row.key).await.unwrap(), shown);
            let whole = card.best().filter(|(_, cut_short)| !cut_short);
            assert_eq!(&tx.whole_text(row.key).await.unwrap(), whole.map_or(shown, |(text, _)| text));
        }
    }
}

async fn run(steps: Vec<Step>) {
    let dir = tempfile::tempdir().unwrap();
    let daemon = start(Home::locate(Some(dir.path().into())).unwrap()).await;
    let (id, title, content) = (Some(HOLE.into()), Some("Title".into()), Some("Text".into()));
    daemon.opener.create(NewHole { id, title, content, ..NewHole::default() }, None).await.unwrap();
    let mut world = World { daemon, model: Model::default(), players: Vec::new() };
    for _ in 0..AGENTS {
        world.players.push(join(&world.daemon).await);
    }
    for step in steps {
        world.play(step).await;
        world.compare().await;
    }
    world.daemon.db.store.close().await;
}

fn config() -> Config {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = 48;
    }
    config
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn asks_behave_as_the_model_does(steps in prop::collection::vec(step(), 20..100)) {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(run(steps));
    }
}
