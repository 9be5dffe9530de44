//! Whole folders, once and watched.

use std::{fs, os::unix::fs::symlink};

use serde_json::json;

use crate::support::*;

async fn sorted_sources(shelf: &Shelf, query: &str) -> Vec<String> {
    let mut sources = shelf.sources(query).await;
    sources.sort();
    sources
}

#[tokio::test]
async fn a_folder_is_read_past_bad_files_and_without_ignored_ones() {
    let shelf = Shelf::new();
    shelf.write("notes/.gitignore", "build/\n");
    shelf.write("notes/.rhignore", "private.md\n");
    for name in ["a.md", "deep/b.md", "c.md", "build/out.md", "private.md", ".env"] {
        shelf.write(&format!("notes/{name}"), "walrus");
    }
    shelf.write("notes/broken.pdf", "%PDF-1.7 and nothing more");
    symlink(shelf.write("outside.md", "walrus"), shelf.files.join("notes/link.md")).unwrap();
    let folder = shelf.files.join("notes");

    let job = shelf.complete(path(&folder)).await;
    assert_mentions(&job.notices[0], "broken.pdf");
    assert_eq!(sorted_sources(&shelf, "walrus").await, ["a.md", "b.md", "c.md"]);

    shelf.complete(path(folder.join("private.md"))).await;
    shelf.write("notes/a.md", "a changed walrus");
    fs::remove_file(folder.join("c.md")).unwrap();
    let job = shelf.complete(path(&folder)).await;
    let tally = shelf.result(&job.job_id).await.unwrap().result.unwrap().metadata;
    assert_eq!(json!(tally), json!({"ingested": 1, "unchanged": 1, "skipped": 1, "forgotten": 1}));
    assert_eq!(sorted_sources(&shelf, "walrus").await, ["a.md", "b.md", "private.md"]);

    assert_eq!(shelf.forget(&job.job_id).await.unwrap().documents, 3);
}

#[tokio::test]
async fn a_folder_with_nothing_to_read_fails() {
    let shelf = Shelf::new();
    shelf.write("empty.txt", "");
    assert_mentions(shelf.failure(path(&shelf.files)).await, "nothing that could be read");
}

#[tokio::test]
async fn a_watched_folder_stays_current_across_restarts_until_it_is_forgotten() {
    let mut shelf = Shelf::new();
    let first = shelf.write("first.md", "walrus");
    shelf.complete(watched(&shelf.files)).await;

    shelf.write("new/deep/second.md", "walrus");
    until(async || sorted_sources(&shelf, "walrus").await == ["first.md", "second.md"]).await;
    shelf.write("new/deep/second.md", "an otter");
    until(async || shelf.sources("otter").await == ["second.md"]).await;

    shelf.close().await;
    fs::rename(first, shelf.files.join("renamed.md")).unwrap();
    shelf.reopen(offline()).await;
    until(async || shelf.sources("walrus").await == ["renamed.md"]).await;
    fs::remove_dir_all(shelf.files.join("new")).unwrap();
    until(async || shelf.hits("otter").await.is_empty()).await;

    let folder = shelf.files.display().to_string();
    let forgotten = shelf.forget(&folder).await.unwrap();
    assert_eq!((forgotten.documents, forgotten.unwatched_folders), (1, vec![folder]));
    assert!(shelf.documents(None, None).await.unwrap().watched_folders.is_empty());
}
