//! The library's work, on threads of its own, so that none of it can hold up an ask.

use std::sync::{Arc, OnceLock};

use tokio::{
    runtime::{Builder, Handle, Runtime},
    task::JoinHandle,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::Result;

const THREADS: usize = 2;

#[derive(Clone, Default)]
pub struct Tasks {
    pub closing: CancellationToken,
    tracker: TaskTracker,
    threads: Arc<Threads>,
}

/// Started on first use. If the system has none to give, the caller's have to do.
#[derive(Default)]
struct Threads(OnceLock<Option<Runtime>>);

impl Drop for Threads {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take().flatten() {
            runtime.shutdown_background();
        }
    }
}

impl Tasks {
    /// The task is dropped when the library closes.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) -> JoinHandle<Option<()>> {
        self.spawn_awaited(self.closing.clone().run_until_cancelled_owned(task))
    }

    /// Closing waits for the task.
    pub fn spawn_awaited<T: Send + 'static>(
        &self,
        task: impl Future<Output = T> + Send + 'static,
    ) -> JoinHandle<T> {
        let start = || {
            Builder::new_multi_thread().worker_threads(THREADS).thread_name("library").enable_all().build()
        };
        let runtime = self.threads.0.get_or_init(|| start().ok());
        self.tracker
            .spawn_on(task, &runtime.as_ref().map_or_else(Handle::current, |own| own.handle().clone()))
    }

    /// For a change of several steps, which a caller who hangs up must not leave half made.
    pub async fn finish<T: Send + 'static>(
        &self,
        change: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        self.spawn_awaited(change).await?
    }

    pub async fn stop(&self) {
        self.closing.cancel();
        self.tracker.close();
        self.tracker.wait().await;
    }
}
