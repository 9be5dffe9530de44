//! Random histories run against the real store and against a model small enough to check by eye.
//! `PROPTEST_RNG_SEED` and `PROPTEST_CASES` choose other histories.

use std::time::Duration;

use futures_util::future::select_all;
use proptest::{prelude::*, test_runner::Config};
use rabbithole_wire::{AnswerOutcome, AnswerPart, AskState, ErrorCode, Event};

use super::trash;
use crate::{
    answering::{
        fixture::{Call, Daemon, FOR_EVER, Session},
        queue::MOST_FAILURES,
    },
    cards::fixture::HOLE,
    stamps::new_id,
};

const AGENTS: usize = 3;

/// What becomes of the reply when a call returns an ask.
#[derive(Debug, Clone, Copy)]
enum Reply {
    Read,
    /// The host has cancelled the call, and the shim says so.
    Abandoned,
    /// It never arrives, and nobody says so.
    Lost,
}

/// Numbers name an agent, or a card counted round the cards that there are.
#[derive(Debug, Clone, Copy)]
enum Step {
    Ask,
    /// It takes over from the call that the agent is blocked in, if there is one.
    Listen {
        agent: usize,
        blocks: bool,
        reply: Reply,
    },
    /// The host cancels the agent's blocked call.
    Cancel(usize),
    /// The connection of the agent's blocked call breaks.
    HangUp(usize),
    /// The two race, with the call ahead by the time that so many reads take.
    AskAsCallBegins {
        agent: usize,
        head_start: usize,
    },
    /// The two race.
    AskAsCallIsCancelled(usize),
    /// A part of the answer to the last request that the agent read, sent twice as after a crash.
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
    let reply = prop_oneof![5 => Just(Reply::Read), 1 => Just(Reply::Abandoned), 1 => Just(Reply::Lost)];
    prop_oneof![
        2 => Just(Step::Ask),
        14 => (agent(), prop::bool::weighted(0.8), reply)
            .prop_map(|(agent, blocks, reply)| Step::Listen { agent, blocks, reply }),
        1 => agent().prop_map(Step::Cancel),
        1 => agent().prop_map(Step::HangUp),
        2 => (agent(), 0..3_usize).prop_map(|(agent, head_start)| Step::AskAsCallBegins { agent, head_start }),
        2 => agent().prop_map(Step::AskAsCallIsCancelled),
        14 => (agent(), prop::bool::weighted(0.4)).prop_map(|(agent, last)| Step::Write { agent, last }),
        2 => agent().prop_map(Step::ShimDies),
        2 => card().prop_map(Step::Stop),
        2 => card().prop_map(Step::AskAgain),
        2 => card().prop_map(Step::Delete),
        3 => card().prop_map(Step::Restore),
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
    /// Agents that are blocked in a call, longest wait first.
    waiting: Vec<usize>,
}

impl Model {
    fn held_by(&self, agent: usize) -> Option<usize> {
        self.cards.iter().position(|card| card.holder == Some(agent))
    }

    fn is_free(&self, card: usize) -> bool {
        self.cards[card].state == AskState::Queued && !self.cards[card].trashed
    }

    fn oldest_free(&self) -> Option<usize> {
        self.order.iter().copied().find(|card| self.is_free(*card))
    }

