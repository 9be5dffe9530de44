//! Folders on disks that come and go, or fill up.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use rabbithole_library::{
    Settings,
    store::{Filter, Identity},
};

use crate::{held::SLOW, support::*};

/// Runs the test again where it may mount, and is true there. It is skipped where the system allows no such place.
fn may_mount() -> bool {
    const INSIDE: &str = "RABBITHOLE_TEST_MAY_MOUNT";
    if env::var_os(INSIDE).is_some() {
        return true;
    }
    let works = |flags: &&str| {
        let mount = Command::new("unshare").args([*flags, "mount", "-t", "tmpfs", "disk", "/mnt"]).output();
        mount.is_ok_and(|output| output.status.success())
    };
    let Some(flags) = ["-m", "-Urm"].into_iter().find(works) else {
        eprintln!("skipped: `unshare` cannot mount here");
        return false;
    };
    let mut again = Command::new("unshare");
    again
        .arg(flags)
        .arg(env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()]);
    assert_mentions(
        String::from_utf8_lossy(&again.env(INSIDE, "1").output().unwrap().stdout),
        "ok. 1 passed",
    );
    false
}

fn run(program: &str, options: &str, paths: &[&Path]) {
    paths.iter().for_each(|path| fs::create_dir_all(path).unwrap());
    assert!(Command::new(program).args(options.split(' ')).args(paths).status().unwrap().success());
}

/// A file system that keeps its files while it is unplugged.
struct Drive(PathBuf);

impl Drive {
    fn new(shelf: &Shelf, name: &str, files: &[&str]) -> Self {
        run("mount", "-t tmpfs disk", &[&shelf.files.join(name)]);
        files.iter().for_each(|file| drop(shelf.write(&format!("{name}/{file}"), "walrus")));
        Self(shelf.files.join(name))
    }

    fn plug_in(&self, at: &Path) {
        run("mount", "--bind", &[&self.0, at]);
    }
}

impl Drop for Drive {
    fn drop(&mut self) {
        unplug(&self.0);
    }
}

fn unplug(at: &Path) {
    run("umount", "--lazy", &[at]);
}

#[tokio::test]
async fn nothing_is_dropped_while_a_disk_is_away() {
    if !may_mount() {
        return;
    }
    // The disk is at the watched folder, inside it, and above it.
    for (folder, point) in [("top", "top"), ("top", "top/my disk"), ("top/notes", "top")] {
        let mut shelf = Shelf::new();
        let (folder, point) = (shelf.files.join(folder), shelf.files.join(point));
        let drive = Drive::new(&shelf, "drive", &["notes/a.md", "notes/b.md"]);
        drive.plug_in(&point);
        shelf.complete(watched(&folder)).await;

        unplug(&point);
        // Programs go on writing to a mount point that has lost its disk.
        fs::create_dir_all(point.join("notes")).unwrap();
        fs::write(point.join("notes/stray.md"), "otter").unwrap();
        until(async || !shelf.hits("otter").await.is_empty()).await;
        shelf.reopen(offline()).await;
        assert_mentions(&shelf.complete(path(&folder)).await.notices[0], "seems to be away");
        assert_eq!(shelf.names().await, ["a.md", "b.md", "stray.md"]);

        fs::rename(drive.0.join("notes/b.md"), drive.0.join("notes/c.md")).unwrap();
        drive.plug_in(&point);
        until(async || shelf.sources("walrus").await.contains(&"c.md".into())).await;
        until(async || !shelf.names().await.contains(&"b.md".into())).await;

        // Deleting every file on a disk that is there is another matter.
        ["a.md", "c.md"].iter().for_each(|name| fs::remove_file(point.join("notes").join(name)).unwrap());
        until(async || shelf.hits("walrus").await.is_empty()).await;
        unplug(&point);
    }
}

#[tokio::test]
async fn another_disk_in_its_place_is_not_the_same_disk_under_a_new_id() {
    if !may_mount() {
        return;
    }
    let shelf = Shelf::new();
    let point = shelf.files.join("top");
    for (name, files, expected) in [
        ("first", &["a.md", "b.md"][..], &["a.md", "b.md"][..]),
        ("another", &["c.md"], &["a.md", "b.md", "c.md"]),
        ("first-again", &["a.md"], &["a.md", "c.md"]),
    ] {
        let drive = Drive::new(&shelf, name, files);
        drive.plug_in(&point);
        for _ in 0..2 {
            shelf.complete(path(&point)).await;
            assert_eq!(shelf.names().await, expected);
        }
        unplug(&point);
    }
}

#[tokio::test]
async fn a_disk_that_goes_while_its_files_are_read_keeps_what_they_said() {
    if !may_mount() {
        return;
    }
    let shelf = Shelf::with(Settings { workers: Some(1), ..offline() });
    let (drive, point) = (Drive::new(&shelf, "drive", &["a.md", "b.md"]), shelf.files.join("top"));
    drive.plug_in(&point);
    shelf.complete(path(&point)).await;
    shelf.write("top/a.md", SLOW);
    shelf.write("top/b.md", "An otter.");
    shelf.ingest(request("job", path(&point))).await.unwrap();
    shelf.parser.holds(1).await;
    unplug(&point);
    shelf.parser.release();
    assert_mentions(&shelf.ended("job").await.notices[0], "Skipped");
    assert_eq!(shelf.sources("walrus").await, ["b.md"]);
}

#[tokio::test]
async fn an_empty_folder_in_the_place_of_another_drops_nothing() {
    let mut shelf = Shelf::new();
    let (folder, aside) = (shelf.files.join("top"), shelf.files.join("aside"));
    shelf.write("top/a.md", "walrus");
    shelf.complete(path(&folder)).await;
    fs::rename(&folder, aside).unwrap();
    fs::create_dir(&folder).unwrap();
    assert_mentions(shelf.failure(path(&folder)).await, "seems to be away");

    // The same for a document of the first release, whose disk is not known.
    shelf.close().await;
    let store = shelf.store().await;
    let stored = store.find_documents(Filter::Source("a.md")).await.unwrap().remove(0);
    let document = empty_document(Identity { disk: None, ..stored.identity });
    assert!(store.put_document(&document, None).await.unwrap());
    store.close().await;
    shelf.reopen(offline()).await;
    assert_mentions(shelf.failure(path(&folder)).await, "seems to be away");

    shelf.write("top/b.md", "otter");
    shelf.complete(path(&folder)).await;
    assert_eq!(shelf.names().await, ["b.md"]);
}

#[tokio::test]
async fn a_library_on_a_full_disk_can_be_read_and_works_again_once_there_is_room() {
    if !may_mount() {
        return;
    }
    let mut shelf = Shelf::on_sqlite();
    run("mount", "-t tmpfs -o size=4m disk", &[&shelf.state]);
    shelf.add("a.md", "walrus").await;
    shelf.ingest(request("job", path(shelf.write("b.md", SLOW)))).await.unwrap();
    shelf.parser.holds(1).await;
    shelf.close().await;
    fs::write(shelf.state.join("filler"), vec![1; 4 << 20]).unwrap_err();
    shelf.parser.release();
    shelf.reopen(offline()).await;
    assert_eq!(shelf.sources("walrus").await, ["a.md"]);

    fs::remove_file(shelf.state.join("filler")).unwrap();
    shelf.ended("job").await;
    assert_eq!(shelf.names().await, ["a.md", "b.md"]);
    shelf.close().await;
    unplug(&shelf.state);
}
