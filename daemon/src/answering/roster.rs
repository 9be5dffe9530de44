//! Who is connected right now: shims, blocked calls and tabs. None of it outlives the daemon, and no
//! ask is ever kept here.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use rabbithole_wire::{Activity, AgentRef, EVERY_HOLE, Presence, Responder};
use tokio::{
    sync::{Notify, watch},
    time::Instant,
};

use crate::{
    changes::Wakes,
    settings::{Definition, LiveSettings},
    store::{AskRow, SessionRow},
};

/// How long a session counts as attached between two calls.
pub const ATTACHED_BETWEEN_CALLS: Duration = Duration::from_secs(60);

/// An attached session.
#[derive(Clone)]
pub struct Attendee {
    pub session: SessionRow,
    activity: Activity,
    silent: bool,
    responder: Option<Responder>,
}

impl Attendee {
    pub fn responder(session: SessionRow, responder: Responder) -> Self {
        let activity = if session.holding.is_some() { Activity::Answering } else { Activity::Listening };
        Self { session, activity, silent: false, responder: Some(responder) }
    }

    /// How it appears on a hole, if it does.
    pub fn presence(&self, hole_id: &str) -> Option<Presence> {
        let SessionRow { agent, holding, .. } = &self.session;
        self.session.serves(hole_id).then(|| Presence {
            id: agent.id.clone(),
            name: agent.name.clone(),
            activity: self.activity,
            node_id: holding.as_ref().filter(|(hole, _)| hole == hole_id).map(|(_, card)| card.clone()),
            silent: self.silent,
            other_node_ids: None,
            every_hole: self.session.hole_id().is_none(),
            responder: self.responder.clone(),
        })
    }
}

/// What is known of a session's agent and person at one moment.
pub struct Liveness {
    pub has_lifeline: bool,
    pub in_call: bool,
    pub heard: Instant,
    pub person_seen: Instant,
    /// When the hole's last tab closed, if none has come back.
    pub tab_closed: Option<Instant>,
}

struct BlockedCall {
    session: Mutex<SessionRow>,
    id: String,
    since: Instant,
    wake: Notify,
    waiting: AtomicBool,
    taken_over: AtomicBool,
}

#[derive(Default)]
struct State {
    /// Open connections by shim.
    lifelines: HashMap<String, usize>,
    /// By session.
    calls: HashMap<String, Arc<BlockedCall>>,
    heard: HashMap<String, Instant>,
    /// By scope.
    tabs: HashMap<String, usize>,
    tab_closed: HashMap<String, Instant>,
    person_seen: HashMap<String, Instant>,
}

pub struct Roster {
    settings: LiveSettings,
    state: Mutex<State>,
    /// Stands in for every time that a restart has made us forget.
    started: Instant,
    /// Signalled whenever upkeep should look again.
    pub changed: Notify,
    pub attendance: watch::Sender<Vec<Attendee>>,
}

impl Roster {
    pub fn new(settings: LiveSettings) -> Self {
        Self {
            settings,
            state: Mutex::default(),
            started: Instant::now(),
            changed: Notify::new(),
            attendance: watch::Sender::new(Vec::new()),
        }
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.changed.notify_one();
        result
    }

    pub fn lifeline_opened(&self, shim_id: &str) {
        self.change(|state| *state.lifelines.entry(shim_id.into()).or_default() += 1);
    }

    /// True when that was the shim's last one.
    pub fn lifeline_closed(&self, shim_id: &str) -> bool {
        self.change(|state| count_down(&mut state.lifelines, shim_id))
    }

    pub fn has_lifeline(&self, shim_id: &str) -> bool {
        self.state.lock().lifelines.contains_key(shim_id)
    }

    pub fn heard_from(&self, session_id: &str) {
        let before = self.state.lock().heard.insert(session_id.into(), Instant::now());
        if before.is_none_or(|before| before.elapsed() >= self.settings.get().silence) {
            self.changed.notify_one();
        }
    }

    /// Takes over from any call that the session is already blocked in. It is offered nothing until it waits.
    pub fn begin_call(self: &Arc<Self>, session: &SessionRow, call_id: &str) -> Call {
        let call = Arc::new(BlockedCall {
            session: Mutex::new(session.clone()),
            id: call_id.into(),
            since: Instant::now(),
            wake: Notify::new(),
            waiting: AtomicBool::new(false),
            taken_over: AtomicBool::new(false),
        });
        if let Some(earlier) = self.state.lock().calls.insert(session.id.clone(), call.clone()) {
            earlier.end();
        }
        Call { roster: self.clone(), call }
    }

    pub fn end_call(&self, session_id: &str, call_id: &str) {
        if let Some(call) = self.state.lock().calls.get(session_id).filter(|call| call.id == call_id) {
            call.end();
        }
    }

    /// The responder with that agent id, if the settings have one.
    pub fn responder(&self, agent_id: &str) -> Option<AgentRef> {
        self.settings.get().responder(agent_id).map(Definition::agent)
    }