    fn listen(&mut self, agent: usize) -> Option<usize> {
        let held = self.held_by(agent).inspect(|held| self.cards[*held].release(true));
        let taken = held.filter(|held| self.is_free(*held)).or(self.oldest_free())?;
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
    session: Session,
    blocked: Option<(Call, Reply)>,
    given: Option<Given>,
}

impl Player {
    async fn join(daemon: &Daemon) -> Self {
        Self { session: daemon.join("Agent").await, blocked: None, given: None }
    }
}

struct World {
    daemon: Daemon,
    model: Model,
    players: Vec<Player>,
}

impl World {
    async fn play(mut self, step: Step) -> Self {
        match step {
            Step::Ask => self.ask().await,
            Step::Listen { agent, blocks, reply } => self.listen(agent, blocks, reply).await,
            Step::Cancel(agent) => {
                if let Some((call, _)) = self.unblock(agent) {
                    self.daemon.calls.abandon(&self.players[agent].session.id, &call.id).await.unwrap();
                    assert!(matches!(call.event().await, Event::AlreadyListening { .. }));
                }
            }
            Step::HangUp(agent) => self.hang_up(agent).await,
            Step::AskAsCallBegins { agent, head_start } => self.ask_as_call_begins(agent, head_start).await,
            Step::AskAsCallIsCancelled(agent) => self.ask_as_call_is_cancelled(agent).await,
            Step::Write { agent, last } => self.write(agent, last).await,
            Step::ShimDies(agent) => {
                self.hang_up(agent).await;
                self.daemon.leave(&self.players[agent].session).await;
                self.players[agent] = Player::join(&self.daemon).await;
                self.model.held_by(agent).inspect(|held| self.model.cards[*held].release(true));
            }
            Step::RestartDaemon => {
                self.end_calls().await;
                self.daemon = self.daemon.restart().await;
            }
            Step::Stop(card) | Step::AskAgain(card) | Step::Delete(card) | Step::Restore(card) => {
                if let Some(index) = card.checked_rem(self.model.cards.len()) {
                    self.act_on_card(step, index).await;
                }
            }
        }
        self.expect_wake_ups(matches!(step, Step::Restore(_))).await;
        self
    }

    async fn ask(&mut self) {
        let id = self.model.cards.len();
        self.daemon.ask(&id.to_string()).await;
        self.model.cards.push(Card::default());
        self.model.order.push(id);
    }

    async fn listen(&mut self, agent: usize, blocks: bool, reply: Reply) {
        let wait = if blocks { FOR_EVER } else { Duration::ZERO };
        let call = self.daemon.call(&self.players[agent].session, wait);
        if let Some((earlier, _)) = self.unblock(agent) {
            assert!(matches!(earlier.event().await, Event::AlreadyListening { .. }));
        }
        match self.model.listen(agent) {
            None if blocks => self.block(agent, call, reply).await,
            None => assert!(matches!(call.event().await, Event::KeepListening { .. })),
            Some(card) => self.receive(agent, card, call.id.clone(), call.event().await, reply).await,
        }
    }

    async fn block(&mut self, agent: usize, call: Call, reply: Reply) {
        self.daemon.until_blocked(&call).await;
        self.players[agent].blocked = Some((call, reply));
        self.model.waiting.push(agent);
    }

    fn unblock(&mut self, agent: usize) -> Option<(Call, Reply)> {
        self.model.waiting.retain(|other| *other != agent);
        self.players[agent].blocked.take()
    }

    async fn hang_up(&mut self, agent: usize) {
        if let Some((call, _)) = self.unblock(agent) {
            call.hang_up().await;
        }
    }

    async fn end_calls(&mut self) {
        self.daemon.calls.shutdown.cancel();
        for agent in 0..AGENTS {
            if let Some((mut call, _)) = self.unblock(agent) {
                assert_eq!(call.returned().await.unwrap_err().code, ErrorCode::Restarting);
            }
        }
    }

    /// Whichever is first, it is as if the call had been waiting.
    async fn ask_as_call_begins(&mut self, agent: usize, head_start: usize) {
        let model = &self.model;
        if model.waiting.contains(&agent) || model.held_by(agent).or(model.oldest_free()).is_some() {
            return;
        }
        let call = self.daemon.call(&self.players[agent].session, FOR_EVER);
        for _ in 0..head_start {
            drop(self.daemon.db.read().await.unwrap());
        }
        self.ask().await;
        self.block(agent, call, Reply::Read).await;
    }

