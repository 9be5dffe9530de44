//! What is forgotten does not come back, and leaves no trace.

use std::{fs, path::Path};

use rabbithole_wire::library::JobStatus;

use crate::{held::SLOW, support::*};

/// The files under `folder` that hold any of the words, in any case.
fn traces(folder: &Path, words: &[&str]) -> Vec<String> {
    let search = |entry: fs::DirEntry| {
        let path = entry.path();
        if path.is_dir() {
            return traces(&path, words);
        }
        let bytes = fs::read(&path).unwrap_or_default().to_ascii_lowercase();
        let text = String::from_utf8_lossy(&bytes);
        words
            .iter()
            .filter(|word| text.contains(**word))
            .map(|word| format!("{word} in {}", path.display()))
            .collect()
    };
    folder.read_dir().into_iter().flatten().flatten().flat_map(search).collect()
}

#[track_caller]
fn assert_no_trace(shelf: &Shelf, words: &[&str]) {
    assert_eq!(traces(&shelf.state, words), [""; 0]);
}

#[tokio::test]
async fn a_source_is_forgotten_while_its_job_runs() {
    for what in [None, Some("job"), Some("qzxname.md")] {
        let shelf = Shelf::new();
        let file = shelf.write("qzxname.md", format!("{SLOW} qzxword"));
        shelf.ingest(request("job", path(&file))).await.unwrap();
        shelf.parser.holds(1).await;
        let forgotten = shelf.forget(what.or(file.to_str()).unwrap()).await.unwrap();
        assert_eq!((forgotten.documents, forgotten.cancelled_jobs), (0, vec!["job".to_owned()]));
        assert_no_trace(&shelf, &["qzx"]);
        assert_eq!(shelf.job("job").await.unwrap().status, JobStatus::Cancelled);

        shelf.parser.release();
        shelf.complete(path(&file)).await;
        assert_eq!(shelf.names().await, ["qzxname.md"]);
    }
}

#[tokio::test]
async fn a_folder_is_forgotten_while_its_job_runs() {
    let mut shelf = Shelf::new();
    shelf.write("notes/a.md", "qzxword");
    shelf.write("notes/b.md", SLOW);
    shelf.ingest(request("job", watched(shelf.files.join("notes")))).await.unwrap();
    until(async || shelf.names().await == ["a.md"]).await;
    assert_eq!(shelf.forget(shelf.files.to_str().unwrap()).await.unwrap().documents, 1);
    assert_no_trace(&shelf, &["qzx", "notes"]);

    shelf.parser.release();
    shelf.reopen(offline()).await;
    shelf.add("c.md", "otter").await;
    assert_eq!(shelf.job("job").await.unwrap().status, JobStatus::Cancelled);
    assert_eq!(shelf.names().await, ["c.md"]);
    assert!(shelf.documents(None, None).await.unwrap().watched_folders.is_empty());
}

#[tokio::test]
async fn a_job_for_a_folder_passes_over_what_is_forgotten_from_it() {
    let mut shelf = Shelf::new();
    for name in ["a.md", "private/b.md", "private-not/c.md"] {
        shelf.write(name, SLOW);
    }
    shelf.ingest(request("job", path(&shelf.files))).await.unwrap();
    shelf.parser.holds(3).await;
    for name in ["a.md", "private"] {
        shelf.forget(shelf.files.join(name).to_str().unwrap()).await.unwrap();
    }
    shelf.reopen(offline()).await;
    shelf.parser.release();
    assert_eq!(shelf.ended("job").await.status, JobStatus::Completed);
    assert_eq!(shelf.names().await, ["c.md"]);
}

#[tokio::test]
async fn no_word_is_left_among_those_that_stay() {
    let mut shelf = Shelf::on_sqlite();
    let mut random = fastrand::Rng::with_seed(1);
    // Sorted, the two kinds of word are shuffled together, as they are on the pages of an index.
    let mut prose = |mark: &str| (0..400).map(|_| format!("{}{mark} ", random.u32(..))).collect::<String>();
    for number in 0..6 {
        shelf.write(&format!("kept/{number}.md"), prose("kqk"));
        shelf.write(&format!("qzxfolder/{number}.md"), format!("# Qzxtitle\n\n{}", prose("qzx")));
    }
    shelf.write("qzxfolder/qzxbroken.pdf", "%PDF-1.7");
    let folder = shelf.files.join("qzxfolder");
    shelf.complete(path(shelf.files.join("kept"))).await;
    shelf.complete(watched(&folder)).await;
    shelf.add("qzxfolder/0.md", &prose("qzx")).await;
    shelf.failure(path(folder.join("qzxbroken.pdf"))).await;
    shelf.close().await;
    // What a kill can leave behind.
    for place in ["uploads", "spool", "scratch"] {
        fs::write(shelf.state.join("library").join(place).join("orphan"), "qzx").unwrap();
    }
    shelf.reopen(offline()).await;
    assert!(!traces(&shelf.state, &["qzxtitle"]).is_empty());

    assert_eq!(shelf.forget(folder.to_str().unwrap()).await.unwrap().documents, 6);
    assert_no_trace(&shelf, &["qzx"]);
    assert_eq!(shelf.jobs().await.unwrap().jobs.len(), 4);
    let kept = fs::read_to_string(shelf.files.join("kept/3.md")).unwrap();
    assert_eq!(shelf.sources(kept.split(' ').next().unwrap()).await, ["3.md"]);
}

#[tokio::test]
async fn a_file_that_left_its_folder_earlier_can_still_be_wiped() {
    let shelf = Shelf::on_sqlite();
    shelf.write("a.md", "walrus");
    let file = shelf.write("b.md", "qzxword");
    shelf.complete(path(&shelf.files)).await;
    fs::remove_file(&file).unwrap();
    shelf.complete(path(&shelf.files)).await;
    assert!(!traces(&shelf.state, &["qzx"]).is_empty());
    assert_mentions(shelf.forget(file.to_str().unwrap()).await.unwrap_err(), "holds nothing");
    assert_no_trace(&shelf, &["qzx"]);
}

#[tokio::test]
async fn a_library_of_the_first_release_forgets_as_thoroughly() {
    let shelf = Shelf::on_sqlite();
    fs::create_dir(&shelf.state).unwrap();
    fs::copy(fixture("releases/0.1.0/folder/library.db"), shelf.state.join("library.db")).unwrap();
    let words = ["brest", "uneven", "tides.md", "harbour"];
    assert_eq!(traces(&shelf.state, &words).len(), words.len());
    let url = shelf.names().await.remove(0);
    assert_eq!(shelf.forget(&url).await.unwrap().documents, 1);
    assert_no_trace(&shelf, &words);
}

#[tokio::test]
async fn a_forgetting_that_was_cut_short_is_finished_by_the_next_run() {
    let mut shelf = Shelf::on_sqlite();
    shelf.complete(shelf.upload("a.md", "qzxword", Some("a"))).await;
    shelf.close().await;
    let store = shelf.store().await;
    store.mark_forgotten("upload:a").await.unwrap();
    store.delete_documents(&[1]).await.unwrap();
    store.close().await;
    assert!(!traces(&shelf.state, &["qzx"]).is_empty());
    shelf.reopen(offline()).await;
    until(async || traces(&shelf.state, &["qzx"]).is_empty()).await;
}
