use sqlx::{query, query_scalar};

use super::tx::Tx;
use crate::{error::Result, stamps};

impl Tx {
    pub async fn add_code(&mut self, hash: &str, expires_at: &str) -> Result<()> {
        query("DELETE FROM sign_in_codes WHERE expires_at <= ?")
            .bind(stamps::now())
            .execute(self.db())
            .await?;
        query("INSERT INTO sign_in_codes VALUES (?, ?)")
            .bind(hash)
            .bind(expires_at)
            .execute(self.db())
            .await?;
        Ok(())
    }

    pub async fn spend_code(&mut self, hash: &str) -> Result<bool> {
        let spend = query("DELETE FROM sign_in_codes WHERE hash = ? AND expires_at > ?");
        Ok(spend.bind(hash).bind(stamps::now()).execute(self.db()).await?.rows_affected() == 1)
    }

    pub async fn add_credential(&mut self, hash: &str) -> Result<()> {
        query("INSERT INTO credentials VALUES (?, ?)")
            .bind(hash)
            .bind(stamps::now())
            .execute(self.db())
            .await?;
        Ok(())
    }

    pub async fn has_credential(&mut self, hash: &str) -> Result<bool> {
        Ok(query("SELECT 1 FROM credentials WHERE hash = ?")
            .bind(hash)
            .fetch_optional(self.db())
            .await?
            .is_some())
    }

    pub async fn count_credentials(&mut self) -> Result<u32> {
        Ok(query_scalar("SELECT count(*) FROM credentials").fetch_one(self.db()).await?)
    }

    /// With the codes not yet used. Returns how many credentials there were.
    pub async fn revoke_credentials(&mut self) -> Result<usize> {
        query("DELETE FROM sign_in_codes").execute(self.db()).await?;
        Ok(query("DELETE FROM credentials").execute(self.db()).await?.rows_affected() as usize)
    }

    pub async fn replace_secret(&mut self, name: &str, value: &str) -> Result<()> {
        query("INSERT OR REPLACE INTO secrets VALUES (?, ?)")
            .bind(name)
            .bind(value)
            .execute(self.db())
            .await?;
        Ok(())
    }

    /// The secret of that name, which is `fresh` only the first time.
    pub async fn secret_or(&mut self, name: &str, fresh: &str) -> Result<String> {
        query("INSERT OR IGNORE INTO secrets VALUES (?, ?)")
            .bind(name)
            .bind(fresh)
            .execute(self.db())
            .await?;
        Ok(query_scalar("SELECT value FROM secrets WHERE name = ?").bind(name).fetch_one(self.db()).await?)
    }
}
