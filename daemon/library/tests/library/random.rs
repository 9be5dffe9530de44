//! What holds for any text.

use proptest::{collection::vec, prelude::*, sample::select};
use rabbithole_library::text::{Forms, Language, chunk, index_terms, terms};

#[rustfmt::skip]
const MARKUP: &[&str] = &[
    " ", "\n", "\n\n", "\r\n", ". ", "\n# ", "\n### ", "\n- ", "\n> ", "\n```\n", "\n    ", " | ", "\n===\n", " *", "* ", " `", " é界🐇 ",
];

/// Numbered words between pieces of markup, with now and then a very long run.
fn document() -> impl Strategy<Value = (String, usize)> {
    let run = prop_oneof![20 => 1..8usize, 1 => 200..900usize];
    vec((select(MARKUP), run), 1..30).prop_map(|parts| {
        let (mut markdown, mut words) = (String::from("Start"), 0);
        for (markup, run) in parts {
            markdown += markup;
            markdown.extend((words..words + run).map(|number| format!("w{number} ")));
            words += run;
        }
        (markdown, words)
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(ProptestConfig::default().cases / 2))]

    #[test]
    fn chunks_hold_every_word_once_and_in_order((markdown, words) in document()) {
        let chunks = chunk(&markdown, &[], None, "a.md");
        let found = chunks.iter().flat_map(|chunk| chunk.content.split(|c: char| !c.is_alphanumeric()));
        let numbers: Vec<usize> = found.filter_map(|word| word.strip_prefix('w')?.parse().ok()).collect();
        prop_assert_eq!(numbers, (0..words).collect::<Vec<_>>());
        prop_assert!(chunks.iter().all(|chunk| chunk.content.len() <= 2 * 1200));
        prop_assert!(chunks.is_sorted_by_key(|chunk| chunk.line));
    }

    #[test]
    fn a_text_is_indexed_under_every_term_of_itself_as_a_query(
        text in "\\PC{0,40}",
        language in select(Vec::from_iter(Language::with_stemmers().chain([Language::ENGLISH]))),
    ) {
        let (indexed, forms) = (index_terms(language, &text), Forms::new(&text, [language].into_iter()));
        for term in terms(&text) {
            prop_assert!(indexed.split(' ').any(|held| forms.of(&term).any(|form| form == held)), "{term:?} is not in {indexed:?}");
        }
    }
}
