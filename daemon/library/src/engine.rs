//! What the parts of an open library share.

use std::{collections::HashSet, sync::Arc};

use tokio::{
    fs,
    sync::{Mutex, Notify, watch},
};

use crate::{
    Pipeline, Result, Settings, embedding, forget,
    ingest::{self, Transcribers, Watches},
    layout::Layout,
    models::Models,
    store::{News, PostgresStore, SqliteStore, Store},
    tasks::Tasks,
};

pub struct Engine {
    pub store: Box<dyn Store>,
    pub layout: Layout,
    pub pipeline: Arc<dyn Pipeline>,
    pub settings: watch::Receiver<Arc<Settings>>,
    pub models: Arc<Models>,
    pub watches: Watches,
    pub transcribers: Transcribers,
    pub signals: Signals,
    /// One thing is forgotten at a time.
    pub forgetting: Mutex<()>,
    pub tasks: Tasks,
}

/// These only wake waiters. The work itself is in the store.
#[derive(Default)]
pub struct Signals {
    pub job_queued: Notify,
    pub job_changed: watch::Sender<()>,
    /// A job may have been taken from its worker.
    pub job_withdrawn: watch::Sender<()>,
    /// The number and attempt of each job that this daemon is working on.
    pub at_work: watch::Sender<HashSet<(i64, i64)>>,
    pub chunks_changed: Notify,
    /// Another daemon may have left chunks to embed.
    pub chunks_waiting: Notify,
    /// A query was embedded in another space than the stored vectors.
    pub space_differs: Notify,
    pub memory_used: Notify,
}

impl Engine {
    pub async fn open(
        layout: Layout,
        settings: watch::Receiver<Arc<Settings>>,
        pipeline: Arc<dyn Pipeline>,
        models: Arc<Models>,
        tasks: Tasks,
    ) -> Result<Arc<Self>> {
        let current = settings.borrow().clone();
        let store: Box<dyn Store> = match &current.database_url {
            Some(url) => Box::new(PostgresStore::open(&layout.state_folder, url, &current).await?),
            None => Box::new(SqliteStore::open(&layout.state_folder).await?),
        };
        let (watches, transcribers, signals, forgetting) = Default::default();
        let engine = Arc::new(Self {
            store,
            layout,
            pipeline,
            settings,
            models,
            watches,
            transcribers,
            signals,
            forgetting,
            tasks,
        });
        engine.tasks.spawn(engine.clone().release_memory_when_idle());
        Ok(engine)
    }

    /// Takes up whatever an earlier run left unfinished.
    pub async fn start(self: &Arc<Self>) -> Result<()> {
        fs::remove_dir_all(self.layout.scratch()).await.ok();
        if let Err(error) = self.store.sweep_uploads().await {
            tracing::warn!("old uploads could not be removed: {error}");
        }
        for folder in self.store.watched_folders().await? {
            ingest::start_watching(self, folder);
        }
        self.tasks.spawn(forget::resume(self.clone()));
        self.tasks.spawn(crate::reindexing::resume(self.clone()));
        self.tasks.spawn(ingest::work_the_queue(self.clone()));
        self.tasks.spawn(embedding::keep_current(self.clone()));
        self.tasks.spawn(self.clone().follow_other_daemons());
        Ok(())
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.settings.borrow().clone()
    }

    pub fn announce_job_change(&self) {
        self.signals.job_changed.send_replace(());
    }

    async fn follow_other_daemons(self: Arc<Self>) {
        let wake = |news| match news {
            News::JobQueued => self.signals.job_queued.notify_one(),
            News::JobChanged => self.announce_job_change(),
            News::JobWithdrawn => self.signals.job_withdrawn.send_replace(()),
            News::ChunksWaiting => self.signals.chunks_waiting.notify_one(),
        };
        self.store.follow(&wake).await;
    }

    async fn release_memory_when_idle(self: Arc<Self>) {
        let used = &self.signals.memory_used;
        loop {
            used.notified().await;
            while tokio::time::timeout(self.settings().idle(), used.notified()).await.is_ok() {}
            self.models.unload().await;
            self.store.release_memory().await;
            crate::system::return_freed_memory();
            tracing::debug!("the library is idle and gave back its memory");
        }
    }
}
