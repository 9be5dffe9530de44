//! What each tool does. Results from the daemon are passed on as JSON, so that an old shim carries
//! the fields of a new daemon.

use std::{
    collections::{HashMap, HashSet},
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Result, bail};
use rabbithole_home::Home;
use rabbithole_wire::{
    Agent, AnswerOutcome, AnswerPart, AnswerReceipt, EVERY_HOLE, Hole, HoleMade, IngestPdf, NewDocument,
    NewHole, NewNode, NodeAdded, OpenSession, Rewrite, Rewritten, SessionOpened, path_segment,
};
use serde_json::{Value, json};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{
    arguments::Arguments,
    finding::{self, FROM_THE_LIST},
    listening::{Listener, add_warnings, listen_again},
};
use crate::{
    browser,
    client::{Daemon, Method, hole_route},
    new_id, tunnel,
};

const FROM_THE_REQUEST: &str = "Copy it from the branch_request that you are answering.";
const MOST_WARNINGS: usize = 4;

/// One call of a tool.
pub struct Call {
    pub agent: Agent,
    pub budget: usize,
    /// When blocking must end.
    pub deadline: Instant,
    /// Either one means that nobody will read the result.
    pub cancelled: [CancellationToken; 2],
}

#[derive(Default)]
pub struct Memory {
    /// The hole that each create made, until its session closes. A first call can time out before
    /// the agent learns the `hole_id`, and then the agent can only repeat it.
    pub created: HashMap<u64, String>,
    /// Sessions whose agent has been given the `url`.
    pub linked: HashSet<String>,
}

pub struct Shim {
    pub id: String,
    pub daemon: Daemon,
    no_browser: bool,
    memory: Mutex<Memory>,
    /// Keeps chunks in the order they came, when a host sends several at once.
    writing: tokio::sync::Mutex<()>,
}

impl Shim {
    pub fn new(home: Home, no_browser: bool) -> Self {
        let id = new_id();
        Self {
            daemon: Daemon::for_shim(home, &id),
            id,
            no_browser,
            memory: Mutex::default(),
            writing: Default::default(),
        }
    }

    pub fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn run(&self, tool: &str, arguments: &Arguments, call: &Call) -> Result<Value> {
        match tool {
            "open_rabbithole" => self.open(arguments, call).await,
            "answer_branch" => self.answer(arguments, call).await,
            "list_rabbitholes" => finding::list(&self.daemon, arguments, call).await,
            "read_rabbithole" => finding::read(&self.daemon, arguments, call).await,
            "search_rabbitholes" => finding::search(&self.daemon, arguments, call).await,
            "add_to_rabbithole" => self.add(arguments, call).await,
            "ingest_pdf" => self.ingest_pdf(arguments, call).await,
            _ => bail!("There is no tool called {tool}. Start with open_rabbithole."),
        }
    }

    async fn open(&self, arguments: &Arguments, call: &Call) -> Result<Value> {
        let focus = arguments.flag("focus")? == Some(true);
        let mut open = OpenSession { id: new_id(), agent: call.agent.clone(), ..OpenSession::default() };
        let mut warnings = Vec::new();
        if let Some(hole_id) = arguments.text("hole_id")? {
            (open.hole_id, open.assets, open.ingest_id) =
                (hole_id, arguments.assets()?, arguments.text("ingest_id")?);
        } else if let Some(passage_id) = arguments.text("passage_id")? {
            let route = format!("/library/passages/{}/hole", path_segment(&passage_id));
            open.hole_id = self.daemon.post::<Hole>(&route, &()).await?.hole_id;
        } else {
            let made = self.create(arguments, call).await?;
            (open.hole_id, open.created) = (made.hole.hole_id, Some(true));
            warnings.extend(made.warnings.into_iter().flatten().take(MOST_WARNINGS));
        }
        let session: SessionOpened = self.daemon.post("/sessions", &open).await?;
        let listener = Listener { shim: self, call, session_id: &session.session_id, scope: &session.scope };

        let is_unwatched = session.session_id == open.id && !session.has_tab && open.hole_id != EVERY_HOLE;
        if (focus || is_unwatched)
            && let Ok(url) = listener.link().await
        {
            if self.no_browser {
                eprintln!("Rabbithole is open at {url}");
                if let Some(command) = browser::tunnel_over_ssh(&url) {
                    eprintln!("{}", tunnel::advice(&command));
                }
            } else if !browser::open(&url).await {
                let tunnel = browser::tunnel_to(&url).await;
                return Ok(listener.pass_on(url, tunnel, warnings));
            }
        }
        listener.listen(warnings).await
    }

