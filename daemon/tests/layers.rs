//! Holds the imports of `src` to the layers that `docs/architecture.md` describes.
//!
//! It reads tokens and not a syntax tree, so that a path inside a macro counts like any other.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

/// From the top down.
const LAYERS: [&[&str]; 9] = [
    &["process"],
    &["http"],
    &["operations"],
    &["responders", "review"],
    &["answering"],
    &["documents", "links", "search"],
    &["cards", "access"],
    &["changes", "signer", "settings", "store"],
    &["error", "input", "shutdown", "stamps", "text", "web"],
];
/// Crates, each with the one module that may name it.
const CONFINED: [(&str, &str); 2] = [("axum", "http"), ("sqlx", "store")];

/// Such as `["cards", "assets"]`.
type Segments = Vec<String>;
type Graph = BTreeMap<Segments, BTreeSet<Segments>>;

/// Every path in one file.
#[derive(Default)]
struct Paths {
    /// Each as it is written, with the module that it is written in.
    written: Vec<(Segments, Segments)>,
    /// The names that `use` brings in, each with its index in `written`.
    names: Vec<(String, usize)>,
}

fn is_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Punct(a), TokenTree::Punct(b), ..] if a.as_char() == ':' && b.as_char() == ':')
}

impl Paths {
    fn scan(&mut self, stream: TokenStream, module: &[String]) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let mut rest = tokens.as_slice();
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (TokenTree::Ident(word), [TokenTree::Ident(name), TokenTree::Group(body), after @ ..])
                    if word == "mod" =>
                {
                    self.scan(body.stream(), &[module, &[name.to_string()]].concat());
                    after
                }
                (TokenTree::Ident(word), _) if word == "use" => self.path(after, module, Vec::new(), true),
                (TokenTree::Ident(_), _) if is_separator(after) => self.path(rest, module, Vec::new(), false),
                (TokenTree::Group(group), _) => {
                    self.scan(group.stream(), module);
                    after
                }
                _ => after,
            };
        }
    }

    /// Reads one path, or a tree of them, and returns the tokens that follow.
    fn path<'a>(
        &mut self,
        mut tokens: &'a [TokenTree],
        module: &[String],
        mut path: Segments,
        is_use: bool,
    ) -> &'a [TokenTree] {
        while let [TokenTree::Ident(segment), after @ ..] = tokens {
            path.extend((segment != "self" || path.is_empty()).then(|| segment.to_string()));
            tokens = after;
            if !is_separator(tokens) {
                break;
            }
            tokens = &tokens[2..];
        }
        let name = match tokens {
            [TokenTree::Group(group), after @ ..] if is_use && group.delimiter() == Delimiter::Brace => {
                let branches: Vec<_> = group.stream().into_iter().collect();
                for branch in
                    branches.split(|token| token.to_string() == ",").filter(|branch| !branch.is_empty())
                {
                    self.path(branch, module, path.clone(), true);
                }
                return after;
            }
            [TokenTree::Ident(word), alias, ..] if word == "as" => Some(alias.to_string()),
            [TokenTree::Punct(star), ..] if star.as_char() == '*' => Some("*".into()),
            _ => path.last().cloned(),
        };
        self.names.extend(name.filter(|_| is_use).map(|name| (name, self.written.len())));
        self.written.push((module.to_vec(), path));
        tokens
    }

    /// All that a path may mean, from the crate's root. Another crate's path means nothing.
    fn meanings(&self, index: usize, files: &BTreeMap<Segments, String>) -> Vec<Segments> {
        let (module, path) = &self.written[index];
        let Some((first, rest)) = path.split_first() else { return Vec::new() };
        let ups = path.iter().take_while(|segment| *segment == "super").count();
        let starts = match first.as_str() {
            "crate" => vec![Vec::new()],
            "self" => vec![module.clone()],
            "super" => return vec![[&module[..module.len() - ups], &path[ups..]].concat()],
            _ => {
                let child = Some([module, &path[..1]].concat()).filter(|child| files.contains_key(child));
                // In `use regex::regex`, the name does not stand for itself.
                let uses =
                    self.names.iter().filter(|(name, at)| name == first && self.written[*at].1[0] != *first);
                uses.flat_map(|(_, at)| self.meanings(*at, files)).chain(child).collect()
            }
        };
        starts.into_iter().map(|start| [&start, rest].concat()).collect()
    }
}

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// What is wrong with these files, which are given by module.
fn faults(files: &BTreeMap<Segments, String>) -> BTreeSet<String> {
    let (mut faults, mut imports) = (BTreeSet::new(), Graph::new());
    for (file, source) in files {
        let (name, mut paths) = (file.join("::"), Paths::default());
        paths.scan(source.parse().expect("valid Rust"), file);
        if layer(&file[0]).is_none() {
            faults.insert(format!("{} is in no layer", file[0]));
        }
        for (index, (_, path)) in paths.written.iter().enumerate() {
            for (library, owner) in CONFINED {
                if path.first().is_some_and(|first| first == library) && file[0] != owner {
                    faults.insert(format!("{name} uses {library}"));
                }
            }
            for meaning in paths.meanings(index, files) {
                let mut prefixes = (1..=meaning.len()).rev().map(|length| &meaning[..length]);
                match prefixes.find(|prefix| files.contains_key(*prefix)) {
                    Some(target) if target == file => continue,
                    Some(target) if layer(&target[0]) >= layer(&file[0]) => {
                        imports.entry(file.clone()).or_default().insert(target.to_vec());
                    }
                    // What is in no other file is in the root, above every layer.
                    _ => drop(faults.insert(format!("{name} imports {} from above", meaning.join("::")))),
                }
                // It would hide where names come from.
                if paths.names.contains(&("*".into(), index)) {
                    faults.insert(format!("{name} imports all of {}", meaning.join("::")));
                }
            }
        }
    }
    // Between the top modules, then between what they hold, and so on down to files.
    for depth in 1..=files.keys().map(Vec::len).max().unwrap_or(0) {
        faults.extend(cycle(&imports, depth));
    }
    faults
}

