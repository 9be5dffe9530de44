//! The library as the daemon sees it.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, Once,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures_util::{Stream, stream};
use rabbithole_wire::library::{
    Document, DocumentPage, Enqueued, Forgotten, Hit, Job, JobResult, Jobs, NewJob, Recall, RecallMode,
    Source,
};
use tokio::{
    sync::{OnceCell, watch},
    time::{Instant, sleep},
};

use crate::{
    Error, Pipeline, Result, Settings, backup, check, documents,
    engine::Engine,
    forget, ingest, jobs,
    layout::Layout,
    models::{Embedder, Models},
    recall,
    store::Admission,
    tasks::Tasks,
};

const RETRY_OPENING_AFTER: Duration = Duration::from_secs(2);
const LONGEST_OUTAGE_HIDDEN: Duration = Duration::from_secs(20);
const RETRY_CALL_AFTER: Duration = Duration::from_millis(250);

/// Clones share one library.
#[derive(Clone)]
pub struct Library(Arc<Shared>);

struct Shared {
    layout: Layout,
    settings: watch::Sender<Arc<Settings>>,
    pipeline: Arc<dyn Pipeline>,
    models: Arc<Models>,
    lending: Once,
    tasks: Tasks,
    engine: OnceCell<Arc<Engine>>,
    is_started: AtomicBool,
    /// Set once the engine has taken up its work.
    working: OnceCell<()>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.tasks.closing.cancel();
    }
}

impl Library {
    /// Creates nothing until the first ingest, and can only be read until [`Self::start`].
    /// One that cannot be opened fails each call instead, so that it never keeps the canvas from starting.
    pub fn open(state_folder: &Path, settings: Settings, pipeline: Arc<dyn Pipeline>) -> Self {
        let layout = Layout::new(state_folder);
        Self(Arc::new(Shared {
            models: Arc::new(Models::new(layout.models())),
            lending: Once::new(),
            layout,
            settings: watch::Sender::new(Arc::new(settings)),
            pipeline,
            tasks: Tasks::default(),
            engine: OnceCell::new(),
            is_started: AtomicBool::new(false),
            working: OnceCell::new(),
        }))
    }

    /// Begins the background work: jobs, watches and embedding.
    pub fn start(&self) {
        fs::remove_dir_all(self.0.layout.spool()).ok();
        self.0.is_started.store(true, Ordering::SeqCst);
        self.resume_if_there();
    }

    fn resume_if_there(&self) {
        if self.is_started() && self.exists() {
            self.0.tasks.spawn_awaited(self.clone().resume());
        }
    }

    /// A shared library has others' jobs to do, so it is tried until it opens.
    async fn resume(self) {
        let mut said = String::new();
        while let Err(error) = self.existing().await {
            if error.message != said {
                tracing::warn!("the library did not open: {error}");
                said = error.message;
            }
            let closing = &self.0.tasks.closing;
            if !self.is_shared() || closing.run_until_cancelled(sleep(RETRY_OPENING_AFTER)).await.is_none() {
                return;
            }
        }
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.0.settings.borrow().clone()
    }

    pub fn apply(&self, settings: Settings) {
        let before = self.settings();
        if *before == settings {
            return;
        }
        let has_moved = before.database_url != settings.database_url;
        self.0.settings.send_replace(Arc::new(settings));
        if has_moved && self.0.engine.initialized() {
            tracing::warn!("the library's `database_url` takes effect when the daemon next starts");
        } else if has_moved {
            self.resume_if_there();
        }
    }

    /// Repeats a call for a while if the shared database is away, so that its restart goes unnoticed.
    pub async fn patiently<T, F: Future<Output = Result<T>>>(&self, call: impl Fn() -> F) -> Result<T> {
        let give_up = Instant::now() + LONGEST_OUTAGE_HIDDEN;
        loop {
            match call().await {
                Err(error) if error.is_outage && Instant::now() < give_up => sleep(RETRY_CALL_AFTER).await,
                outcome => return outcome,
            }
        }
    }

    /// Where to write an upload before passing it to [`Self::ingest`].
    pub fn spool_folder(&self) -> Result<PathBuf> {
        let folder = self.0.layout.spool();
        fs::create_dir_all(&folder).map_err(Error::storage)?;
        Ok(folder)
    }

    /// Queues a job, which is on disk and can be asked about by the time this returns.
    /// Scripts remove a file as soon as that, so the job gets a copy of any but a huge one.
    pub async fn ingest(&self, request: NewJob) -> Result<Enqueued> {
        let enqueued = self.admit(request, Admission::default()).await?;
        enqueued.ok_or_else(|| Error::internal("a queue with no limit was full"))
    }