    /// Whichever is first, it is as if the call had never been made.
    async fn ask_as_call_is_cancelled(&mut self, agent: usize) {
        let Some((call, _)) = self.unblock(agent) else { return };
        let (calls, session_id) = (self.daemon.calls.clone(), self.players[agent].session.id.clone());
        let cancel = async {
            drop(calls.db.read().await.unwrap());
            calls.abandon(&session_id, &call.id).await.unwrap();
        };
        tokio::join!(self.ask(), cancel);
        call.event().await;
    }

    /// No call stays blocked beside a free ask. The longest wait ends first, unless all were woken to race.
    async fn expect_wake_ups(&mut self, mut is_race: bool) {
        while self.model.oldest_free().is_some() && !self.model.waiting.is_empty() {
            let calls = self.players.iter_mut().enumerate().filter_map(|(agent, player)| {
                let (call, _) = player.blocked.as_mut()?;
                Some(Box::pin(async move { (agent, call.returned().await.unwrap()) }))
            });
            let (agent, event) = select_all(calls).await.0;
            assert!(is_race || agent == self.model.waiting[0], "{agent} jumped {:?}", self.model.waiting);
            is_race = false;
            let ((call, reply), card) = (self.unblock(agent).unwrap(), self.model.listen(agent).unwrap());
            self.receive(agent, card, call.id, event, reply).await;
        }
    }

    async fn receive(&mut self, agent: usize, card: usize, call_id: String, event: Event, reply: Reply) {
        let request = match event {
            Event::BranchRequest(request) if request.node_id == card.to_string() => request,
            other => panic!("expected card {card}, got {other:?}"),
        };
        let (player, attempt) = (&mut self.players[agent], self.model.cards[card].attempt);
        match reply {
            Reply::Read => player.given = Some(Given { card, attempt, request_id: request.request_id }),
            Reply::Abandoned => {
                self.daemon.calls.abandon(&player.session.id, &call_id).await.unwrap();
                self.model.cards[card].release(false);
            }
            Reply::Lost => {}
        }
    }

    async fn write(&mut self, agent: usize, last: bool) {
        let Player { session, given: Some(given), .. } = &self.players[agent] else { return };
        let (id, request_id) = (new_id(), given.request_id.clone());
        let part =
            AnswerPart { content: format!("{id} "), id, request_id, partial: !last, ..AnswerPart::default() };
        let expected = self.model.write(agent, given, &part.content, last);
        for _ in 0..2 {
            assert_eq!(self.daemon.answers.write(&session.id, part.clone()).await.unwrap().outcome, expected);
        }
    }

    async fn act_on_card(&mut self, step: Step, index: usize) {
        let (daemon, id, card) = (&self.daemon, &index.to_string(), &mut self.model.cards[index]);
        match step {
            Step::Stop(_) => {
                assert_eq!(daemon.stop(id).await.is_ok(), !card.trashed);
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
                assert_eq!(daemon.ask_again(id).await.is_ok(), is_allowed);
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
        let blocked = self.model.waiting.iter().flat_map(|agent| &self.players[*agent].blocked);
        assert_eq!(self.daemon.blocked_calls(), blocked.map(|(call, _)| call.id.clone()).collect::<Vec<_>>());

        let mut tx = self.daemon.db.read().await.unwrap();
        for (index, card) in self.model.cards.iter().enumerate() {
            let row = tx.card(HOLE, &index.to_string()).await.unwrap().unwrap();
            let ask = tx.ask(row.key).await.unwrap().unwrap();
            let holder = card.holder.map(|agent| self.players[agent].session.id.clone());
            assert_eq!(
                (ask.state, ask.session_id, ask.failures, row.trashed_with.is_some()),
                (card.state, holder, card.failures, card.trashed)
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
    let mut world = World { daemon: Daemon::new().await, model: Model::default(), players: Vec::new() };
    for _ in 0..AGENTS {
        world.players.push(Player::join(&world.daemon).await);
    }
    for step in steps {
        world = world.play(step).await;
        world.compare().await;
    }
    world.end_calls().await;
    world.daemon.db.store.close().await;
}

fn config() -> Config {
    let mut config = Config { failure_persistence: None, max_shrink_time: 120_000, ..Config::default() };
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