fn cycle(imports: &Graph, depth: usize) -> Option<String> {
    let group = |file: &Segments| file[..depth.min(file.len())].to_vec();
    let mut graph = Graph::new();
    for (file, targets) in imports {
        graph
            .entry(group(file))
            .or_default()
            .extend(targets.iter().map(group).filter(|to| *to != group(file)));
    }
    // Once all that leads nowhere is gone, any walk ends in a cycle.
    while let Some(end) =
        graph.keys().find(|from| !graph[*from].iter().any(|to| graph.contains_key(to))).cloned()
    {
        graph.remove(&end);
    }
    let mut walk = vec![graph.keys().next()?];
    loop {
        let next = graph[*walk.last()?].iter().find(|to| graph.contains_key(*to))?;
        if let Some(start) = walk.iter().position(|seen| *seen == next) {
            let mut names: Vec<_> = walk[start..].iter().map(|module| module.join("::")).collect();
            // From its first name, wherever the walk came in.
            let first = (0..names.len()).min_by_key(|at| &names[*at])?;
            names.rotate_left(first);
            names.push(names[0].clone());
            return Some(format!("a cycle: {}", names.join(" -> ")));
        }
        walk.push(next);
    }
}

fn module_of(file: &str) -> Segments {
    file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').map(String::from).collect()
}

#[test]
fn every_import_points_down_and_none_closes_a_cycle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let file = path.strip_prefix(&root).unwrap().to_str().unwrap();
        if file.ends_with(".rs") && file != "lib.rs" {
            files.insert(module_of(file), fs::read_to_string(&path).unwrap());
        }
    }
    let found: BTreeSet<_> = files.keys().map(|module| module[0].as_str()).collect();
    assert_eq!(found, LAYERS.concat().into_iter().collect(), "each top module belongs to one layer");
    assert_eq!(faults(&files), BTreeSet::new());
}

#[test]
fn a_fault_is_found_however_it_is_written() {
    let others = [
        ("http/mod.rs", ""),
        ("search/mod.rs", "mod b; mod c; pub use self::b::B;"),
        ("search/c.rs", "use super::b::B;"),
        ("documents/mod.rs", "mod x; mod y;"),
        ("documents/x.rs", "use crate::search::c::C;"),
        ("documents/y.rs", ""),
        ("store/mod.rs", ""),
    ];
    let (up, with_sibling) =
        ("search::b imports http::App from above", "a cycle: search::b -> search::c -> search::b");
    for (source, expected) in [
        ("use crate::store::Tx; // crate::http::App", ""),
        (r#"const A: &str = "crate::http::App"; mod tests { use super::*; }"#, ""),
        ("use crate::{store::{self, Tx}, http::App as A};", up),
        ("fn f() { select! { a = super::super::http::App => {} } }", up),
        ("mod tests { use super::super::super::http::App; }", up),
        ("fn f() { crate::main() }", "search::b imports main from above"),
        ("use super::c::C;", with_sibling),
        ("use super::B;", "a cycle: search -> search::b -> search"),
        ("use crate::documents::y::Y;", "a cycle: documents -> search -> documents"),
        ("use crate::store::*;", "search::b imports all of store"),
        ("use sqlx::query;", "search::b uses sqlx"),
        ("use crate as root; fn f(_: root::http::App) {}", up),
    ] {
        let files = others
            .iter()
            .chain([&("search/b.rs", source)])
            .map(|(file, source)| (module_of(file), source.to_string()))
            .collect();
        let faults = faults(&files);
        assert!(
            if expected.is_empty() { faults.is_empty() } else { faults.contains(expected) },
            "{source}: {faults:?}"
        );
    }
}
