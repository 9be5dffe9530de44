use rabbithole_sqlite::{from_word, to_word};
use rabbithole_wire::{AgentRef, AskState, EVERY_HOLE};
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, query, query_as, query_scalar, sqlite::SqliteRow, types::Json};

use super::{columns::json_column, rows::CardKey, sessions::SessionRow, tx::Tx};
use crate::error::Result;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AskKind {
    #[default]
    Question,
    /// Its card shows a PDF, whose text version is wanted.
    Transcription,
}

#[derive(Debug, Clone, Default)]
pub struct AskRow {
    pub card_key: CardKey,
    pub hole_id: String,
    pub kind: AskKind,
    pub state: AskState,
    /// The current attempt.
    pub request_id: String,
    /// The holder, and the call that took it there.
    pub session_id: Option<String>,
    pub call_id: Option<String>,
    pub addressed_to: Option<AgentRef>,
    pub not_for: Option<AgentRef>,
    pub saved: bool,
    /// Bytes in the current attempt's chunks.
    pub streamed: usize,
    pub failures: u32,
    pub problem: Option<String>,
    pub asked_at: String,
    /// The version that the card showed before the current attempt's first text.
    pub shown_before: Option<u32>,
}

/// The two ways in which an ask names an agent. It never uses both.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    Addressee,
    Excluded,
}

impl AskRow {
    pub fn is_for(&self, session: &SessionRow) -> bool {
        session.serves(&self.hole_id)
            && self.addressed_to.as_ref().is_none_or(|agent| agent.id == session.agent.id)
            && self.not_for.as_ref().is_none_or(|agent| agent.id != session.agent.id)
    }
}

impl FromRow<'_, SqliteRow> for AskRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self {
            card_key: row.try_get("node_key")?,
            hole_id: row.try_get("hole_id")?,
            kind: from_word(row.try_get("kind")?)?,
            state: from_word(row.try_get("state")?)?,
            request_id: row.try_get("request_id")?,
            session_id: row.try_get("session_id")?,
            call_id: row.try_get("call_id")?,
            addressed_to: json_column(row, "addressed_to")?,
            not_for: json_column(row, "not_for")?,
            saved: row.try_get("saved")?,
            streamed: row.try_get::<u32, _>("streamed")? as usize,
            failures: row.try_get("failures")?,
            problem: row.try_get("problem")?,
            asked_at: row.try_get("asked_at")?,
            shown_before: row.try_get("shown_before")?,
        })
    }
}

#[derive(sqlx_macros::FromRow)]
pub struct AttemptRow {
    #[sqlx(rename = "node_key")]
    pub card_key: CardKey,
    /// The write that ended it.
    pub finished_by: Option<String>,
}

/// Queued asks, as `a`, that are not in the trash.
macro_rules! queued {
    () => {
        " FROM asks a CROSS JOIN nodes n ON n.key = a.node_key CROSS JOIN holes h ON h.id = a.hole_id
          WHERE a.state = 'queued' AND n.trashed_with IS NULL AND h.deleted_at IS NULL "
    };
}

/// Asks in the hole `?1`, or in any, that name an agent: as excluded if `?2`, else as their addressee.
macro_rules! naming {
    () => {
        " WHERE coalesce(addressed_to, not_for) IS NOT NULL AND hole_id = coalesce(?1, hole_id)
            AND (addressed_to IS NULL) = ?2 "
    };
}

/// Gives the oldest ask that the session may take to that session, unless it holds one already.
macro_rules! claim {
    ($among:literal) => {
        concat!(
            "UPDATE asks SET state = 'claimed', session_id = ?1, call_id = ?2, problem = NULL
             WHERE node_key = (SELECT a.node_key",
            queued!(),
            $among,
            "      AND coalesce(a.addressed_to ->> 'id', ?3) = ?3 AND a.not_for ->> 'id' IS NOT ?3
                   ORDER BY a.asked_at, a.node_key LIMIT 1)
               AND NOT EXISTS (SELECT 1 FROM asks WHERE state = 'claimed' AND session_id = ?1)
               AND EXISTS (SELECT 1 FROM sessions WHERE id = ?1 AND close_reason IS NULL)
             RETURNING *"
        )
    };
}

