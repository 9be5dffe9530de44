//! Parsing a page in a time that grows no faster than its size, which HTML's own algorithm does not promise.

use std::{cell::Cell, sync::LazyLock};

use dom_query::{Document as Dom, NodeId};
use html5ever::{
    TokenizerResult,
    tokenizer::{BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts},
    tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts},
};
use rabbithole_wire::limits::CONTENT_BYTES;
use regex::bytes::Regex;

use super::tidy::is_wrapper;
use crate::{ExtractError, Result};

const MOST_TAGS: usize = 1_000_000;
/// With more, it is not worth the search for an article that is short enough.
const MOST_TEXT_BYTES: usize = 2 * CONTENT_BYTES;
/// Each attribute is compared with all before it.
const MOST_ATTRIBUTES: usize = 1_000;
/// Each tag is compared with all that are open. Past these, a new one is closed at once.
const MOST_OPEN_FOR_A_WRAPPER: usize = 128;
const MOST_OPEN: usize = 256;
/// Unclosed tags such as `<b>` are made anew in every paragraph. A page may have this many more nodes than bytes.
const SPARE_NODES: usize = 100_000;
const MOST_NODES: usize = 4 * MOST_TAGS;

pub fn parse(source: &str, name: &str) -> Result<Dom> {
    check_size(source).map_err(|excess| ExtractError::too_large(name, excess))?;
    let options = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let most_nodes = MOST_NODES.min(source.len() + SPARE_NODES);
    let builder = Bounded { inner: TreeBuilder::new(Dom::default(), options), most_nodes };
    let (tokenizer, input) = (Tokenizer::new(builder, TokenizerOpts::default()), BufferQueue::default());
    input.push_back(source.into());
    while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
    tokenizer.end();
    if tokenizer.sink.is_overgrown() {
        return Err(ExtractError::too_large(
            name,
            format!("it unfolds into over {most_nodes} elements and texts"),
        ));
    }
    Ok(tokenizer.sink.inner.sink)
}

/// One quick pass, so that a refusal comes before the slow ones.
fn check_size(source: &str) -> std::result::Result<(), String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let unparsed = r"<!--.*?(?:-->|\z)|<script.*?(?:</script|\z)|<style.*?(?:</style|\z)";
        Regex::new(&format!(r#"(?is-u){unparsed}|</?[a-z](?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*"#)).unwrap()
    });
    static ATTRIBUTE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?-u)[^\s/=]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|\S*))?"#).unwrap());
    let is_unparsed = |tag: &[u8]| {
        let starts_with = |start: &str| {
            tag.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
        };
        ["<!--", "<script", "<style"].into_iter().any(starts_with)
    };
    let (mut opened, mut text_bytes, mut passed) = (0, 0, 0);
    for found in TAG.find_iter(source.as_bytes()) {
        let tag = found.as_bytes();
        let text = &source.as_bytes()[passed..found.start()];
        text_bytes += text.strip_prefix(b">").unwrap_or(text).trim_ascii().len();
        passed = found.end();
        opened += usize::from(!tag.starts_with(b"</"));
        if opened > MOST_TAGS {
            return Err(format!("it has over {MOST_TAGS} elements"));
        }
        if tag.len() > MOST_ATTRIBUTES
            && !is_unparsed(tag)
            && ATTRIBUTE.find_iter(tag).count() > MOST_ATTRIBUTES + 1
        {
            return Err(format!("one of its tags has over {MOST_ATTRIBUTES} attributes"));
        }
    }
    if text_bytes + (source.len() - passed) > MOST_TEXT_BYTES {
        return Err(format!("its text is over the limit of {} MiB", CONTENT_BYTES >> 20));
    }
    Ok(())
}

/// Stands between the tokenizer and the tree.
struct Bounded {
    inner: TreeBuilder<NodeId, Dom>,
    most_nodes: usize,
}

impl Bounded {
    fn is_overgrown(&self) -> bool {
        self.inner.sink.tree.len() > self.most_nodes
    }

    /// The elements that are open, and those that would be opened again.
    fn open(&self) -> usize {
        let count = Count::default();
        self.inner.trace_handles(&count);
        count.0.get()
    }
}

impl TokenSink for Bounded {
    type Handle = NodeId;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<NodeId> {
        let name = match &token {
            Token::ParseError(_) => return TokenSinkResult::Continue,
            _ if self.is_overgrown() => return TokenSinkResult::Continue,
            Token::TagToken(Tag { kind: TagKind::StartTag, name, .. }) => name.clone(),
            _ => return self.inner.process_token(token, line),
        };
        let (open, most) = (self.open(), if is_wrapper(&name) { MOST_OPEN_FOR_A_WRAPPER } else { MOST_OPEN });
        match self.inner.process_token(token, line) {
            TokenSinkResult::Continue if open >= most && self.open() > open => {
                let (kind, attrs) = (TagKind::EndTag, Vec::new());
                let end = Tag { kind, name, attrs, self_closing: false, had_duplicate_attributes: false };
                self.inner.process_token(Token::TagToken(end), line)
            }
            next => next,
        }
    }

    fn end(&self) {
        self.inner.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.inner.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

#[derive(Default)]
struct Count(Cell<usize>);

impl Tracer for Count {
    type Handle = NodeId;

    fn trace_handle(&self, _: &NodeId) {
        self.0.set(self.0.get() + 1);
    }
}