    async fn create(&self, arguments: &Arguments, call: &Call) -> Result<HoleMade> {
        let mut new = NewHole {
            id: None,
            title: arguments.text("title")?,
            content: Some(arguments.verbatim("content")?),
            file_path: arguments.path("file_path")?,
            url: arguments.text("url")?,
            ingest_id: arguments.text("ingest_id")?,
            base_url: arguments.text("base_url")?,
            assets: arguments.assets()?,
            agent: Some(call.agent.clone()),
        };
        // A scratch file with new text in it is a new document.
        let file = new.file_path.as_ref().and_then(|path| fs::metadata(path).ok());
        let mut fingerprint = DefaultHasher::new();
        (serde_json::to_string(&new)?, file.map(|file| (file.len(), file.modified().ok())))
            .hash(&mut fingerprint);
        new.id = Some(self.memory().created.entry(fingerprint.finish()).or_insert_with(new_id).clone());
        Ok(self.daemon.post("/holes", &new).await?)
    }

    async fn answer(&self, arguments: &Arguments, call: &Call) -> Result<Value> {
        let session_id = arguments.required("session_id", FROM_THE_REQUEST)?;
        let part = AnswerPart {
            id: new_id(),
            request_id: arguments.required("request_id", FROM_THE_REQUEST)?,
            content: arguments.verbatim("content")?,
            partial: arguments.flag("partial")? == Some(true),
            title: arguments.text("title")?,
            base_url: arguments.text("base_url")?,
            assets: arguments.assets()?,
        };
        let receipt: AnswerReceipt = {
            let _turn = self.writing.lock().await;
            self.daemon
                .send_once(Method::POST, &format!("/sessions/{}/answers", path_segment(&session_id)), &part)
                .await?
        };
        let mut result = json!({ "ok": true, "hole_id": receipt.hole_id, "node_id": receipt.node_id, "request_id": part.request_id });
        if part.partial {
            result["partial"] = true.into();
        }
        let problem = match receipt.outcome {
            AnswerOutcome::Written if part.partial => return Ok(result),
            AnswerOutcome::Written => {
                let listener =
                    Listener { shim: self, call, session_id: &session_id, scope: &receipt.listen_to };
                return listener.listen(receipt.warnings).await;
            }
            AnswerOutcome::Duplicate => {
                (result["duplicate"], result["completed"]) = (true.into(), true.into());
                "That request was answered before, so this text was ignored."
            }
            AnswerOutcome::Cancelled => {
                result["cancelled"] = true.into();
                "That ask was stopped, deleted or handed on, so this text was dropped. Send no more of it."
            }
        };
        let next = if receipt.session_over {
            "The session is over, so stop.".into()
        } else {
            listen_again(&receipt.listen_to)
        };
        result["instruction"] = format!("{problem} {next}").into();
        Ok(result)
    }

    async fn ingest_pdf(&self, arguments: &Arguments, call: &Call) -> Result<Value> {
        let ingest = IngestPdf {
            id: Some(format!("ingest-{}", new_id())),
            file_path: crate::full_path(arguments.required("file_path", "Give the path of a local PDF.")?)?,
            hole_id: arguments.text("hole_id")?,
            pages: arguments.text("pages")?,
            include_text: arguments.flag("include_text")?,
            budget: Some(call.budget),
        };
        Ok(self.daemon.post("/pdf-ingests", &ingest).await?)
    }

    async fn add(&self, arguments: &Arguments, call: &Call) -> Result<Value> {
        let hole_id = arguments.required("hole_id", FROM_THE_LIST)?;
        let new = NewNode {
            id: Some(new_id()),
            parent_node_id: arguments.text("parent_node_id")?,
            title: arguments.text("title")?,
            content: arguments.verbatim("content")?,
            base_url: arguments.text("base_url")?,
            assets: arguments.assets()?,
            agent: Some(call.agent.clone()),
            ..NewNode::default()
        };
        if let Some(node_id) = arguments.text("node_id")? {
            return self.revise(&hole_id, &node_id, new).await;
        }
        let (file_path, url) = (arguments.path("file_path")?, arguments.text("url")?);
        // As in open_rabbithole, `content` outranks both.
        let added: NodeAdded = if new.content.trim().is_empty() && (file_path.is_some() || url.is_some()) {
            let NewNode { id, title, base_url, assets, agent, .. } = new;
            let new =
                NewDocument { id, title, file_path, url, base_url, assets, agent, ..Default::default() };
            self.daemon.send_once(Method::POST, &hole_route(&hole_id, "/documents"), &new).await?
        } else {
            self.daemon.send_once(Method::POST, &hole_route(&hole_id, "/nodes"), &new).await?
        };
        let mut result = json!({ "ok": true, "hole_id": hole_id, "node_id": added.node_id });
        add_warnings(&mut result, added.warnings.unwrap_or_default());
        Ok(result)
    }

    async fn revise(&self, hole_id: &str, node_id: &str, new: NewNode) -> Result<Value> {
        let NewNode { id, content, title, assets, agent, .. } = new;
        let route = hole_route(hole_id, &format!("/nodes/{}/text", path_segment(node_id)));
        let Rewritten { version, warnings, .. } = self
            .daemon
            .send_once(Method::PUT, &route, &Rewrite { id, content, title, assets, agent })
            .await?;
        let mut result = json!({ "ok": true, "hole_id": hole_id, "node_id": node_id, "version": version });
        add_warnings(&mut result, warnings.unwrap_or_default());
        Ok(result)
    }
}
