use rabbithole_sqlite::{from_word, to_word};
use rabbithole_wire::{AgentRef, CloseReason, EVERY_HOLE};
use sqlx::{FromRow, Row, query, query_as, query_scalar, sqlite::SqliteRow};

use super::tx::Tx;
use crate::{error::Result, stamps};

/// The `shim_id` of the sessions of responders, which have no shim.
pub const RESPONDER_SHIM: &str = "responder";

#[derive(Debug, Clone, Default)]
pub struct SessionRow {
    pub id: String,
    /// A hole's id, or `*`.
    pub scope: String,
    /// The person lets it have the asks of other holes too.
    pub following: bool,
    pub shim_id: String,
    pub agent: AgentRef,
    pub close_reason: Option<CloseReason>,
    /// The id of the call that told the agent of the close. Its column is `told_by`.
    pub close_delivered_by: Option<String>,
    /// The hole and node of the ask that it holds.
    pub holding: Option<(String, String)>,
}

impl SessionRow {
    /// `None` for one that serves every hole.
    pub fn hole_id(&self) -> Option<&str> {
        Some(self.reach()).filter(|reach| *reach != EVERY_HOLE)
    }

    /// The hole whose asks it gets, or `*`.
    pub fn reach(&self) -> &str {
        if self.following { EVERY_HOLE } else { &self.scope }
    }

    pub fn serves(&self, hole_id: &str) -> bool {
        self.hole_id().is_none_or(|own| own == hole_id)
    }
}

impl FromRow<'_, SqliteRow> for SessionRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            scope: row.try_get("scope")?,
            following: row.try_get("following")?,
            shim_id: row.try_get("shim_id")?,
            agent: AgentRef { id: row.try_get("agent_id")?, name: row.try_get("agent_name")? },
            close_reason: row.try_get::<Option<&str>, _>("close_reason")?.map(from_word).transpose()?,
            close_delivered_by: row.try_get("told_by")?,
            holding: row.try_get::<Option<String>, _>("held_hole")?.zip(row.try_get("held_node")?),
        })
    }
}

macro_rules! select_sessions {
    ($rest:literal) => {
        concat!(
            "SELECT s.*, n.hole_id AS held_hole, n.id AS held_node FROM sessions s
             LEFT JOIN asks a ON a.state = 'claimed' AND a.session_id = s.id
             LEFT JOIN nodes n ON n.key = a.node_key ",
            $rest
        )
    };
}

impl Tx {
    pub async fn insert_session(&mut self, session: &SessionRow) -> Result<()> {
        query("INSERT INTO sessions VALUES (?, ?, ?, ?, ?, NULL, NULL, ?, ?)")
            .bind(&session.id)
            .bind(&session.scope)
            .bind(&session.shim_id)
            .bind(&session.agent.id)
            .bind(&session.agent.name)
            .bind(stamps::now())
            .bind(session.following)
            .execute(self.db())
            .await?;
        Ok(())
    }

    pub async fn set_close(
        &mut self,
        id: &str,
        reason: Option<CloseReason>,
        close_delivered_by: Option<&str>,
    ) -> Result<()> {
        let close = query("UPDATE sessions SET close_reason = ?, told_by = ? WHERE id = ?");
        close.bind(reason.map(to_word)).bind(close_delivered_by).bind(id).execute(self.db()).await?;
        Ok(())
    }

    pub async fn session(&mut self, id: &str) -> Result<Option<SessionRow>> {
        Ok(query_as(select_sessions!("WHERE s.id = ?")).bind(id).fetch_optional(self.db()).await?)
    }

    /// The agent's newest session, in one scope or in any.
    pub async fn latest_session(
        &mut self,
        agent_id: &str,
        scope: Option<&str>,
    ) -> Result<Option<SessionRow>> {
        let latest = query_as(select_sessions!(
            "WHERE s.agent_id = ?1 AND s.scope = coalesce(?2, s.scope) ORDER BY s.rowid DESC LIMIT 1"
        ));
        Ok(latest.bind(agent_id).bind(scope).fetch_optional(self.db()).await?)
    }

    /// Sessions of shims that are open, or closed but still finishing an answer. Oldest first.
    pub async fn live_sessions(&mut self) -> Result<Vec<SessionRow>> {
        let live = query_as(select_sessions!(
            "WHERE s.id IN (SELECT id FROM sessions WHERE close_reason IS NULL
                            UNION SELECT session_id FROM asks WHERE state = 'claimed')
               AND s.shim_id != ?
             ORDER BY s.rowid"
        ));
        Ok(live.bind(RESPONDER_SHIM).fetch_all(self.db()).await?)
    }

    pub async fn responder_sessions(&mut self) -> Result<Vec<SessionRow>> {
        let open = query_as(select_sessions!("WHERE s.close_reason IS NULL AND s.shim_id = ?"));
        Ok(open.bind(RESPONDER_SHIM).fetch_all(self.db()).await?)
    }

    pub async fn rename_agent(&mut self, agent: &AgentRef) -> Result<()> {
        let rename = query("UPDATE sessions SET agent_name = ?1 WHERE agent_id = ?2 AND agent_name != ?1");
        rename.bind(&agent.name).bind(&agent.id).execute(self.db()).await?;
        Ok(())
    }

    pub async fn set_following(&mut self, session_id: &str, following: bool) -> Result<()> {
        query("UPDATE sessions SET following = ? WHERE id = ?")
            .bind(following)
            .bind(session_id)
            .execute(self.db())
            .await?;
        Ok(())
    }

    pub async fn responder_lineup(&mut self) -> Result<Option<String>> {
        Ok(query_scalar("SELECT responders FROM responder_lineup").fetch_optional(self.db()).await?)
    }

    pub async fn save_responder_lineup(&mut self, responders: &str) -> Result<()> {
        query("INSERT OR REPLACE INTO responder_lineup VALUES (1, ?)")
            .bind(responders)
            .execute(self.db())
            .await?;
        Ok(())
    }

    /// Forgets at most `limit`, and returns whether there may be more.
    pub async fn forget_closed_sessions(&mut self, opened_before: &str, limit: u32) -> Result<bool> {
        let forget = query(
            "DELETE FROM sessions WHERE id IN (
                 SELECT id FROM sessions WHERE close_reason IS NOT NULL AND created_at < ?
                   AND id NOT IN (SELECT session_id FROM asks WHERE state = 'claimed')
                 LIMIT ?)",
        );
        let forgotten = forget.bind(opened_before).bind(limit).execute(self.db()).await?.rows_affected();
        Ok(forgotten == u64::from(limit))
    }

    pub async fn mark_briefed(&mut self, session_id: &str, hole_id: &str) -> Result<()> {
        let mark = query("INSERT OR IGNORE INTO briefings VALUES (?, ?)");
        mark.bind(session_id).bind(hole_id).execute(self.db()).await?;
        Ok(())
    }

    pub async fn is_briefed(&mut self, session_id: &str, hole_id: &str) -> Result<bool> {
        let find = query("SELECT 1 FROM briefings WHERE session_id = ? AND hole_id = ?");
        Ok(find.bind(session_id).bind(hole_id).fetch_optional(self.db()).await?.is_some())
    }
}
