use encoding_rs::{EUC_KR, GBK, ISO_2022_JP, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use rabbithole_extract::{Format, ReadJob};

use crate::{Folder, read, shown, try_read};

#[test]
fn every_encoding_and_line_ending_reads_the_same() {
    let text = "# Café\n\nIt’s £5  \n\tfor   two.\n";
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let marked = format!("\u{feff}{text}");
    for (case, bytes) in [
        ("UTF-8", text.into()),
        ("UTF-8 with a mark", marked.clone().into_bytes()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16LE without a mark", utf16(text, u16::to_le_bytes)),
        ("UTF-16BE without a mark", utf16(text, u16::to_be_bytes)),
        ("Windows-1252", WINDOWS_1252.encode(text).0.into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("Ctrl-Z", format!("{text}\x1a").into()),
    ] {
        let document = read("my notes 🐇.md", bytes);
        assert_eq!((document.markdown.as_str(), document.title.as_deref()), (text, Some("Café")), "{case}");
    }
}

#[test]
fn legacy_encodings_are_recognised() {
    let late_accent = "plain words\n".repeat(20_000) + "è\n";
    for (encoding, text) in [
        (WINDOWS_1252, late_accent.as_str()),
        (WINDOWS_1252, "BMW begins as a bitmap does, but it’s a car.\n"),
        (WINDOWS_1250, "Księżyc przyciąga wodę, a przypływ się spóźnia.\n"),
        (WINDOWS_1251, "Луна притягивает воду, и прилив опаздывает.\n"),
        (SHIFT_JIS, "月が海の水を引っぱるので、潮が満ちます。\n"),
        (ISO_2022_JP, "月が海の水を引っぱるので、潮が満ちます。\n"),
        (GBK, "月亮吸引海水，所以每天有两次涨潮。\n"),
        (EUC_KR, "달이 바닷물을 끌어당겨서 하루에 두 번 밀물이 듭니다.\n"),
    ] {
        assert!(read("a.md", encoding.encode(text).0).markdown == text, "{}", encoding.name());
    }
}

#[test]
fn a_charset_is_believed_unless_the_bytes_are_utf8() {
    for (charset, bytes, expected) in [
        ("iso-8859-7", &b"\xe1 b"[..], "α b"),
        ("iso-8859-1", "é".as_bytes(), "é"),
        ("utf-8", b"\xe9t\xe9", "été"),
    ] {
        let folder = Folder::new();
        let job = ReadJob { charset: Some(charset.into()), ..folder.job("a.md", bytes) };
        assert_eq!(try_read(job).unwrap().markdown, expected);
    }
}

#[test]
fn the_format_goes_by_content() {
    for (name, content, format) in [
        ("README", "# Tides\n\nThey rise.\n", Format::Markdown),
        ("notes.v2", "See [this](https://example.org).\n", Format::Markdown),
        ("notes.txt", "# Tides\n\nThey **rise**.\n", Format::Markdown),
        ("notes.txt", "# of gauges: 3\n\nall working\n", Format::Text),
        ("pdf.md", "A PDF starts with %PDF-1.7 and so on.\n", Format::Markdown),
        ("logo.md", "<div align=center>Hi</div>\n\n# Tides\n", Format::Markdown),
        ("LICENSE", "Use it, please.\nShare it, too.\nThanks, all.\n", Format::Text),
        ("page.txt", "<!DOCTYPE html><p>Hello", Format::Html),
        ("export.xls", "<table><tr><td>a</td><td>b</td></tr></table>", Format::Html),
        ("export.xls", "a\tb\n1\t2\n3\t4\n", Format::Csv),
        ("data", "a,b\n1,2\n3,4\n", Format::Csv),
        ("outline.txt", "\tone\n\ttwo\n\tthree\n", Format::Text),
        ("page.php", "<html><?php echo 1; ?></html>", Format::Code),
        ("api.dockerfile", "FROM scratch\n", Format::Code),
        ("README", "<svg></svg>\n\n# Tides\n\nThey **rise**.<br/>\n", Format::Markdown),
        ("logos.md", "<svg></svg>\n\n# Tides\n\n<svg></svg>\n", Format::Markdown),
        ("drawing", "<?xml version='1.0'?>\n<svg viewBox='0 0 1 1'></svg>\n", Format::Image),
    ] {
        assert_eq!(read(name, content).format, format, "{name}: {content}");
    }
}

#[test]
fn markdown_names_itself() {
    for (content, title) in [
        ("# The `fs` *module* ![badge](https://example.org/b.svg)\n", Some("The fs module")),
        ("---\ntitle: \"Tides: a guide\"\n---\n# Other\n", Some("Tides: a guide")),
        ("Tides\n=====\n", Some("Tides")),
        ("```\n# a comment\n```\n\n## Part\n", None),
    ] {
        assert_eq!(read("a.md", content).title.as_deref(), title);
    }
}

#[test]
fn plain_text_shows_as_written() {
    for text in [
        "one\ntwo\n\n    indented\n  less\nname     value",
        "# no heading\n> no quote\n- no list\n+ nor this\n1. nor this\n2) nor this",
        "title\n===\n\nrule\n---\n\n***\n___\n~~~",
        "*a* _b_ `c` ~~d~~ $x$ <b>e</b> &amp; &#35; <https://example.org>",
        "[a](b) ![c](d)\n\n[e]: f\n\n[e]",
        "a | b\n:-- | --\n\n|a|\n|-|",
        "C:\\temp\\ and \\(x\\) and \\[y\\] end\\\nnext",
    ] {
        let markdown = read("a.txt", text).markdown;
        assert_eq!(shown(&markdown), text, "{markdown}");
    }
}

#[test]
fn plain_text_is_escaped_no_more_than_it_needs() {
    let text = "[1] snake_case, R&D and a < b.\n";
    assert_eq!(read("a.txt", text).markdown, text);
    assert_eq!(read("a.log", "\x1b[31mfailed\x1b[0m\n").markdown, "failed\n");
}

#[test]
fn code_is_fenced_with_its_language() {
    for (name, code, expected) in [
        ("a.py", "# title\n\n\tx = 1\n", "```python\n# title\n\n\tx = 1\n```\n"),
        ("A.RS", "/// ```\nfn a() {}", "````rust\n/// ```\nfn a() {}\n````\n"),
        ("Makefile", "all:\n", "```makefile\nall:\n```\n"),
        ("deploy", "#!/usr/bin/env python3\n", "```python\n#!/usr/bin/env python3\n```\n"),
        ("reply", "{\n \"a\": 1}", "```json\n{\n \"a\": 1}\n```\n"),
    ] {
        assert_eq!(read(name, code).markdown, expected);
    }
}
