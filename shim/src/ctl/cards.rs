//! Commands about the cards in a hole.

use std::fmt::Write;

use anyhow::{Result, bail};
use rabbithole_text::abbreviate;
use rabbithole_wire::{
    AskMode, Asked, Bodies, BodyQuery, Citation, Citations, Lens, NewAsk, NodeStatus, Outline, SearchHits,
    SearchQuery, Settled, path_segment,
};
use serde_json::{Value, json};

use super::{
    Ask, Search,
    holes::{SHORT_ID, find, short_id},
    output::Report,
};
use crate::{
    client::{Daemon, hole_route, with_query},
    new_id,
};

pub async fn show(daemon: &Daemon, name: &str) -> Result<Report> {
    let hole_id = find(daemon, name).await?.hole_id;
    let Outline { hole, nodes, .. } = daemon.get(&hole_route(&hole_id, "")).await?;
    let query = BodyQuery { ids: nodes.iter().map(|node| node.id.clone()).collect() };
    let Bodies { mut bodies, .. } = daemon.post(&hole_route(&hole_id, "/bodies"), &query).await?;

    let (mut text, mut cards) = (String::new(), Vec::<Value>::new());
    for node in nodes {
        let markdown = bodies.remove(&node.id).unwrap_or_default();
        let origin = node.origin.unwrap_or_default();
        let state = match node.status {
            NodeStatus::Answered => "",
            NodeStatus::Pending => " (pending)",
            NodeStatus::Stopped => " (stopped)",
        };
        writeln!(text, "── {}{state}", node.title)?;
        let details = [
            ("card", node.id.as_str()),
            ("under", node.parent_id.as_deref().unwrap_or_default()),
            ("quote", &origin.selected_text),
            ("asked", &origin.question),
        ];
        for (label, value) in details.iter().filter(|(_, value)| !value.is_empty()) {
            writeln!(text, "   {label:5} {value}")?;
        }
        let citations = citations(daemon, &hole_id, &node.id, &markdown).await?;
        for Citation { quote, problem, .. } in &citations {
            if let Some(problem) = problem {
                writeln!(text, "   unverified “{}” {problem}", abbreviate(quote, 80))?;
            }
        }
        writeln!(text, "\n{}\n", markdown.trim())?;
        cards.push(json!({
            "id": node.id, "parent_id": node.parent_id, "title": node.title, "markdown": markdown, "status": node.status,
            "kind": node.kind, "question": origin.question, "selected_text": origin.selected_text,
            "citations": citations,
        }));
    }
    Ok(Report {
        json: json!({ "hole_id": hole_id, "title": hole.title, "root_id": hole.root_id, "nodes": cards }),
        text,
    })
}

/// An outline may be a moment ahead of the checking, which this route waits for.
async fn citations(daemon: &Daemon, hole_id: &str, node_id: &str, markdown: &str) -> Result<Vec<Citation>> {
    if !markdown.to_ascii_lowercase().contains("cite:") {
        return Ok(Vec::new());
    }
    let route = hole_route(hole_id, &format!("/nodes/{}/citations", path_segment(node_id)));
    let Citations { citations } = daemon.get(&route).await?;
    Ok(citations.into_iter().map(|citation| Citation { anchor: None, ..citation }).collect())
}

pub async fn ask(daemon: &Daemon, ask: Ask) -> Result<Report> {
    let hole_id = find(daemon, &ask.hole).await?.hole_id;
    let new = NewAsk {
        agent_id: ask.responder,
        id: Some(new_id()),
        question: ask.question.unwrap_or_default(),
        parent_node_id: ask.node,
        selected_text: ask.quote,
        whole_hole: ask.whole_hole.then_some(true),
        left_out: document_ids(daemon, &hole_id, ask.leave_out).await?,
        lens: ask.lens.map(|lens| match lens {
            super::Lens::Explain => Lens::Explain,
            super::Lens::Eli5 => Lens::Eli5,
            super::Lens::Example => Lens::Example,
            super::Lens::Deeper => Lens::Deeper,
        }),
        mode: ask.mode.map(|mode| match mode {
            super::Mode::Quiz => AskMode::Quiz,
            super::Mode::Tutor => AskMode::Tutor,
        }),
        ..NewAsk::default()
    };
    let asked: Asked = daemon.post(&hole_route(&hole_id, "/asks"), &new).await?;
    let mut json = json!(asked);
    if !ask.wait {
        return Ok(Report { json, text: format!("Asked. The answer will be card {}.", asked.node_id) });
    }
    let route = hole_route(&hole_id, &format!("/nodes/{}/settled", path_segment(&asked.node_id)));
    let Settled { node, markdown } = daemon.get(&route).await?;
    if node.status != NodeStatus::Answered {
        let problem = node.ask.and_then(|ask| ask.problem);
        bail!(problem.unwrap_or_else(|| "The ask was stopped on the canvas. Ask again to retry.".into()));
    }
    (json["title"], json["markdown"]) = (node.title.into(), markdown.clone().into());
    Ok(Report { json, text: markdown })
}

/// A name that is no document's title is passed on as an id.
async fn document_ids(daemon: &Daemon, hole_id: &str, names: Vec<String>) -> Result<Option<Vec<String>>> {
    if names.is_empty() {
        return Ok(None);
    }
    let Outline { nodes, .. } = daemon.get(&hole_route(hole_id, "")).await?;
    let id_of = |name: String| {
        let mut titled = nodes.iter().filter(|node| node.document.is_some() && node.title == name);
        match (titled.next(), titled.next()) {
            (Some(_), Some(_)) => {
                bail!(
                    "Several documents are called {name:?}. Name one by the id that `rabbitholectl show` gives."
                )
            }
            (only, _) => Ok(only.map_or(name.clone(), |node| node.id.clone())),
        }
    };
    names.into_iter().map(id_of).collect::<Result<_>>().map(Some)
}

pub async fn search(daemon: &Daemon, search: Search) -> Result<Report> {
    let mut query =
        SearchQuery { query: search.words.join(" "), limit: Some(search.limit), ..SearchQuery::default() };
    if let Some(name) = search.hole {
        query.hole_id = Some(find(daemon, &name).await?.hole_id);
    }
    let found: SearchHits = daemon.get(&with_query("/search", &query)).await?;
    let mut text = String::from(if found.hits.is_empty() { "No card has those words." } else { "" });
    for hit in &found.hits {
        writeln!(text, "{}  {} › {}", short_id(&hit.hole_id), hit.hole_title, hit.title)?;
        writeln!(text, "{:SHORT_ID$}  {}{}{}", "", hit.before, hit.matched, hit.after)?;
    }
    Ok(Report { json: json!(found), text })
}
