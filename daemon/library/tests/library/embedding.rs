//! Embedding at an endpoint, and what happens when it or the download fails.

use std::{future::ready, time::Duration};

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, TryStreamExt};
use rabbithole_library::Settings;
use rabbithole_outside::{
    http_client,
    openai::{Names, Patience, Service},
};
use rabbithole_wire::library::{JobStatus, Progress, RecallMode, Stage};
use serde_json::json;

use crate::{
    servers::{Call, KEY, Server},
    support::*,
};

fn inputs(call: &Call) -> Vec<String> {
    serde_json::from_value(call.json()["input"].clone()).unwrap()
}

/// A model that knows of two subjects, and answers in reverse order.
pub fn embed(call: &Call, dimensions: usize) -> Response {
    let item = |(index, text): (usize, &String)| {
        let subject = [["cat", "kitten"], ["ship", "vessel"]]
            .iter()
            .position(|words| words.iter().any(|word| text.contains(word)));
        let embedding: Vec<_> =
            (0..dimensions).map(|axis| if axis % 3 == subject.unwrap_or(2) { 2.0 } else { -0.1 }).collect();
        json!({"index": index, "embedding": embedding})
    };
    Json(json!({"data": inputs(call).iter().enumerate().map(item).rev().collect::<Vec<_>>()})).into_response()
}

pub fn using(server: &Server, model: &str) -> Settings {
    Settings { embeddings: server.endpoint(model), ..offline() }
}

pub async fn finds_by_meaning(shelf: &Shelf, query: &str, expected: &str) -> bool {
    let recall = shelf.recall(query, None, RecallMode::Vector).await.unwrap();
    recall.notice.is_none() && recall.hits.first().is_some_and(|hit| hit.content.contains(expected))
}

const TWO_SUBJECTS: &str = "# One\n\nThe cat sleeps.\n\n# Two\n\nThe ship sails.\n";

#[tokio::test]
async fn text_is_found_by_keyword_at_once_and_the_job_ends_when_it_is_embedded() {
    let server = Server::start(|call| embed(call, 1024)).await;
    let shelf = Shelf::with(using(&server, "Qwen3-Embedding-0.6B"));
    server.hold(true);
    shelf.ingest(request("job", path(shelf.write("a.md", TWO_SUBJECTS)))).await.unwrap();
    let mut embedding =
        Box::pin(shelf.wait("job").try_filter(|job| ready(job.stage == Some(Stage::Embedding))));
    let job = in_time(embedding.next()).await.unwrap().unwrap();
    assert_eq!((job.status, job.progress), (JobStatus::Processing, Some(Progress { done: 0, total: 2 })));
    assert_eq!(shelf.recall("ship", None, RecallMode::Keyword).await.unwrap().count, 1);

    server.hold(false);
    assert!(shelf.ended("job").await.notices.is_empty());
    assert!(finds_by_meaning(&shelf, "vessel", "ship").await);
    assert_mentions(&shelf.hits("kitten").await[0].content, "cat");

    let calls = server.calls();
    assert_eq!(
        (calls[0].path.as_str(), calls[0].authorization.clone()),
        ("/v1/embeddings", Some(format!("Bearer {KEY}")))
    );
    assert!(inputs(&calls[0]).iter().all(|text| !text.contains("Instruct")));
    let query = inputs(calls.last().unwrap()).remove(0);
    assert!(query.starts_with("Instruct: ") && query.ends_with("\nQuery:kitten"), "{query}");

    shelf.add("a.md", "Only a vessel now.").await;
    assert!(finds_by_meaning(&shelf, "ship", "vessel").await);
    assert_eq!(shelf.hits("kitten").await.len(), 1);
}

#[tokio::test]
async fn a_new_model_embeds_everything_again_but_a_mistyped_one_costs_nothing() {
    let server = Server::start(|call| match call.json()["model"].as_str().unwrap() {
        "small" => embed(call, 10),
        // More than HNSW takes in a whole vector.
        "large" => embed(call, 4096),
        _ => (StatusCode::NOT_FOUND, Json(json!({"error": {"message": "no such model"}}))).into_response(),
    })
    .await;
    let shelf = Shelf::with(using(&server, "small"));
    shelf.add("a.md", TWO_SUBJECTS).await;
    let times_embedded =
        || server.calls().iter().flat_map(inputs).filter(|text| text.contains("sails")).count();

    shelf.apply(using(&server, "smal"));
    assert_mentions(&shelf.add("b.md", "Something else.").await.notices[0], "no such model");
    shelf.apply(using(&server, "small"));
    until(async || finds_by_meaning(&shelf, "vessel", "ship").await).await;
    assert_eq!(times_embedded(), 1);

    shelf.apply(using(&server, "large"));
    until(async || finds_by_meaning(&shelf, "vessel", "ship").await).await;
    assert_eq!(times_embedded(), 2);
}

#[tokio::test]
async fn a_model_swapped_behind_the_same_name_is_noticed_by_its_size() {
    let server = Server::start(|call| embed(call, if call.number == 0 { 12 } else { 24 })).await;
    let shelf = Shelf::with(using(&server, "any"));
    shelf.add("a.md", TWO_SUBJECTS).await;
    assert_mentions(
        shelf.recall("vessel", None, RecallMode::Hybrid).await.unwrap().notice.unwrap(),
        "keyword only",
    );
    until(async || finds_by_meaning(&shelf, "vessel", "ship").await).await;
}