    /// The same for a job from another machine, on the listener's terms. None when the queue is full.
    pub async fn ingest_from_afar(&self, request: NewJob) -> Result<Option<Enqueued>> {
        if let Source::Path { .. } | Source::Upload { origin: Some(_), .. } = request.source {
            return Err(Error::invalid("Another machine cannot name a path here. Send the file itself."));
        }
        let terms = &self.settings().listener;
        let reach = Some(terms.allow_private.clone().unwrap_or_default());
        self.admit(
            request,
            Admission { reach, most_unfinished: Some(terms.queue_length()), ..Admission::default() },
        )
        .await
    }

    async fn admit(&self, request: NewJob, terms: Admission) -> Result<Option<Enqueued>> {
        let library = self.clone();
        let admit = async move {
            let enqueue = || async {
                library.require_started()?;
                let checked = ingest::check(request.clone()).await?;
                ingest::admit(library.engine().await?, checked, terms.clone()).await
            };
            let enqueued = library.patiently(enqueue).await;
            ingest::discard_upload(&request).await;
            enqueued
        };
        self.0.tasks.finish(admit).await
    }

    /// Whether the database answers.
    pub async fn ping(&self) -> Result<()> {
        let Some(engine) = self.existing().await? else { return Ok(()) };
        Ok(engine.store.corpus().await.map(drop)?)
    }

    pub async fn job(&self, id: &str) -> Result<Job> {
        jobs::status(self.existing().await?.ok_or_else(|| jobs::unknown(id))?, id).await
    }

    pub async fn result(&self, id: &str) -> Result<JobResult> {
        jobs::result(self.existing().await?.ok_or_else(|| jobs::unknown(id))?, id).await
    }

    /// Stops a job for good, and returns its last status. One that has ended is left as it is.
    pub async fn cancel(&self, id: &str) -> Result<Job> {
        let engine = self.changeable().await?.ok_or_else(|| jobs::unknown(id))?;
        let id = id.to_owned();
        let cancel = async move {
            jobs::cancel(&engine, &id).await?;
            jobs::status(&engine, &id).await
        };
        self.0.tasks.finish(cancel).await
    }

    /// The newest fifty.
    pub async fn jobs(&self) -> Result<Jobs> {
        let Some(engine) = self.existing().await? else { return Ok(Jobs::default()) };
        jobs::newest(engine).await
    }

    /// The job as it is now, then as it is after each change. Ends after the job does, or after an error.
    pub fn wait(&self, id: &str) -> impl Stream<Item = Result<Job>> + Send + use<> {
        stream::try_unfold(
            (self.clone(), id.to_owned(), None),
            |(library, id, last): (Self, String, Option<Job>)| async move {
                if last.as_ref().is_some_and(|job| job.status.has_ended()) {
                    return Ok(None);
                }
                let next = || async {
                    let engine = library.existing().await?.ok_or_else(|| jobs::unknown(&id))?;
                    jobs::status_unlike(engine, &id, last.clone()).await
                };
                // The outage may begin long after the wait did, and the job outlasts it.
                let job = loop {
                    match library.patiently(next).await {
                        Err(error) if error.is_outage && last.is_some() => {}
                        outcome => break outcome?,
                    }
                };
                Ok(Some((job.clone(), (library, id, Some(job)))))
            },
        )
    }

    /// `k` is 8 unless given, and from 1 to 50.
    pub async fn recall(&self, query: &str, k: Option<usize>, mode: RecallMode) -> Result<Recall> {
        self.recall_within(query, k, mode, None).await
    }

    /// `path` is a file or a folder to keep to.
    pub async fn recall_within(
        &self,
        query: &str,
        k: Option<usize>,
        mode: RecallMode,
        path: Option<&str>,
    ) -> Result<Recall> {
        let query = query.trim();
        if query.is_empty() {
            return Err(Error::invalid("The query is empty. Give some words to look for."));
        }
        match self.existing().await? {
            Some(engine) => recall::recall(engine, query, k, mode, path).await,
            None => Ok(Recall { query: query.to_owned(), ..Recall::default() }),
        }
    }

    /// Up to three passages that are clearly about `text`. Never waits for the library or a model to load.
    pub async fn related(&self, text: &str) -> Vec<Hit> {
        let Some(engine) = self.0.engine.get().filter(|engine| engine.settings().related) else {
            return Vec::new();
        };
        let found = recall::related(engine, text).await;
        found.inspect_err(|error| tracing::warn!("no related passages: {error}")).unwrap_or_default()
    }

