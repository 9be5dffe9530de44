//! For a host that supports MCP tasks, a call that has to wait becomes one. The host polls it, and its model does nothing.

use std::time::Duration;

use rmcp::{
    model::{CallToolResponse, CallToolResult, CreateTaskResult},
    task_manager::{TaskExit, TaskManager, TaskOptions},
};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

pub const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);
/// A chunk, or an ask that was waiting, comes back as a plain result.
const PLAIN_WITHIN: Duration = Duration::from_secs(2);
const POLL_MS: u64 = 500;

#[derive(Default)]
pub struct Tasks(pub TaskManager);

impl Tasks {
    /// `work` gives back any ask that it took once `stop` is cancelled, so it is always run to its end.
    pub async fn run(
        &self,
        work: impl Future<Output = CallToolResult> + Send + 'static,
        call_cancelled: &CancellationToken,
        stop: CancellationToken,
    ) -> CallToolResponse {
        let mut work = Box::pin(work);
        tokio::select! {
            biased;
            () = call_cancelled.cancelled() => {
                stop.cancel();
                return work.await.into();
            }
            result = &mut work => return result.into(),
            () = sleep(PLAIN_WITHIN) => {}
        }
        let options = TaskOptions::new()
            .with_ttl_ms(2 * LONGEST_WAIT.as_millis() as u64)
            .with_poll_interval_ms(POLL_MS)
            .with_status_message("Waiting for a question on the canvas");
        let task = self.0.spawn(options, |task| {
            Box::pin(async move {
                tokio::select! {
                    biased;
                    () = task.cancelled() => stop.cancel(),
                    result = &mut work => return Ok(result),
                }
                work.await;
                Err(TaskExit::Cancelled)
            })
        });
        CallToolResponse::Task(CreateTaskResult::new(task))
    }
}
