//! Of two ingests of one source the later wins, whichever is read first.

use std::fs;

use rabbithole_wire::library::{JobStatus, Source};

use crate::{held::SLOW, servers::Server, support::*};

const OLD: &str = "A sluggish walrus.";
const NEW: &str = "An otter.";

async fn begin_with_old_text(shelf: &Shelf, source: Source) {
    assert!(OLD.contains(SLOW));
    shelf.ingest(request("old", source)).await.unwrap();
    shelf.parser.holds(1).await;
}

async fn assert_new_text_stays(shelf: &Shelf) {
    shelf.parser.release();
    assert_eq!(shelf.ended("old").await.status, JobStatus::Completed);
    assert_eq!((shelf.hits("walrus").await.len(), shelf.hits("otter").await.len()), (0, 1));
}

#[tokio::test]
async fn a_file_and_its_folder_in_any_order() {
    for (first, second) in [("a.md", "a.md"), ("a.md", ""), ("", "a.md"), ("", "")] {
        let shelf = Shelf::new();
        shelf.write("a.md", OLD);
        begin_with_old_text(&shelf, path(shelf.files.join(first))).await;
        shelf.write("a.md", NEW);
        shelf.complete(path(shelf.files.join(second))).await;
        assert_new_text_stays(&shelf).await;
    }
}

#[tokio::test]
async fn an_upload() {
    let shelf = Shelf::new();
    begin_with_old_text(&shelf, shelf.upload("a.md", OLD, Some("laptop"))).await;
    shelf.complete(shelf.upload("a.md", NEW, Some("laptop"))).await;
    assert_new_text_stays(&shelf).await;
    assert_mentions(&shelf.ended("old").await.notices[0], "older text was not kept");
}

#[tokio::test]
async fn an_upload_under_the_id_of_a_job_that_is_running() {
    let shelf = Shelf::new();
    begin_with_old_text(&shelf, shelf.upload("a.md", OLD, None)).await;
    shelf.ingest(request("old", shelf.upload("another.md", "A heron.", None))).await.unwrap();
    shelf.ingest(request("old", shelf.upload("a.md", NEW, None))).await.unwrap();
    shelf.ended("old").await;
    assert_new_text_stays(&shelf).await;
    assert_eq!(shelf.names().await, ["a.md"]);
}

#[tokio::test]
async fn an_address() {
    let server = Server::start(|call| if call.number == 0 { OLD } else { NEW }).await;
    let shelf = Shelf::new();
    begin_with_old_text(&shelf, Source::Url { url: format!("{}/a#one", server.url) }).await;
    shelf.complete(Source::Url { url: format!("{}/a#two", server.url) }).await;
    assert_new_text_stays(&shelf).await;
}

#[tokio::test]
async fn a_job_that_is_resumed_after_a_restart() {
    let mut shelf = Shelf::new();
    begin_with_old_text(&shelf, path(shelf.write("a.md", OLD))).await;
    shelf.add("a.md", NEW).await;
    shelf.reopen(offline()).await;
    assert_new_text_stays(&shelf).await;
}

#[tokio::test]
async fn a_change_that_a_watch_sees() {
    let mut shelf = Shelf::new();
    shelf.complete(watched(&shelf.files)).await;
    begin_with_old_text(&shelf, shelf.upload("a.md", OLD, shelf.files.join("a.md").to_str())).await;
    shelf.write("a.md", NEW);
    until(async || !shelf.hits("otter").await.is_empty()).await;
    assert_new_text_stays(&shelf).await;

    // And a file that is deleted while a job for its watched folder reads it.
    shelf = Shelf::new();
    shelf.complete(watched(&shelf.files)).await;
    let file = shelf.write("a.md", OLD);
    begin_with_old_text(&shelf, path(&shelf.files)).await;
    fs::remove_file(file).unwrap();
    shelf.parser.release();
    shelf.ended("old").await;
    until(async || shelf.names().await.is_empty()).await;
}