    pub fn has_responder_on_standby(&self) -> bool {
        self.settings.get().standing_by().next().is_some()
    }

    pub fn wake(&self, Wakes { session_ids, responders, .. }: &Wakes) {
        if *responders || !session_ids.is_empty() {
            self.change(|state| {
                session_ids
                    .iter()
                    .filter_map(|id| state.calls.get(id))
                    .for_each(|call| call.wake.notify_one());
            });
        }
    }

    /// The sessions that may take this ask now, with their calls, longest wait first.
    pub fn calls_waiting_for(&self, ask: &AskRow) -> Vec<(SessionRow, String)> {
        let state = self.state.lock();
        let calls = state.calls.values().filter(|call| call.is_waiting() && ask.is_for(&call.session.lock()));
        let mut calls: Vec<_> = calls.collect();
        calls.sort_by_key(|call| call.since);
        calls.into_iter().map(|call| (call.session.lock().clone(), call.id.clone())).collect()
    }

    /// A new session starts its clocks afresh, whatever happened to tabs before it.
    pub fn session_began(&self, scope: &str) {
        self.person_seen(scope);
        self.state.lock().tab_closed.remove(scope);
    }

    pub fn person_seen(&self, hole_id: &str) {
        let mut state = self.state.lock();
        for scope in [hole_id, EVERY_HOLE] {
            state.person_seen.insert(scope.into(), Instant::now());
        }
    }

    pub fn tab_arrived(&self, scope: &str) {
        self.person_seen(scope);
        self.change(|state| {
            *state.tabs.entry(scope.into()).or_default() += 1;
            state.tab_closed.remove(scope);
        });
    }

    pub fn tab_left(&self, scope: &str) {
        count_down(&mut self.state.lock().tabs, scope);
    }

    /// A tab that had shown this hole was closed on purpose, as opposed to losing its connection.
    pub fn tab_closed(&self, hole_id: &str) {
        self.change(|state| {
            if !state.tabs.contains_key(hole_id) {
                state.tab_closed.insert(hole_id.into(), Instant::now());
            }
        });
    }

    pub fn has_tab(&self, scope: &str) -> bool {
        self.state.lock().tabs.contains_key(scope)
    }

    pub fn liveness(&self, session: &SessionRow) -> Liveness {
        let state = self.state.lock();
        Liveness {
            has_lifeline: state.lifelines.contains_key(&session.shim_id),
            in_call: state.calls.contains_key(&session.id),
            heard: state.heard.get(&session.id).copied().unwrap_or(self.started),
            person_seen: state.person_seen.get(session.reach()).copied().unwrap_or(self.started),
            tab_closed: state.tab_closed.get(session.reach()).copied(),
        }
    }

    /// Those of the live sessions that are attached.
    pub fn attendees(&self, sessions: Vec<SessionRow>) -> Vec<Attendee> {
        let attend = |session: SessionRow| {
            let Liveness { has_lifeline, in_call, heard, .. } = self.liveness(&session);
            let activity = match session.holding {
                _ if !has_lifeline && !in_call => return None,
                Some(_) => Activity::Answering,
                None if in_call => Activity::Listening,
                None if heard != self.started && heard.elapsed() < ATTACHED_BETWEEN_CALLS => {
                    Activity::Between
                }
                None => return None,
            };
            let silent =
                activity == Activity::Answering && !in_call && heard.elapsed() >= self.settings.get().silence;
            Some(Attendee { session, activity, silent, responder: None })
        };
        sessions.into_iter().filter_map(attend).collect()
    }
}

/// True when the count reached zero.
fn count_down(counts: &mut HashMap<String, usize>, key: &str) -> bool {
    let Some(count) = counts.get_mut(key) else { return false };
    *count -= 1;
    *count == 0 && counts.remove(key).is_some()
}

impl BlockedCall {
    fn is_waiting(&self) -> bool {
        self.waiting.load(Ordering::SeqCst) && !self.taken_over.load(Ordering::SeqCst)
    }

    fn end(&self) {
        self.taken_over.store(true, Ordering::SeqCst);
        self.wake.notify_one();
    }
}

/// A blocked call, on the roster until it is dropped.
pub struct Call {
    roster: Arc<Roster>,
    call: Arc<BlockedCall>,
}

impl Call {
    pub async fn woken(&self) {
        self.call.wake.notified().await;
    }

    /// `session` is as it stands now, since the person may have let it follow them meanwhile.
    pub fn set_waiting(&self, session: &SessionRow, waiting: bool) {
        self.call.session.lock().clone_from(session);
        self.call.waiting.store(waiting, Ordering::SeqCst);
    }

    pub fn was_taken_over(&self) -> bool {
        self.call.taken_over.load(Ordering::SeqCst)
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let session_id = &self.call.session.lock().id.clone();
        self.roster.change(|state| {
            state.heard.insert(session_id.clone(), Instant::now());
            if state.calls.get(session_id).is_some_and(|call| Arc::ptr_eq(call, &self.call)) {
                state.calls.remove(session_id);
            }
        });
    }
}
