//! Chunks and keyword search.

use rabbithole_library::{Settings, text::chunk};
use rabbithole_wire::library::RecallMode;

use crate::support::*;

#[tokio::test]
async fn queries_find_what_they_mean() {
    let shelf = Shelf::new();
    for (name, text) in [
        ("code.md", "Set it so:\n\n```rust\nlet max_retry_count = 3;\n```\n"),
        ("prose.md", "Count on a retry, to the max. Running is optional."),
        ("client.ts", "export const parseHeader = (line: string) => line.trim();"),
        ("dunder.txt", "Python calls __init_subclass__ for you."),
        ("chinese.md", "布隆过滤器是一种概率数据结构。"),
        ("other.md", "滤纸用过之后要更换。"),
        ("korean.md", "도서관에서 책을 읽는다."),
        ("french.md", "Un café crème, dans la Straße."),
        ("hamlet.md", "To be, or not to be."),
        ("links.md", "See [the manual](https://example.com/zanzibar)."),
        ("quarterly-budget.md", "Nothing but figures."),
        ("bmw.txt", "BMW makes motorcycles."),
    ] {
        shelf.add(name, text).await;
    }
    for (query, expected) in [
        ("max_retry_count", Some("code.md")),
        ("maxRetryCount", Some("code.md")),
        ("runs", Some("prose.md")),
        ("parse header", Some("client.ts")),
        ("init_subclass", Some("dunder.txt")),
        ("过滤器", Some("chinese.md")),
        ("纸", Some("other.md")),
        ("도서관", Some("korean.md")),
        ("CAFE strasse", Some("french.md")),
        ("to be or not to be", Some("hamlet.md")),
        ("what is the budget", Some("quarterly-budget.md")),
        ("motorcycle", Some("bmw.txt")),
        ("manual", Some("links.md")),
        ("zanzibar", None),
        ("what is a giraffe", None),
    ] {
        assert_eq!(shelf.sources(query).await.first().map(String::as_str), expected, "{query}");
    }
    assert_mentions(&shelf.hits("max_retry_count").await[0].content, "let max_retry_count = 3;");
    assert_eq!(shelf.hits("init_subclass").await[0].content, "Python calls __init_subclass__ for you.");
    assert_eq!(shelf.hits("manual").await[0].content, "See the manual.");
}

#[tokio::test]
async fn no_query_is_read_as_syntax() {
    let shelf = Shelf::new();
    shelf.add("a.txt", "The walrus dives.").await;
    let long = format!("walrus {}", "é ".repeat(50_000));
    for query in [
        "\"walrus",
        "walrus AND",
        "NOT walrus",
        "NEAR(walrus, 2)",
        "terms:walrus*",
        "^walrus+ -",
        "'walrus'; --",
        "walrus\0",
        &long,
    ] {
        assert_eq!(shelf.sources(query).await, ["a.txt"], "{query:.40}");
    }
    for query in ["\"", "*", "___", "🦭", "\u{301}"] {
        assert!(shelf.hits(query).await.is_empty(), "{query}");
    }
    assert_mentions(shelf.recall(" ", None, RecallMode::Hybrid).await.unwrap_err(), "empty");
}

#[tokio::test]
async fn a_hit_names_its_heading_and_the_line_to_open() {
    let shelf = Shelf::new();
    let filler = ["The sea comes in and the sea goes out again."; 20].join(" ");
    let markdown = format!(
        "# Tides\n\n## Spring\n\n{filler}\n\n{filler}\n\nSyzygy aligns the moon. {filler}\n\n\
         ## Neap\n\n```sh\n# not a heading\nquadrature\n```\n\n# Waves\n\nFetch 🌊 matters.\n"
    );
    shelf.add("tides.md", &markdown).await;
    for (query, heading) in [("syzygy", "Tides › Spring"), ("quadrature", "Tides › Neap"), ("fetch", "Waves")]
    {
        let hit = shelf.hits(query).await.remove(0);
        assert_eq!(hit.heading.as_deref(), Some(heading));
        let document = shelf.document(&hit.document_id).await.unwrap();
        assert_eq!(document.markdown.lines().nth(hit.line.unwrap() as usize - 1), hit.content.lines().next());
    }
    assert_eq!(shelf.hits("spring").await.len(), 3, "each chunk of a section is found by its heading");
}