impl Tx {
    pub async fn save_ask(&mut self, ask: &AskRow) -> Result<()> {
        // OR REPLACE would also delete another ask that the session holds, where this must fail.
        query(
            "DELETE FROM asks WHERE node_key = ?1;
             INSERT INTO asks VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)",
        )
        .bind(ask.card_key)
        .bind(&ask.hole_id)
        .bind(to_word(ask.state))
        .bind(&ask.request_id)
        .bind(&ask.session_id)
        .bind(&ask.call_id)
        .bind(ask.addressed_to.as_ref().map(Json))
        .bind(ask.not_for.as_ref().map(Json))
        .bind(ask.saved)
        .bind(ask.streamed as i64)
        .bind(ask.failures)
        .bind(&ask.problem)
        .bind(&ask.asked_at)
        .bind(ask.shown_before)
        .bind(to_word(ask.kind))
        .execute(self.db())
        .await?;
        self.journal.cards.insert(ask.card_key);
        Ok(())
    }

    pub async fn count_streamed(&mut self, key: CardKey, bytes: usize) -> Result<()> {
        let count = query("UPDATE asks SET streamed = streamed + ? WHERE node_key = ?");
        count.bind(bytes as i64).bind(key).execute(self.db()).await?;
        Ok(())
    }

    pub async fn ask(&mut self, key: CardKey) -> Result<Option<AskRow>> {
        Ok(query_as("SELECT * FROM asks WHERE node_key = ?").bind(key).fetch_optional(self.db()).await?)
    }

    pub async fn held_ask(&mut self, session_id: &str) -> Result<Option<AskRow>> {
        let held = query_as("SELECT * FROM asks WHERE state = 'claimed' AND session_id = ?");
        Ok(held.bind(session_id).fetch_optional(self.db()).await?)
    }

    pub async fn claim_oldest(&mut self, session: &SessionRow, call_id: &str) -> Result<Option<AskRow>> {
        let sql =
            if session.reach() == EVERY_HOLE { claim!("AND ?4 = '*'") } else { claim!("AND a.hole_id = ?4") };
        let claim =
            query_as(sql).bind(&session.id).bind(call_id).bind(&session.agent.id).bind(session.reach());
        let claimed: Option<AskRow> = claim.fetch_optional(self.db()).await?;
        self.journal.cards.extend(claimed.iter().map(|ask| ask.card_key));
        Ok(claimed)
    }

    pub async fn claim(
        &mut self,
        key: CardKey,
        session: &SessionRow,
        call_id: &str,
    ) -> Result<Option<AskRow>> {
        let claim =
            query_as(claim!("AND a.node_key = ?4")).bind(&session.id).bind(call_id).bind(&session.agent.id);
        let claimed: Option<AskRow> = claim.bind(key).fetch_optional(self.db()).await?;
        self.journal.cards.extend(claimed.iter().map(|ask| ask.card_key));
        Ok(claimed)
    }

    /// Those addressed to it, or to anyone, unless they are saved. Oldest first.
    pub async fn asks_for_responder(&mut self, agent_id: &str) -> Result<Vec<AskRow>> {
        let asks = query_as(concat!(
            "SELECT a.*",
            queued!(),
            "AND NOT a.saved AND coalesce(a.addressed_to ->> 'id' = ?, TRUE)
             ORDER BY a.asked_at, a.node_key"
        ));
        Ok(asks.bind(agent_id).fetch_all(self.db()).await?)
    }

    /// Those that are queued or held and no backlog, in the trash too.
    pub async fn unsaved_asks(&mut self) -> Result<Vec<AskRow>> {
        let asks = query_as(
            "SELECT * FROM asks WHERE state = 'queued' AND NOT saved
             UNION ALL SELECT * FROM asks WHERE state = 'claimed' AND NOT saved",
        );
        Ok(asks.fetch_all(self.db()).await?)
    }

    /// The agents that asks name, in one hole or in all. Answered asks count, as they can be asked again.
    pub async fn named_agents(&mut self, hole_id: Option<&str>, naming: Naming) -> Result<Vec<AgentRef>> {
        let agents =
            query_scalar(concat!("SELECT DISTINCT coalesce(addressed_to, not_for) FROM asks", naming!()));
        let agents: Vec<Json<AgentRef>> =
            agents.bind(hole_id).bind(naming == Naming::Excluded).fetch_all(self.db()).await?;
        Ok(agents.into_iter().map(|agent| agent.0).collect())
    }

    pub async fn replace_named_agent(
        &mut self,
        hole_id: Option<&str>,
        naming: Naming,
        agent_id: &str,
        heir: &AgentRef,
    ) -> Result<()> {
        let replace = query_as(concat!(
            "UPDATE asks SET addressed_to = iif(?2, NULL, ?4), not_for = iif(?2, ?4, NULL)",
            naming!(),
            "AND coalesce(addressed_to, not_for) ->> 'id' = ?3 RETURNING *"
        ));
        let replace = replace.bind(hole_id).bind(naming == Naming::Excluded).bind(agent_id).bind(Json(heir));
        let asks: Vec<AskRow> = replace.fetch_all(self.db()).await?;
        // A card shows nothing of an ask that is answered.
        self.journal
            .cards
            .extend(asks.iter().filter(|ask| ask.state != AskState::Answered).map(|ask| ask.card_key));
        Ok(())
    }

    pub async fn count_queued_asks(&mut self) -> Result<usize> {
        let count: u32 = query_scalar(concat!("SELECT count(*)", queued!())).fetch_one(self.db()).await?;
        Ok(count as usize)
    }

    /// Asks that a session holds although their card or hole is in the trash.
    pub async fn claimed_asks_in_trash(&mut self) -> Result<Vec<AskRow>> {
        let asks = query_as(
            "SELECT a.* FROM asks a CROSS JOIN nodes n ON n.key = a.node_key CROSS JOIN holes h ON h.id = a.hole_id
             WHERE a.state = 'claimed' AND (n.trashed_with IS NOT NULL OR h.deleted_at IS NOT NULL)",
        );
        Ok(asks.fetch_all(self.db()).await?)
    }

    pub async fn add_attempt(&mut self, request_id: &str, key: CardKey) -> Result<()> {
        query("INSERT INTO attempts VALUES (?, ?, NULL)")
            .bind(request_id)
            .bind(key)
            .execute(self.db())
            .await?;
        Ok(())
    }

    pub async fn attempt(&mut self, request_id: &str) -> Result<Option<AttemptRow>> {
        Ok(query_as("SELECT * FROM attempts WHERE request_id = ?")
            .bind(request_id)
            .fetch_optional(self.db())
            .await?)
    }

    pub async fn first_request_id(&mut self, key: CardKey) -> Result<Option<String>> {
        let first = query_scalar("SELECT request_id FROM attempts WHERE node_key = ? ORDER BY rowid LIMIT 1");
        Ok(first.bind(key).fetch_optional(self.db()).await?)
    }

    pub async fn finish_attempt(&mut self, request_id: &str, write_id: &str) -> Result<()> {
        let finish = query("UPDATE attempts SET finished_by = ? WHERE request_id = ?");
        finish.bind(write_id).bind(request_id).execute(self.db()).await?;
        Ok(())
    }
}
