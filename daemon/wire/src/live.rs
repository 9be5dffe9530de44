//! What a tab and the daemon say over the WebSocket.

use std::collections::BTreeMap;

use macro_rules_attribute::apply;

use crate::{Hole, Node, Placement, Responder};

#[apply(message)]
pub enum TabMessage {
    /// Follow one hole, or with null the list of holes. Answered by `watching`.
    Watch { hole_id: Option<String> },
    /// The person did something, which keeps sessions from timing out.
    Active,
}

/// One step in a hole's sequence.
#[apply(message)]
pub enum Change {
    /// A card is new, restored or altered.
    Node {
        node: Box<Node>,
    },
    /// Text to append to a card's body.
    Chunk {
        node_id: String,
        text: String,
    },
    /// Cards moved to the trash.
    Removed {
        node_ids: Vec<String>,
    },
    Layout {
        cards: Vec<Placement>,
    },
    /// The hole was renamed, deleted or restored.
    Hole {
        hole: Hole,
    },
    /// Assets that are new or replaced, with their signed URLs.
    Assets {
        assets: BTreeMap<String, String>,
    },
}

#[apply(choice)]
#[derive(Default)]
pub enum Activity {
    /// Blocked in a call, ready for an ask.
    Listening,
    Answering,
    /// Heard from in the last minute, but not in a call now.
    #[default]
    Between,
}

#[apply(record)]
pub struct Presence {
    pub id: String,
    pub name: String,
    pub activity: Activity,
    /// The card of this hole that it is answering. An agent serving every hole may be busy elsewhere.
    pub node_id: Option<String>,
    /// The other cards of this hole that a responder is answering at the same time.
    pub other_node_ids: Option<Vec<String>>,
    /// It holds an ask but has sent nothing for minutes.
    pub silent: bool,
    pub every_hole: bool,
    /// Set for an agent that lives in the daemon.
    pub responder: Option<Responder>,
}

#[apply(message)]
pub enum DaemonMessage {
    /// Every change after `seq` will follow. Also sent unasked when the tab fell too far behind.
    Watching {
        hole_id: Option<String>,
        seq: i64,
    },
    Change {
        seq: i64,
        change: Change,
    },
    /// The agents attached to the watched hole. Sent after `watching` and whenever it differs.
    Presence {
        agents: Vec<Presence>,
    },
    /// The list of holes is out of date. Only sent while no hole is watched.
    HolesChanged,
}
