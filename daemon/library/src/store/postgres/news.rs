//! Learning what other daemons have done.

use std::time::Duration;

use sqlx::postgres::PgListener;
use tokio::time::sleep;

use super::PostgresStore;
use crate::store::News;

/// A job's trigger sends its phase here.
pub(super) const CHANNEL: &str = "rabbithole_library";
const RECONNECT_AFTER: Duration = Duration::from_secs(1);
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

impl PostgresStore {
    pub(super) async fn relay_notifications(&self, tell: &(dyn Fn(News) + Sync)) {
        loop {
            if let Err(error) = self.listen(tell).await {
                tracing::debug!("no news from the library's database: {error}");
            }
            sleep(RECONNECT_AFTER).await;
        }
    }

    /// Nothing announces that a lease has run out, or that a connection has silently died.
    pub(super) async fn prompt_regularly(&self, tell: &(dyn Fn(News) + Sync)) {
        loop {
            sleep(LONGEST_SILENCE.min(self.lease / 2)).await;
            News::ALL.into_iter().for_each(tell);
        }
    }

    async fn listen(&self, tell: &(dyn Fn(News) + Sync)) -> sqlx::Result<()> {
        let mut listener = PgListener::connect_with(&self.pool).await?;
        listener.eager_reconnect(false);
        listener.listen(CHANNEL).await?;
        News::ALL.into_iter().for_each(tell);
        while let Some(notification) = listener.try_recv().await? {
            tell(News::JobChanged);
            match notification.payload() {
                "queued" => tell(News::JobQueued),
                "embedding" => tell(News::ChunksWaiting),
                "cancelled" => tell(News::JobWithdrawn),
                _ => {}
            }
        }
        Ok(())
    }
}
