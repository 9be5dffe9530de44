//! Settings from the environment.

use rabbithole_library::{Endpoint, Secret, Settings};

#[test]
fn the_environment_never_sends_documents_or_keys_somewhere_unasked() {
    let endpoint = |url: Option<&str>, model: Option<&str>, key: Option<&str>| Endpoint {
        url: url.map(Into::into),
        model: model.map(Into::into),
        key: key.map(Secret::new),
    };
    for (variables, expected) in [
        ("OPENAI_BASE_URL=http://a OPENAI_API_KEY=k", endpoint(None, None, None)),
        (
            "OPENAI_BASE_URL=http://a OPENAI_API_KEY=k EMBED_MODEL=m",
            endpoint(Some("http://a"), Some("m"), Some("k")),
        ),
        ("EMBED_BASE_URL=http://b OPENAI_API_KEY=k", endpoint(Some("http://b"), None, None)),
        (
            "EMBED_BASE_URL=http://b EMBED_API_KEY=own EMBED_MODEL=",
            endpoint(Some("http://b"), None, Some("own")),
        ),
    ] {
        let lookup = |name: &str| {
            variables.split(' ').find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.into()))
        };
        let settings = Settings::default().with_environment(lookup);
        assert_eq!(
            (settings.embeddings, settings.transcription),
            (expected, Endpoint::default()),
            "{variables}"
        );
    }
}

#[test]
fn the_file_wins_over_the_environment_and_keys_never_print() {
    let file = serde_json::json!({"ocr_language": "deu", "embeddings": {"key": "sk-secret"}});
    let settings = serde_json::from_value::<Settings>(file).unwrap().with_environment(|_| Some("5".into()));
    assert_eq!((settings.ocr_language.as_deref(), settings.workers), (Some("deu"), Some(5)));
    assert_eq!(settings.embeddings.key, Some(Secret::new("sk-secret")));
    assert!(!format!("{settings:?}").contains("sk-secret"));
}
