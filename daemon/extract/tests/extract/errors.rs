use std::fs::File;
use std::io::{self, Cursor, Write};
use std::process::Command;

use rabbithole_extract::ErrorKind::{self, *};
use rabbithole_extract::{ReadJob, reading_advice};
use rustix::io::Errno;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::pdf::blank_pdf;
use crate::{Folder, fixture_bytes, try_read};

#[track_caller]
fn assert_refused(job: ReadJob, kind: ErrorKind, words: &str) {
    let name = job.name.clone();
    let Err(error) = try_read(job) else { panic!("{name} was read") };
    assert_eq!(error.kind, kind, "{error}");
    assert!(error.cause.contains(&name) && error.cause.contains(words) && !error.hint.is_empty(), "{error}");
}

fn zip_of(part: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(part, SimpleFileOptions::default()).unwrap();
    zip.write_all(b"<a/>").unwrap();
    zip.finish().unwrap().into_inner()
}

/// A zip whose directory says that its one part unpacks to `size` bytes.
fn zip_declaring(size: u32) -> Vec<u8> {
    let mut zip = zip_of("word/document.xml");
    let entry = memchr::memmem::rfind(&zip, b"PK\x01\x02").unwrap();
    zip[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
    zip
}

#[test]
fn bad_contents_are_named() {
    let half = |name| {
        let bytes = fixture_bytes(name);
        bytes[..bytes.len() / 2].to_vec()
    };
    let mut one_bad_sheet = fixture_bytes("harbours.xlsx");
    let sheet = memchr::memmem::find(&one_bad_sheet, b"xl/worksheets/sheet2.xml").unwrap();
    one_bad_sheet[sheet + 100] ^= 0xff;

    for (name, bytes, kind, words) in [
        ("a.md", vec![], Empty, "empty"),
        ("a.txt", "\u{feff} \r\n\t\u{a0}".into(), Empty, "empty"),
        ("a.csv", ",,\n,,\n".into(), Empty, "empty"),
        ("a.html", "<div id=app></div><script>go()</script>".into(), Empty, "scripts"),
        ("a.md", (0..=255).collect(), Unsupported, "binary"),
        ("zeros.txt", vec![0; 4096], Unsupported, "binary"),
        ("a.zip", zip_of("a.xml"), Unsupported, "zip archive"),
        ("a.heic", b"\0\0\0\x18ftypheic\0\0\0\0".into(), Unsupported, "HEIC"),
        ("a.pdf", "404 Not Found".into(), Damaged, "plain text"),
        ("a.pdf", half("paper.pdf"), Damaged, "stops before its end"),
        ("a.pdf", "%PDF-1.4\nnonsense\nstartxref\n0\n%%EOF".into(), Damaged, "structure"),
        ("a.docx", half("tides.docx"), Damaged, "cut short"),
        ("a.doc", half("tides.doc"), Damaged, "damaged"),
        ("a.rtf", r"{\rtf1 {\b half} a sent".into(), Damaged, "stops before its end"),
        ("a.xlsx", one_bad_sheet, Damaged, "sheet2.xml"),
        ("liar.docx", zip_declaring(1), Damaged, "corrupt"),
        ("locked.pdf", fixture_bytes("locked.pdf"), PasswordProtected, "password"),
        ("locked.docx", fixture_bytes("locked.docx"), PasswordProtected, "password"),
        ("bomb.docx", zip_declaring(500 << 20), TooLarge, "128 MiB"),
        ("bomb.epub", zip_declaring(3 << 30), TooLarge, "1 GiB"),
        ("long.md", vec![b'a'; (10 << 20) + 1], TooLarge, "10 MiB"),
        ("long.pdf", blank_pdf(2_001), TooLarge, "2001 pages"),
    ] {
        assert_refused(Folder::new().job(name, bytes), kind, words);
    }
}

#[test]
fn bad_paths_are_named() {
    let folder = Folder::new();
    folder.write("notes/a.md", "a");
    assert!(Command::new("mkfifo").arg(folder.path("pipe.md")).status().unwrap().success());
    File::create(folder.path("huge.pdf")).unwrap().set_len((200 << 20) + 1).unwrap();
    for (name, kind, words) in [
        ("gone.md", NotFound, "no file"),
        ("notes", NotAFile, "directory"),
        ("pipe.md", NotAFile, "pipe"),
        ("huge.pdf", TooLarge, "200 MiB"),
    ] {
        assert_refused(ReadJob::new(folder.path(name), folder.path("out")), kind, words);
    }
}

#[test]
fn files_at_the_limits_are_read() {
    let folder = Folder::new();
    assert_eq!(folder.read("long.md", vec![b'a'; 10 << 20]).markdown.len(), 10 << 20);
    let inspection = ReadJob { inspect_only: true, ..folder.job("long.pdf", blank_pdf(2_000)) };
    assert_eq!(try_read(inspection).unwrap().pages.len(), 2_000);
}

#[test]
fn a_refusal_by_macos_names_its_privacy_settings() {
    #[derive(Debug, thiserror::Error)]
    #[error("in a folder")]
    struct Wrapped(#[source] io::Error);

    assert!(reading_advice(&io::Error::other(Wrapped(Errno::PERM.into()))).contains("Privacy & Security"));
    let advice = |error: Errno| reading_advice(&error.into());
    assert!(advice(Errno::PERM).contains("Privacy & Security"));
    assert_eq!(advice(Errno::ACCESS), "Check its path and permissions.");
}
