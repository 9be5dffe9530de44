//! A folder of linked notes and a JSON Canvas file that lays them out, as a zip.

use std::{
    collections::{HashMap, HashSet},
    io::{self, Cursor, Write},
};

use rabbithole_wire::Node;
use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{markdown::content, safe_name};
use crate::{
    text,
    transfer::{Bundle, layout},
};

const EDGE_LABEL_CHARS: usize = 60;

pub fn write(bundle: Bundle) -> io::Result<Vec<u8>> {
    let names = note_names(&bundle);
    let mut branches: HashMap<&str, Vec<String>> = HashMap::new();
    for node in bundle.cards.iter().map(|card| &card.node) {
        branches
            .entry(node.parent_id.as_deref().unwrap_or_default())
            .or_default()
            .push(format!("- [[{}]]\n", names[&node.id]));
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: String, bytes: &[u8]| {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(bytes)
    };
    for (number, card) in bundle.cards.iter().enumerate() {
        let node = &card.node;
        // A JSON string is a YAML string.
        let mut note = format!("---\ntitle: {}\ncreated: {}\n---\n\n", json!(node.title), node.created_at);
        note.extend(node.parent_id.as_ref().map(|id| format!("From [[{}]]\n\n", names[id])));
        note.extend(node.pdf.as_ref().map(|pdf| format!("[The PDF](assets/{})\n\n", pdf.asset)));
        note += &content(card, number, &|name| {
            bundle.assets.contains_key(name).then(|| format!("assets/{name}"))
        });
        note.extend(
            branches.get(node.id.as_str()).map(|links| format!("\n## Branches\n\n{}", links.concat())),
        );
        add(format!("{}.md", names[&node.id]), note.as_bytes())?;
    }
    add(
        format!("{}.canvas", safe_name(&bundle.hole.title)),
        format!("{:#}\n", canvas(&bundle, &names)).as_bytes(),
    )?;
    for (name, content) in bundle.assets {
        add(format!("assets/{name}"), &content.into_bytes()?)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// By node id. They differ even on a disk that ignores case and how accents are composed.
fn note_names(bundle: &Bundle) -> HashMap<String, String> {
    let mut taken = HashSet::new();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    let name = |node: &Node| {
        let wanted = safe_name(&node.title);
        let mut name = wanted.clone();
        let count = repeats.entry(text::fold(&wanted)).or_insert(1);
        while !taken.insert(text::fold(&name)) {
            *count += 1;
            name = format!("{wanted} {count}");
        }
        (node.id.clone(), name)
    };
    bundle.cards.iter().map(|card| &card.node).map(name).collect()
}

fn canvas(bundle: &Bundle, names: &HashMap<String, String>) -> Value {
    let (mut nodes, mut edges) = (Vec::new(), Vec::new());
    for (card, rect) in bundle.cards.iter().zip(layout::rects(bundle)) {
        let Node { id, parent_id, origin, .. } = &card.node;
        let [x, y, width, height] = [rect.x, rect.y, rect.w, rect.h].map(|value| value.round() as i64);
        let file = format!("{}.md", names[id]);
        nodes.push(json!({ "id": id, "type": "file", "file": file, "x": x, "y": y, "width": width, "height": height }));
        edges.extend(parent_id.as_ref().map(|parent_id| {
            let label = text::abbreviate(origin.as_ref().map_or("", |origin| &origin.selected_text), EDGE_LABEL_CHARS);
            json!({
                "id": format!("to-{id}"), "fromNode": parent_id, "fromSide": "right", "toNode": id, "toSide": "left",
                "label": label,
            })
        }));
    }
    json!({ "nodes": nodes, "edges": edges })
}
