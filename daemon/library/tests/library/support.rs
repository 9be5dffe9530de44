//! A library in a folder of its own, with no way to the network.

use std::{
    fs,
    ops::Deref,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use futures_util::TryStreamExt;
use rabbithole_library::{
    Library, Secret, Settings,
    store::{Body, Identity, NewDocument, PostgresStore, SqliteStore, Store},
};
use rabbithole_wire::library::{Category, Hit, Job, JobStatus, Metadata, NewJob, RecallMode, Source};
use tempfile::TempDir;

use crate::{backend::new_database, held::Held};

/// Only so that a broken test fails instead of hanging.
const GIVE_UP_AFTER: Duration = Duration::from_secs(300);

pub struct Shelf {
    library: Library,
    pub state: PathBuf,
    pub files: PathBuf,
    pub parser: Arc<Held>,
    pub database_url: Option<Secret>,
    _root: TempDir,
}

pub fn offline() -> Settings {
    Settings { download: false, ..Settings::default() }
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)
}

pub fn path(path: impl Into<PathBuf>) -> Source {
    Source::Path { path: path.into(), watch: false }
}

pub fn watched(path: impl Into<PathBuf>) -> Source {
    Source::Path { path: path.into(), watch: true }
}

pub fn request(id: &str, source: Source) -> NewJob {
    NewJob { job_id: id.into(), source, media_type: None }
}

pub fn empty_document(identity: Identity) -> NewDocument {
    let (category, metadata, body) = (Category::Text, Metadata::new(), Body::default());
    NewDocument { identity, title: None, category, metadata, body, chunks: Vec::new() }
}

pub async fn in_time<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(GIVE_UP_AFTER, future).await.expect("the awaited event never came")
}

/// For background work that no job reports on.
pub async fn until(condition: impl AsyncFn() -> bool) {
    let mut looks = tokio::time::interval(Duration::from_millis(20));
    in_time(async {
        while !condition().await {
            looks.tick().await;
        }
    })
    .await;
}

impl Shelf {
    pub fn new() -> Self {
        Self::with(offline())
    }

    pub fn with(settings: Settings) -> Self {
        Self::on(new_database(), settings)
    }

    /// For what only a library in a file does.
    pub fn on_sqlite() -> Self {
        Self::on(None, offline())
    }

    fn on(database_url: Option<Secret>, settings: Settings) -> Self {
        let settings = Settings { database_url: database_url.clone(), ..settings };
        let root = TempDir::with_prefix("library").unwrap();
        let [state, files] = ["state", "files"].map(|name| root.path().canonicalize().unwrap().join(name));
        fs::create_dir(&files).unwrap();
        let parser = Arc::new(Held::default());
        let library = Library::open(&state, settings, parser.clone());
        library.start();
        Self { library, parser, state, files, database_url, _root: root }
    }

    pub async fn reopen(&mut self, settings: Settings) {
        self.look_into(settings).await;
        self.library.start();
    }

    /// Opens the library again without starting it.
    pub async fn look_into(&mut self, settings: Settings) {
        self.library.close().await;
        self.library = Library::open(&self.state, self.in_place(settings), self.parser.clone());
    }

    pub fn apply(&self, settings: Settings) {
        self.library.apply(self.in_place(settings));
    }

    fn in_place(&self, settings: Settings) -> Settings {
        Settings { database_url: self.database_url.clone(), ..settings }
    }

    /// Close the library first.
    pub async fn store(&self) -> Box<dyn Store> {
        match &self.database_url {
            Some(url) => Box::new(PostgresStore::open(&self.state, url, &offline()).await.unwrap()),
            None => Box::new(SqliteStore::open(&self.state).await.unwrap()),
        }
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let file = self.files.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, contents).unwrap();
        file
    }

    pub fn upload(&self, name: &str, contents: impl AsRef<[u8]>, origin: Option<&str>) -> Source {
        let spooled = self.spool_folder().unwrap().join(uuid::Uuid::new_v4().to_string());
        fs::write(&spooled, contents).unwrap();
        Source::Upload { spooled, name: name.into(), origin: origin.map(Into::into) }
    }

    pub async fn ended(&self, id: &str) -> Job {
        in_time(self.wait(id).try_collect::<Vec<_>>()).await.unwrap().pop().unwrap()
    }

    pub async fn run(&self, source: Source) -> Job {
        let id = uuid::Uuid::new_v4().to_string();
        self.ingest(request(&id, source)).await.unwrap();
        self.ended(&id).await
    }

    pub async fn complete(&self, source: Source) -> Job {
        let job = self.run(source).await;
        assert_eq!(job.status, JobStatus::Completed, "{job:?}");
        job
    }

    pub async fn failure(&self, source: Source) -> String {
        let job = self.run(source).await;
        assert_eq!(job.status, JobStatus::Failed, "{job:?}");
        job.error.unwrap()
    }

    pub async fn add(&self, name: &str, contents: &str) -> Job {
        self.complete(path(self.write(name, contents))).await
    }

    pub async fn hits(&self, query: &str) -> Vec<Hit> {
        self.recall(query, None, RecallMode::Hybrid).await.unwrap().hits
    }

    /// The name of every document, in order.
    pub async fn names(&self) -> Vec<String> {
        let documents = self.documents(None, None).await.unwrap().documents;
        let mut names: Vec<_> = documents.into_iter().map(|document| document.source).collect();
        names.sort();
        names
    }

    pub async fn sources(&self, query: &str) -> Vec<String> {
        self.hits(query).await.into_iter().map(|hit| hit.source).collect()
    }
}

impl Deref for Shelf {
    type Target = Library;

    fn deref(&self) -> &Library {
        &self.library
    }
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, expected: &str) {
    let text = text.to_string();
    assert!(text.contains(expected), "expected “{expected}” in: {text}");
}
