//! The versions of PDFs' texts that wait for page markers.

use sqlx::{query, query_as};

use super::{rows::CardKey, tx::Tx};
use crate::error::Result;

impl Tx {
    /// The newest card first, and its extracted text before its transcriptions.
    pub async fn unnumbered_versions(&mut self) -> Result<Vec<(CardKey, u32)>> {
        let waiting = query_as(
            "SELECT node_key, number FROM unnumbered_versions CROSS JOIN nodes ON key = node_key
             WHERE hole_id NOT IN (SELECT id FROM holes WHERE arriving) ORDER BY node_key DESC, number",
        );
        Ok(waiting.fetch_all(self.db()).await?)
    }

    /// False when its card was erased meanwhile.
    pub async fn finish_numbering(&mut self, key: CardKey, number: u32) -> Result<bool> {
        let finish = query("DELETE FROM unnumbered_versions WHERE node_key = ? AND number = ?");
        Ok(finish.bind(key).bind(number).execute(self.db()).await?.rows_affected() > 0)
    }
}
