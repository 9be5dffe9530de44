use serde_json::Value;
use sqlx::{query, query_as, query_scalar, types::Json};

use super::{
    journal::Alteration,
    rows::{CountedHole, HoleRow},
    tx::Tx,
};
use crate::{error::Result, text};

macro_rules! select_counted {
    ($rest:literal) => {
        concat!(
            "SELECT h.*, f.path, f.following, f.problem,
                 (SELECT count(*) FROM nodes WHERE hole_id = h.id AND trashed_with IS NULL)
                     - (SELECT count(*) FROM nodes INDEXED BY shelved_nodes
                        WHERE hole_id = h.id AND trashed_with IS NULL AND shelved) AS node_count,
                 (SELECT count(*) FROM asks a CROSS JOIN nodes n ON n.key = a.node_key
                  WHERE a.hole_id = h.id AND a.state = 'queued' AND n.trashed_with IS NULL) AS saved_asks
             FROM holes h LEFT JOIN documents f
                 ON f.node_key = (SELECT key FROM nodes WHERE hole_id = h.id AND id = h.root_id) ",
            $rest
        )
    };
}

pub struct HoleFilter<'a> {
    pub trash: bool,
    /// Each must be in the folded title.
    pub words: Vec<&'a str>,
    /// An id prefix or a whole title.
    pub name: Option<&'a str>,
    /// The `updated_at` and id of the last hole of the page before.
    pub after: Option<(&'a str, &'a str)>,
    pub limit: usize,
}

impl Tx {
    pub async fn insert_hole(&mut self, hole: &HoleRow) -> Result<()> {
        query("INSERT INTO holes (id, title, folded_title, root_id, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?)")
            .bind(&hole.id)
            .bind(&hole.title)
            .bind(text::fold(&hole.title))
            .bind(&hole.root_id)
            .bind(&hole.created_at)
            .bind(&hole.updated_at)
            .execute(self.db())
            .await?;
        self.journal.new_holes.insert(hole.id.clone());
        self.journal.holes.insert(hole.id.clone());
        Ok(())
    }

    pub async fn save_hole(&mut self, hole: &HoleRow) -> Result<()> {
        query("UPDATE holes SET title = ?, folded_title = ?, deleted_at = ? WHERE id = ?")
            .bind(&hole.title)
            .bind(text::fold(&hole.title))
            .bind(&hole.deleted_at)
            .bind(&hole.id)
            .execute(self.db())
            .await?;
        self.journal.holes.insert(hole.id.clone());
        self.journal.followed_files = true;
        Ok(())
    }

    /// Finds a hole in the trash too.
    pub async fn hole(&mut self, id: &str) -> Result<Option<HoleRow>> {
        Ok(query_as("SELECT * FROM holes WHERE id = ? AND NOT arriving")
            .bind(id)
            .fetch_optional(self.db())
            .await?)
    }

    pub async fn counted_hole(&mut self, id: &str) -> Result<CountedHole> {
        Ok(query_as(select_counted!("WHERE id = ?")).bind(id).fetch_one(self.db()).await?)
    }

    pub async fn counted_holes(&mut self, filter: &HoleFilter<'_>) -> Result<Vec<CountedHole>> {
        // "~" sorts after every time.
        let (updated_at, id) = filter.after.unwrap_or(("~", ""));
        let holes: Vec<CountedHole> = query_as(select_counted!(
            "WHERE (updated_at, h.id) < (?1, ?2) AND (deleted_at IS NOT NULL) = ?3 AND NOT arriving
               AND NOT EXISTS (SELECT 1 FROM json_each(?4) WHERE instr(folded_title, value) = 0)
               AND (?5 IS NULL OR instr(id, ?5) = 1 OR folded_title = ?6)
             ORDER BY updated_at DESC, id DESC LIMIT ?7"
        ))
        .bind(updated_at)
        .bind(id)
        .bind(filter.trash)
        .bind(Json(&filter.words))
        .bind(filter.name)
        .bind(filter.name.map(text::fold))
        .bind(filter.limit as i64)
        .fetch_all(self.db())
        .await?;
        Ok(holes)
    }

    /// Empties the journal. Each entry comes with its hole's id.
    pub async fn take_alterations(&mut self) -> Result<Vec<(String, Alteration)>> {
        self.enter_altered_cards().await?;
        for id in std::mem::take(&mut self.journal.holes) {
            let hole = self.counted_hole(&id).await?;
            self.journal.enter(&id, Alteration::Hole(hole));
        }
        Ok(std::mem::take(&mut self.journal.entries))
    }

    pub async fn touch_hole(&mut self, id: &str, now: &str) -> Result<()> {
        query("UPDATE holes SET updated_at = ? WHERE id = ?").bind(now).bind(id).execute(self.db()).await?;
        Ok(())
    }

    pub async fn next_seq(&mut self, id: &str) -> Result<i64> {
        let advance = query_scalar("UPDATE holes SET seq = seq + 1 WHERE id = ? RETURNING seq");
        Ok(advance.bind(id).fetch_one(self.db()).await?)
    }

    pub async fn view(&mut self, hole_id: &str) -> Result<Option<Value>> {
        let find = query_scalar::<_, Json<Value>>("SELECT view FROM views WHERE hole_id = ?");
        Ok(find.bind(hole_id).fetch_optional(self.db()).await?.map(|json| json.0))
    }

    pub async fn save_view(&mut self, hole_id: &str, view: &Value) -> Result<()> {
        let save = query("INSERT OR REPLACE INTO views VALUES (?, ?)");
        save.bind(hole_id).bind(Json(view)).execute(self.db()).await?;
        Ok(())
    }
}
