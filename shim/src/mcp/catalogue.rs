//! The tools as agents see them.
//!
//! Schemas are flat, with one plain type a field, because hosts drop or mangle anything else. Hosts
//! cut descriptions at 2 KB, and Codex shows only the first 250 characters of the instructions.

use rmcp::model::{MetaObject, Tool, ToolAnnotations};
use serde_json::{Map, Value, json};

pub const INSTRUCTIONS: &str = include_str!("descriptions/instructions.md");

type Field = (&'static str, Value);

fn field(name: &'static str, kind: &str, description: &str) -> Field {
    (name, json!({ "type": kind, "description": description }))
}

fn text(name: &'static str, description: &str) -> Field {
    field(name, "string", description)
}

fn base_url() -> Field {
    text(
        "base_url",
        "The http(s) address the markdown was fetched from, so its relative links and images work.",
    )
}

fn assets() -> Field {
    let item = object(
        &["name", "file_path"],
        vec![
            text("name", "Lower case, such as figure-1.png. Also jpg, gif, webp or svg."),
            text("file_path", "The local file to copy."),
        ],
    );
    let description = "Local images to copy into the hole. Show one with ![alt](asset:NAME).";
    ("assets", json!({ "type": "array", "description": description, "items": item }))
}

fn next_page() -> Field {
    text("cursor", "The next_cursor of the page before.")
}

fn object(required: &[&str], fields: Vec<Field>) -> Map<String, Value> {
    let properties: Map<_, _> = fields.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
    let mut schema =
        Map::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}

#[derive(PartialEq)]
enum Effect {
    Reads,
    Adds,
    Listens,
}

fn tool(name: &'static str, description: &'static str, effect: Effect, schema: Map<String, Value>) -> Tool {
    // Codex asks for approval of every call unless a tool says that it is neither.
    let annotations =
        ToolAnnotations::new().destructive(false).open_world(false).read_only(effect == Effect::Reads);
    let tool = Tool::new(name, description.trim(), schema).with_annotations(annotations);
    // Claude Code hides a tool behind a search unless it says this.
    let always_load = MetaObject::from(Map::from_iter([("anthropic/alwaysLoad".into(), true.into())]));
    if effect == Effect::Listens { tool.with_meta(always_load) } else { tool }
}

pub fn tools() -> Vec<Tool> {
    vec![
        open_rabbithole(),
        answer_branch(),
        list_rabbitholes(),
        read_rabbithole(),
        add_to_rabbithole(),
        ingest_pdf(),
        search_rabbitholes(),
    ]
}

fn open_rabbithole() -> Tool {
    let fields = vec![
        text("title", "A new hole's title."),
        text("content", "A new hole's document, in markdown."),
        text(
            "file_path",
            "A local file to open instead of content: markdown, text, code, a diff, PDF, HTML, Office, EPUB or CSV. Or a folder.",
        ),
        text("url", "A web page, a file, arxiv:ID or doi:DOI to download and open instead of content."),
        text("ingest_id", "From ingest_pdf: attaches the images it staged."),
        text("passage_id", "From search_rabbitholes or related: opens that library document at that place."),
        base_url(),
        assets(),
        text("hole_id", "Resume or go on listening to this hole, with no content. \"*\" serves every hole."),
        field(
            "focus",
            "boolean",
            "Open the browser even if a tab shows the hole. Only when the person asks to see it.",
        ),
        text("cursor", "The cursor from the last keep_listening."),
    ];
    tool(
        "open_rabbithole",
        include_str!("descriptions/open_rabbithole.md"),
        Effect::Listens,
        object(&[], fields),
    )
}

fn answer_branch() -> Tool {
    let fields = vec![
        text("session_id", "From the request."),
        text("request_id", "From the request."),
        text("content", "The next piece of the answer, in markdown. Never text that you sent before."),
        text("title", "On the last call: a title of a few words for the card."),
        field("partial", "boolean", "True while more is to come. Leave it out on the last call."),
        base_url(),
        assets(),
    ];
    let schema = object(&["session_id", "request_id", "content"], fields);
    tool("answer_branch", include_str!("descriptions/answer_branch.md"), Effect::Listens, schema)
}

fn list_rabbitholes() -> Tool {
    let fields = vec![
        text("query", "Words that the title must hold."),
        field("limit", "integer", "The most holes to return; 50 unless given."),
        next_page(),
    ];
    let description = "List the person's holes, newest first. saved_asks counts the questions waiting for an \
                       agent. Resume a hole by passing its hole_id to open_rabbithole.";
    tool("list_rabbitholes", description, Effect::Reads, object(&[], fields))
}

fn read_rabbithole() -> Tool {
    let fields = vec![
        text("hole_id", "The hole to read."),
        text("node_id", "The card to read. Leave it out for the outline."),
        text(
            "page",
            "Only this page of a PDF's text, as \"7\", or a range, as \"7-9\". Of the root, without node_id.",
        ),
        text("heading", "Only the section under this heading. Of the root, without node_id."),
        next_page(),
    ];
    let description = "Read a hole's outline, or one card's question and markdown. Use it for whatever another \
                       result marked truncated. It does not block. While there is a next_cursor, there is more.";
    tool("read_rabbithole", description, Effect::Reads, object(&["hole_id"], fields))
}

fn add_to_rabbithole() -> Tool {
    let fields = vec![
        text("hole_id", "The hole to add to."),
        text("parent_node_id", "The card it branches from; the root unless given."),
        text("title", "A title of a few words."),
        text("content", "The card's markdown, with the same rich blocks as answer_branch."),
        text(
            "file_path",
            "A local file to add as a document, instead of content. Any that open_rabbithole takes.",
        ),
        text("url", "A web page or file to download and add as a document, instead of content."),
        text(
            "node_id",
            "Revise this card instead: content is its whole new text, and the old stays as a version.",
        ),
        base_url(),
        assets(),
    ];
    let description = "Add a card that nobody asked for on the canvas, such as a source, a correction or something \
                       requested in chat: give title and content. Or give file_path or url to add another document \
                       to the hole, which has no parent and which later asks draw on. Or give node_id and content \
                       to correct a card. It does not block. To answer \
                       a branch_request, use answer_branch.";
    tool("add_to_rabbithole", description, Effect::Adds, object(&["hole_id"], fields))
}

fn ingest_pdf() -> Tool {
    let fields = vec![
        text("file_path", "The local PDF."),
        text("hole_id", "Attach the images to this hole at once."),
        text("pages", "One page or a range, such as \"3\" or \"1-20\". The first 40 unless given."),
        field("include_text", "boolean", "Return each page's text too. True unless given."),
    ];
    let description = "Turn a PDF's pages and embedded figures into images that you can read at image_path and show \
                       with ![alt](asset:NAME), with each page's text. Pass the ingest_id to open_rabbithole with a \
                       document that you write. To show the PDF itself, just give open_rabbithole its file_path.";
    tool("ingest_pdf", description, Effect::Adds, object(&["file_path"], fields))
}

fn search_rabbitholes() -> Tool {
    let fields = vec![
        text("query", "Words or a question."),
        text("hole_id", "Search only this hole, and not the library."),
        field("limit", "integer", "The most of each list; 5 unless given."),
    ];
    let description = "Find what the person's holes (passages, which you can cite by ref, and cards) and the \
                       documents they have ingested (library) say on a question. Empty lists mean that nothing is \
                       about it. It does not block. read_rabbithole reads on, and open_rabbithole opens a passage_id.";
    tool("search_rabbitholes", description, Effect::Reads, object(&["query"], fields))
}