#[tokio::test]
async fn passing_failures_are_retried_and_lasting_ones_are_explained_without_the_key() {
    let refusal = |status: u16, retry_after: &'static str, message: String| {
        let body = Json(json!({"error": {"message": message}}));
        (StatusCode::from_u16(status).unwrap(), [("retry-after", retry_after)], body).into_response()
    };
    for (status, retry_after, tries, expected) in [
        (503, "0", 3, "503 Service Unavailable (about [hidden])"),
        (429, "Sun, 06 Nov 1994 08:49:37 GMT", 3, "quota"),
        (429, "3600", 1, "Try again later"),
        (401, "0", 1, "Check `key` under [library.embeddings]"),
        (200, "0", 1, "an answer that /embeddings does not give"),
    ] {
        let server = Server::start(move |_| refusal(status, retry_after, format!("about {KEY}"))).await;
        let service =
            Service::new(http_client().unwrap(), &server.endpoint("any"), Names::table("library.embeddings"));
        let patience = Patience { timeout: Duration::from_secs(60), retries: 2 };
        let failure =
            service.unwrap().post::<Vec<f32>>("embeddings", patience, |request| request).await.unwrap_err();
        assert_mentions(&failure, expected);
        assert!(!failure.message.contains(KEY));
        assert_eq!(server.calls().len(), tries, "{status}");
    }

    let server =
        Server::start(
            move |call| if call.number == 0 { refusal(429, "0", "busy".into()) } else { embed(call, 12) },
        )
        .await;
    let shelf = Shelf::with(using(&server, "any"));
    assert!(shelf.add("a.md", TWO_SUBJECTS).await.notices.is_empty());
}

#[tokio::test]
async fn one_text_that_the_endpoint_refuses_does_not_hold_up_the_rest() {
    let server = Server::start(|call| match inputs(call).iter().any(|text| text.contains("cat")) {
        true => StatusCode::PAYLOAD_TOO_LARGE.into_response(),
        false => embed(call, 12),
    })
    .await;
    let shelf = Shelf::with(using(&server, "any"));
    shelf.add("a.md", TWO_SUBJECTS).await;
    assert!(finds_by_meaning(&shelf, "vessel", "ship").await);
    assert_mentions(&shelf.hits("sleeps").await[0].content, "cat");
}

#[tokio::test]
async fn only_an_ingest_downloads_the_model_and_a_wrong_file_is_refused() {
    let hub = Server::start(|_| "not the model").await;
    let mut shelf = Shelf::new();
    shelf.add("a.md", "walrus tusks").await;
    shelf.reopen(Settings { download_url: Some(hub.url.clone()), ..Settings::default() }).await;
    assert_eq!(shelf.sources("walrus").await, ["a.md"]);
    assert_eq!(shelf.related("walrus tusks").await.len(), 1);
    assert!(hub.calls().is_empty());

    let notices = shelf.add("b.md", "otter").await.notices;
    assert_mentions(&notices[0], "Downloading the embedding model");
    assert_mentions(&notices[1], "checksum");
    let asked = ["751bff37182d3f1213fa05d7196b954e230abad9", "main"]
        .map(|revision| format!("/Xenova/all-MiniLM-L6-v2/resolve/{revision}/tokenizer.json"));
    assert_eq!(hub.calls().into_iter().take(2).map(|call| call.path).collect::<Vec<_>>(), asked);
    assert_eq!(shelf.state.join("library/models/Xenova/all-MiniLM-L6-v2").read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_folder_without_a_model_is_named_in_the_notice() {
    let shelf = Shelf::new();
    shelf.apply(Settings { model_folder: Some(shelf.files.clone()), ..offline() });
    assert_mentions(&shelf.add("a.md", "walrus").await.notices[0], "needs a model.onnx");
}

#[tokio::test]
async fn a_passage_prefix_makes_another_space_and_none_leaves_it_as_it_was() {
    let server = Server::start(|call| embed(call, 12)).await;
    let mut shelf = Shelf::with(using(&server, "e5"));
    shelf.add("a.md", "The ship sails.").await;
    shelf.close().await;
    let space = shelf.store().await.corpus().await.unwrap().space.unwrap();
    assert_eq!(space.model, format!("e5 at {}/v1", server.url));

    let (query_instruction, passage_prefix) = (Some("query: ".into()), "passage: ".into());
    shelf.reopen(Settings { query_instruction, passage_prefix, ..using(&server, "e5") }).await;
    until(async || finds_by_meaning(&shelf, "vessel", "ship").await).await;
    let sent: Vec<_> = server.calls().iter().flat_map(inputs).collect();
    let passages: Vec<_> = sent.iter().filter(|text| text.contains("sails")).collect();
    assert_eq!(passages, [&sent[0], &format!("passage: {}", sent[0])]);
    assert!(sent.contains(&"query: vessel".to_owned()), "{sent:?}");
}

#[tokio::test]
async fn a_model_that_pools_in_another_way_is_refused() {
    let shelf = Shelf::new();
    shelf.write("model/model.onnx", "weights");
    shelf.apply(Settings { model_folder: Some(shelf.files.join("model")), ..offline() });
    for (config, reason) in [
        (json!({"pooling_mode": "lasttoken"}), "`lasttoken`"),
        (json!({"pooling_mode": ["cls", "mean"]}), "`cls` and `mean`"),
        (json!({"pooling_mode_mean_tokens": false, "pooling_mode_max_tokens": true}), "`max_tokens`"),
    ] {
        shelf.write("model/1_Pooling/config.json", config.to_string());
        assert_mentions(&shelf.add("a.md", "walrus").await.notices[0], reason);
    }
}
