//! Restarts, leases, backups, and databases that cannot be used.

use std::{fs, time::Duration};

use rabbithole_library::store::{Admission, Identity, Phase, Report, Space};
use rabbithole_wire::library::{JobStatus, RecallMode, Source};
use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use crate::{held::SLOW, servers::Server, support::*};

const HOUR: Duration = Duration::from_secs(3600);

#[tokio::test]
async fn looking_at_an_unused_library_creates_nothing() {
    let shelf = Shelf::on_sqlite();
    assert!(shelf.hits("walrus").await.is_empty() && shelf.related("walrus").await.is_empty());
    assert!(shelf.jobs().await.unwrap().jobs.is_empty());
    assert_eq!(shelf.documents(None, None).await.unwrap().total, 0);
    shelf.backup_to(&shelf.state).await.unwrap();
    shelf.close().await;
    assert!(!shelf.state.exists());
}

#[tokio::test]
async fn a_job_cut_short_by_closing_is_finished_by_the_next_run() {
    let server = Server::start(|_| "The walrus dives.").await;
    let mut shelf = Shelf::new();
    server.hold(true);
    shelf.ingest(request("job", Source::Url { url: server.url.clone() })).await.unwrap();
    until(async || !server.calls().is_empty()).await;
    shelf.reopen(offline()).await;
    server.hold(false);
    assert_eq!(shelf.ended("job").await.status, JobStatus::Completed);
    assert_eq!(shelf.hits("walrus").await.len(), 1);
}

#[tokio::test]
async fn a_job_whose_worker_died_is_resumed_unless_that_keeps_happening() {
    for (deaths, expected) in [(1, JobStatus::Completed), (10, JobStatus::Failed)] {
        let mut shelf = Shelf::new();
        shelf.close().await;
        for _ in 0..deaths {
            let store = shelf.store().await;
            store
                .enqueue(&request("job", path(shelf.write("a.txt", "walrus"))), &Admission::default())
                .await
                .unwrap();
            store.release_leases().await.unwrap();
            assert!(store.claim(HOUR).await.unwrap().is_some());
            store.close().await;
        }
        shelf.reopen(offline()).await;
        assert_eq!(shelf.ended("job").await.status, expected);
    }
}

#[tokio::test]
async fn a_worker_whose_lease_ran_out_can_no_longer_speak_for_the_job() {
    let shelf = Shelf::new();
    shelf.close().await;
    let store = shelf.store().await;
    store.enqueue(&request("job", path("/a.txt")), &Admission::default()).await.unwrap();
    let late = store.claim(Duration::ZERO).await.unwrap().unwrap();
    until(async || store.claim(HOUR).await.unwrap().is_some()).await;
    assert!(store.claim(HOUR).await.unwrap().is_none());
    assert!(!store.renew(&late, HOUR).await.unwrap());
    store.report(&late, Phase::Failed, &Report::default()).await.unwrap();
    assert_eq!(store.job("job").await.unwrap().unwrap().phase, Phase::Working);
    let document = empty_document(Identity::default());
    assert_mentions(store.put_document(&document, Some(&late)).await.unwrap_err(), "another worker");
}

#[tokio::test]
async fn the_scan_finds_each_vector_among_many_more_than_it_shortlists() {
    const CHUNKS: usize = 600;
    let shelf = Shelf::new();
    shelf.add("a.md", &"# Heading\n\nText.\n\n".repeat(CHUNKS)).await;
    shelf.close().await;
    let store = shelf.store().await;
    let space = Space { model: "random".into(), dimensions: 100 };
    store.adopt_space(&space).await.unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut vector = || Some((0..space.dimensions).map(|_| (random.f32() - 0.5) / 3.0).collect::<Vec<_>>());
    let vectors: Vec<_> =
        store.unembedded(CHUNKS).await.unwrap().into_iter().map(|id| (id, vector())).collect();
    assert_eq!(vectors.len(), CHUNKS);

    // The first half is loaded from the disk, and the second is added to what is in memory.
    for half in vectors.chunks(CHUNKS / 2) {
        store.put_vectors(&space, half).await.unwrap();
        for (id, vector) in half.iter().step_by(10) {
            assert_eq!(store.nearest(&space, vector.as_ref().unwrap(), 1).await.unwrap(), [*id]);
        }
    }
    let other = Space { model: "other".into(), ..space };
    assert!(store.nearest(&other, vectors[0].1.as_ref().unwrap(), 1).await.unwrap().is_empty());
}

#[tokio::test]
async fn a_backup_is_a_whole_library_that_owes_nothing_to_the_first() {
    let (shelf, mut restored) = (Shelf::on_sqlite(), Shelf::on_sqlite());
    shelf.add("a.txt", "walrus").await;
    shelf.ingest(request("waiting", shelf.upload("b.txt", format!("{SLOW} otter"), None))).await.unwrap();
    shelf.parser.holds(1).await;
    assert_eq!(shelf.backup_to(&restored.state).await.unwrap(), None);

    restored.look_into(offline()).await;
    assert_eq!(restored.names().await, ["a.txt"]);
    assert_mentions(restored.forget("a.txt").await.unwrap_err(), "only being looked into");
    restored.parser.release();
    restored.reopen(offline()).await;
    assert_eq!(restored.ended("waiting").await.status, JobStatus::Completed);
    assert_eq!(restored.sources("otter").await, ["b.txt"]);
    assert_eq!(shelf.state.join("library/uploads").read_dir().unwrap().count(), 1);
}

#[tokio::test]
async fn a_library_that_is_not_started_leaves_its_work_and_its_file_alone() {
    let mut shelf = Shelf::on_sqlite();
    let file = shelf.write("a.txt", "walrus");
    shelf.complete(watched(&shelf.files)).await;
    shelf.ingest(request("waiting", shelf.upload("b.txt", SLOW, None))).await.unwrap();
    shelf.parser.holds(1).await;
    shelf.close().await;
    fs::remove_file(file).unwrap();
    shelf.parser.release();

    let before = fs::read(shelf.state.join("library.db")).unwrap();
    shelf.look_into(offline()).await;
    assert_eq!(shelf.sources("walrus").await, ["a.txt"]);
    assert_eq!(shelf.job("waiting").await.unwrap().status, JobStatus::Queued);
    shelf.close().await;
    assert!(fs::read(shelf.state.join("library.db")).unwrap() == before);
}

#[tokio::test]
async fn a_database_that_cannot_be_used_is_refused_untouched() {
    let mut shelf = Shelf::on_sqlite();
    shelf.add("a.txt", "walrus").await;
    shelf.close().await;
    let file = shelf.state.join("library.db");
    let mut db = SqliteConnectOptions::new().filename(&file).connect().await.unwrap();
    sqlx::query("UPDATE _sqlx_migrations SET version = version + 9000").execute(&mut db).await.unwrap();
    db.close().await.unwrap();

    let newer = fs::read(&file).unwrap();
    for (contents, reason) in [(newer, "newer Rabbithole"), (vec![7; 8192], "damaged"), (Vec::new(), "empty")]
    {
        fs::write(&file, &contents).unwrap();
        shelf.reopen(offline()).await;
        assert_mentions(shelf.recall("walrus", None, RecallMode::Hybrid).await.unwrap_err(), reason);
        assert_mentions(shelf.ingest(request("job", path(&shelf.files))).await.unwrap_err(), "library.db");
        assert_mentions(shelf.backup_to(&shelf.files).await.unwrap().unwrap(), reason);
        shelf.close().await;
        assert!(fs::read(&file).unwrap() == contents);
    }
}