    /// The model on this machine, for text that is not the library's. Nothing is downloaded for such text,
    /// and none of it is sent to an endpoint. Call [`Self::keep_model`] at each use.
    pub fn local_embedder(&self) -> Option<Embedder> {
        let settings = Some(self.settings()).filter(|settings| settings.embeddings.url.is_none())?;
        self.0.models.embedder(&settings).ok()?
    }

    /// Restarts the time after which the model leaves memory.
    pub fn keep_model(&self) {
        let Shared { models, lending, settings, tasks, .. } = &*self.0;
        lending.call_once(|| drop(tasks.spawn(models.clone().take_back_when_idle(settings.subscribe()))));
        models.lent.notify_one();
    }

    pub async fn documents(&self, cursor: Option<&str>, limit: Option<usize>) -> Result<DocumentPage> {
        let Some(engine) = self.existing().await? else { return Ok(DocumentPage::default()) };
        documents::page(engine, cursor, limit).await
    }

    pub async fn document(&self, id: &str) -> Result<Document> {
        documents::read(self.existing().await?.ok_or_else(|| documents::unknown(id))?, id).await
    }

    pub async fn provenance(&self, id: &str) -> Result<documents::Provenance> {
        documents::provenance(self.existing().await?.ok_or_else(|| documents::unknown(id))?, id).await
    }

    /// Whether it has a document from that origin, or is about to.
    pub async fn holds(&self, origin: &str) -> Result<bool> {
        let Some(engine) = self.existing().await? else { return Ok(false) };
        documents::holds(engine, origin).await
    }

    /// `what` is the id of a document or a job, a URL, an absolute path, or a name that one document has.
    pub async fn forget(&self, what: &str) -> Result<Forgotten> {
        let engine = self.changeable().await?.ok_or_else(|| documents::unknown(what))?;
        let what = what.to_owned();
        self.0.tasks.finish(async move { forget::forget(&engine, &what).await }).await
    }

    /// Looks at the database, the model and the endpoints, and spends nothing. Gives each one's name,
    /// with what was found or else the cause and the fix.
    pub async fn check(&self) -> Vec<check::Finding> {
        let settings = self.settings();
        let engine = self.existing().await.map(|engine| engine.map(Arc::as_ref));
        check::check(engine, &self.0.layout, &settings).await
    }

    /// Copies the database and the waiting uploads into another state folder, unless the library is in
    /// Postgres. Returns why, if the database is damaged or cannot be opened and so was left out.
    pub async fn backup_to(&self, folder: &Path) -> Result<Option<String>> {
        let is_elsewhere = self.is_shared() && !self.0.engine.initialized();
        let engine = if is_elsewhere { Ok(None) } else { self.existing().await };
        backup::write(engine.map(|engine| engine.map(Arc::as_ref)), &self.0.layout, folder).await
    }

    /// Jobs under way go back to the queue, for the next run.
    pub async fn close(&self) {
        self.0.tasks.stop().await;
        if let Some(engine) = self.0.engine.get() {
            engine.store.close().await;
        }
    }

    async fn engine(&self) -> Result<&Arc<Engine>> {
        let Shared { layout, settings, pipeline, models, tasks, engine, working, .. } = &*self.0;
        if tasks.closing.is_cancelled() {
            return Err(Error::restarting());
        }
        let open = || {
            Engine::open(
                layout.clone(),
                settings.subscribe(),
                pipeline.clone(),
                models.clone(),
                tasks.clone(),
            )
        };
        let engine = engine.get_or_try_init(open).await?;
        if self.is_started() {
            working.get_or_try_init(|| engine.start()).await?;
        }
        Ok(engine)
    }

    fn is_started(&self) -> bool {
        self.0.is_started.load(Ordering::SeqCst)
    }

    fn require_started(&self) -> Result<()> {
        let message = "This library is only being looked into. To change it, restore the backup first.";
        if self.is_started() { Ok(()) } else { Err(Error::invalid(message)) }
    }

    fn is_shared(&self) -> bool {
        self.settings().database_url.is_some()
    }

    fn exists(&self) -> bool {
        self.0.engine.initialized() || self.is_shared() || self.0.layout.database().exists()
    }

    async fn existing(&self) -> Result<Option<&Arc<Engine>>> {
        if self.exists() { self.engine().await.map(Some) } else { Ok(None) }
    }

    async fn changeable(&self) -> Result<Option<Arc<Engine>>> {
        self.require_started()?;
        Ok(self.existing().await?.cloned())
    }
}
