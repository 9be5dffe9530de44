//! Stopping a job, at each point of its life.

use rabbithole_library::Settings;
use rabbithole_wire::{
    ErrorCode,
    library::{JobStatus, Stage},
};

use crate::{
    embedding::{embed, finds_by_meaning, using},
    held::SLOW,
    servers::Server,
    support::*,
};

fn one_at_a_time() -> Settings {
    Settings { workers: Some(1), ..offline() }
}

#[tokio::test]
async fn a_cancelled_job_reads_no_more_even_after_a_restart() {
    let mut shelf = Shelf::with(one_at_a_time());
    for (name, text) in [("notes/a.md", "walrus"), ("notes/b.md", SLOW), ("notes/c.md", "walrus")] {
        shelf.write(name, text);
    }
    let folder = || watched(shelf.files.join("notes"));
    let again = request("running", folder());
    shelf.ingest(request("running", folder())).await.unwrap();
    shelf.ingest(request("queued", shelf.upload("d.md", "walrus", None))).await.unwrap();
    shelf.parser.holds(1).await;
    for id in ["queued", "running", "running"] {
        assert_eq!(shelf.cancel(id).await.unwrap().status, JobStatus::Cancelled);
    }
    assert_mentions(&shelf.ended("running").await.notices[0], "stays in the library");
    assert_eq!(shelf.state.join("library/uploads").read_dir().into_iter().flatten().count(), 0);

    // The one worker is free again, though the parser has not answered.
    let done = shelf.add("e.md", "otter").await;
    assert_eq!(shelf.cancel(&done.job_id).await.unwrap(), done);
    assert_eq!(shelf.cancel("unknown").await.unwrap_err().code, ErrorCode::NotFound);

    shelf.parser.release();
    shelf.reopen(one_at_a_time()).await;
    shelf.add("f.md", "otter").await;
    assert_eq!(shelf.job("running").await.unwrap().status, JobStatus::Cancelled);
    assert_eq!(shelf.names().await, ["a.md", "e.md", "f.md"]);
    assert!(shelf.documents(None, None).await.unwrap().watched_folders.is_empty());

    shelf.ingest(again).await.unwrap();
    assert_eq!(shelf.ended("running").await.status, JobStatus::Completed);
    assert_eq!(shelf.names().await, ["a.md", "b.md", "c.md", "e.md", "f.md"]);
}

#[tokio::test]
async fn a_cancel_stops_the_embedding_and_the_next_ingest_finishes_it() {
    let server = Server::start(|call| embed(call, 12)).await;
    let shelf = Shelf::with(using(&server, "any"));
    server.hold(true);
    shelf.write("notes/a.md", "# Part\n\nThe ship sails.\n\n".repeat(200));
    shelf.ingest(request("job", watched(shelf.files.join("notes")))).await.unwrap();
    until(async || shelf.job("job").await.unwrap().stage == Some(Stage::Embedding)).await;
    shelf.cancel("job").await.unwrap();
    server.hold(false);
    shelf.add("b.md", "The cat sleeps.").await;
    assert_eq!(shelf.recall("cat", None, Default::default()).await.unwrap().notice, None);
    assert!(!finds_by_meaning(&shelf, "vessel", "ship").await);
    assert!(shelf.documents(None, None).await.unwrap().watched_folders.is_empty());

    shelf.complete(path(shelf.files.join("notes"))).await;
    assert!(finds_by_meaning(&shelf, "vessel", "ship").await);
}