#[test]
fn chunks_stay_small_and_lose_nothing_however_the_text_is_broken() {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    for unit in
        ["word ", "A sentence. ", "a line\n", "A paragraph.\n\n", "| a | b |\n", "x", "海🌊", "# Head\n\n"]
    {
        let markdown = unit.repeat(50_000 / unit.len());
        let contents: Vec<_> =
            chunk(&markdown, &[], None, "").into_iter().map(|chunk| chunk.content).collect();
        assert!(contents.iter().all(|content| content.len() <= 1400), "{unit:?}");
        assert!(letters(&contents.concat()) == letters(&markdown), "{unit:?}");
    }
}

#[tokio::test]
async fn a_word_in_every_chunk_still_leads_to_the_best_one() {
    let shelf = Shelf::new();
    let ordinary: String = (0..9000).map(|number| format!("# {number}\n\nsystem error\n\n")).collect();
    shelf.add("best.md", "error error error error").await;
    shelf
        .add(
            "ordinary.md",
            &format!("{ordinary}# Last\n\nA rare quokka in the system.\n\n{}", &ordinary[..2000]),
        )
        .await;
    assert_eq!(shelf.sources("error").await[0], "best.md");
    assert_mentions(&shelf.hits("system quokka").await[0].content, "quokka");
    for (k, count) in [(None, 8), (Some(0), 1), (Some(500), 50)] {
        let hits = shelf.recall("system", k, RecallMode::Keyword).await.unwrap().hits;
        assert_eq!(hits.len(), count);
        assert!(
            hits.is_sorted_by(|a, b| a.score >= b.score)
                && hits.iter().all(|hit| (0.0..=1.0).contains(&hit.score))
        );
    }
}

#[tokio::test]
async fn with_no_model_recall_uses_keywords_and_says_so() {
    let shelf = Shelf::new();
    assert_mentions(&shelf.add("a.txt", "walrus").await.notices[0], "keyword only");
    for mode in [RecallMode::Hybrid, RecallMode::Vector] {
        let recall = shelf.recall("walrus", None, mode).await.unwrap();
        assert_eq!(recall.count, 1);
        assert_mentions(recall.notice.unwrap(), "no embedding model");
    }
}

#[tokio::test]
async fn related_passages_need_more_than_a_word_in_common() {
    let shelf = Shelf::new();
    assert!(shelf.related("bloom filter").await.is_empty());
    for number in 0..4 {
        shelf.add(&format!("{number}.md"), "A Bloom filter can give false positives.").await;
    }
    shelf.add("coffee.md", "A paper filter makes clearer coffee.").await;
    let related = shelf.related("Why does a Bloom filter have false positives?").await;
    assert!(related.len() == 3 && related.iter().all(|hit| hit.content.contains("Bloom")));
    for text in ["How does a Kalman filter estimate velocity?", "can a", ""] {
        assert!(shelf.related(text).await.is_empty(), "{text}");
    }
    shelf.apply(Settings { related: false, ..offline() });
    assert!(shelf.related("Bloom filter false positives").await.is_empty());
}

#[tokio::test]
async fn a_hit_says_when_its_file_has_changed_or_gone() {
    let shelf = Shelf::new();
    let file = shelf.write("a.md", "The walrus dives.");
    shelf.complete(path(&file)).await;
    let notice = async || shelf.recall("walrus", None, RecallMode::Keyword).await.unwrap().notice;
    assert_eq!(notice().await, None);
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(5);
    std::fs::File::open(&file).unwrap().set_modified(later).unwrap();
    assert_mentions(notice().await.unwrap(), "“a.md” has changed");
    std::fs::remove_file(&file).unwrap();
    assert_mentions(notice().await.unwrap(), "no longer where");
}

#[test]
fn a_tables_later_chunks_have_its_header_and_base64_has_none() {
    let rows: String = (0..200).map(|row| format!("| Port {row} | {row}.5 |\n")).collect();
    let encoded = "TWFueSBoYW5kcyBtYWtlIGxpZ2h0IHdvcmsu".repeat(200);
    let markdown = format!("| Name | Depth |\n|---|---|\n{rows}\n# Key\n\nIt is {encoded} in full.");
    let mut chunks = chunk(&markdown, &[], None, "a");
    let prose = chunks.split_off(chunks.iter().position(|chunk| chunk.heading.is_some()).unwrap());
    assert!(chunks.len() > 2);
    assert!(chunks.iter().all(|chunk| chunk.content.starts_with("| Name | Depth |\n|---|---|\n| Port")));
    assert!(prose.iter().all(|chunk| chunk.content.len() < 20), "{prose:?}");
}
