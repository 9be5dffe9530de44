//! One page that works offline: the canvas's snapshot bundle around the hole's data.

use std::io;

use rabbithole_wire::Snapshot;

use super::data_url;
use crate::{
    text::{self, markdown},
    transfer::{Bundle, Card},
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
    // With no `<` in it, nothing in the data can end its element.
    let json = serde_json::to_string(&snapshot(bundle)?)?.replace('<', "\\u003c");
    let data = format!(r#"<script id="{DATA_ELEMENT_ID}" type="application/json">{json}</script>"#);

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
        parts.extend(markdown::fences(markdown).iter().filter_map(|(language, content)| {
            match language.as_str() {
                "math" => Some("maths"),
                "check" => markdown::may_have_maths(content).then_some("maths"),
                "mermaid" => Some("mermaid"),
                "" | "show" | "text" => None,
                _ => Some("code"),
            }
        }));
    }
    parts.sort_unstable();
    parts.dedup();
    parts
}

/// A PDF goes as its text version. Quiz results and earlier versions stay behind.
fn snapshot(Bundle { hole, cards, mut assets, .. }: Bundle) -> io::Result<Snapshot> {
    let mut snapshot = Snapshot { hole, ..Snapshot::default() };
    for Card { mut node, markdown, .. } in cards {
        node.pdf.take().map(|pdf| assets.remove(&pdf.asset));
        (node.checks, node.unread, node.version, node.version_count) = (None, false, 1, 1);
        snapshot.bodies.insert(node.id.clone(), markdown);
        snapshot.nodes.push(node);
    }
    for (name, content) in assets {
        let url = data_url(&name, content)?;
        snapshot.assets.insert(name, url);
    }
    Ok(snapshot)
}
