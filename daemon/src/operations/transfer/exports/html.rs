//! One page that works offline: the canvas's snapshot bundle around the hole's data.

use std::io;

use rabbithole_wire::{AgentRef, DocumentSource, Node, Snapshot};

use super::file_parts::write_data_url;
use crate::{
    operations::transfer::bundle::{Bundle, Card},
    text::{self, markdown},
    web::Web,
};

pub const DATA_ELEMENT_ID: &str = "rabbithole-snapshot";

pub fn write(web: &Web, bundle: Bundle) -> io::Result<Vec<u8>> {
    let file = |name: &str| {
        let content =
            web.plain(&format!("snapshot/{name}.html")).and_then(|bytes| String::from_utf8(bytes).ok());
        content.ok_or_else(|| io::Error::other(format!("this build has no snapshot/{name}.html")))
    };
    let parts = needed_parts(&bundle.cards).into_iter().map(file).collect::<io::Result<String>>()?;
    let title = bundle.hole.title.replace('&', "&amp;").replace('<', "&lt;");
    let mut data = serde_json::to_string(&snapshot(bundle)?)?;
    // With no `<` in it, nothing in the data can end its element.
    data = data.replace('<', "\\u003c");
    data.insert_str(0, &format!(r#"<script id="{DATA_ELEMENT_ID}" type="application/json">"#));
    data.push_str("</script>");

    // The places are found before anything goes in, so that no text is taken for one.
    let page = file("page")?;
    let place =
        |(marker, content): (&str, String)| page.find(marker).map(|at| (at..at + marker.len(), content));
    let edits = [("<!--title-->", title), ("<!--data-->", data), ("<!--parts-->", parts)]
        .into_iter()
        .filter_map(place);
    Ok(text::splice(&page, edits.collect()).into_bytes())
}

/// The large renderers go in only when a card calls for them.
fn needed_parts(cards: &[Card]) -> Vec<&'static str> {
    let mut parts = Vec::new();
    for Card { markdown, .. } in cards {
        parts.extend(markdown::may_have_maths(markdown).then_some("maths"));
        parts.extend(markdown::fences(markdown).iter().filter_map(
            |markdown::Fence { language, content, .. }| match language.as_str() {
                "math" => Some("maths"),
                "check" => markdown::may_have_maths(content).then_some("maths"),
                "mermaid" => Some("mermaid"),
                "" | "show" | "text" => None,
                _ => Some("code"),
            },
        ));
    }
    parts.sort_unstable();
    parts.dedup();
    parts
}

/// A PDF goes as its text version.
fn snapshot(Bundle { hole, cards, mut assets, .. }: Bundle) -> io::Result<Snapshot> {
    let mut snapshot = Snapshot { hole, ..Snapshot::default() };
    for Card { mut node, markdown, .. } in cards {
        node.pdf.take().map(|pdf| assets.remove(&pdf.asset));
        snapshot.nodes.push(as_shown(&node, markdown.len()));
        snapshot.bodies.insert(node.id, markdown);
    }
    for (name, content) in assets {
        let mut url = Vec::new();
        write_data_url(&mut url, &name, &content)?;
        snapshot.assets.insert(name, String::from_utf8(url).map_err(io::Error::other)?);
    }
    Ok(snapshot)
}

/// A page is made to be passed on, so it holds only what it shows: no quiz results, no notices, nothing of
/// an ask's dealings, and no agent's id, which may be that of a chat.
fn as_shown(node: &Node, length: usize) -> Node {
    let Node { id, parent_id, kind, title, status, origin, author, base_url, rect, .. } = node.clone();
    Node {
        id,
        parent_id,
        kind,
        title,
        status,
        origin,
        author: author.map(|AgentRef { name, .. }| AgentRef { id: name.clone(), name }),
        version: 1,
        version_count: 1,
        length,
        base_url,
        rect,
        collapsed: node.collapsed,
        docked: node.docked,
        document: node.document.clone().map(|document| DocumentSource { name: None, ..document }),
        colour: node.colour,
        text_scale: node.text_scale,
        citations: node.citations.clone(),
        linked_from: node.linked_from,
        created_at: node.created_at.clone(),
        ..Node::default()
    }
}
