//! Source code, as a fence with its language.

use crate::{Document, Format, markup};

/// Each language with the extensions, file names and interpreters that mean it.
const LANGUAGES: &[(&str, &str)] = &[
    ("asm", "asm s"),
    ("bash", "sh bash zsh ksh dash bashrc zshrc"),
    ("bibtex", "bib"),
    ("c", "c h"),
    ("clojure", "clj cljs edn"),
    ("cmake", "cmake cmakelists.txt"),
    ("cpp", "cc cpp cxx hh hpp hxx cu ino"),
    ("csharp", "cs"),
    ("css", "css"),
    ("dart", "dart"),
    ("diff", "diff patch"),
    ("dockerfile", "dockerfile containerfile"),
    ("dos", "bat cmd"),
    ("elixir", "ex exs"),
    ("elm", "elm"),
    ("erlang", "erl hrl"),
    ("fish", "fish"),
    ("fortran", "f f90 f95"),
    ("fsharp", "fs fsx"),
    ("glsl", "glsl vert frag"),
    ("go", "go"),
    ("graphql", "graphql gql"),
    ("groovy", "groovy gradle jenkinsfile"),
    ("haskell", "hs"),
    ("hcl", "hcl tf"),
    ("html", "vue svelte astro erb"),
    ("ini", "ini cfg conf env properties service editorconfig gitconfig"),
    ("java", "java"),
    ("javascript", "js mjs cjs jsx node"),
    ("json", "json jsonc jsonl ndjson geojson ipynb"),
    ("julia", "jl julia"),
    ("kotlin", "kt kts"),
    ("latex", "tex sty cls"),
    ("lean", "lean"),
    ("less", "less"),
    ("lisp", "lisp el"),
    ("lua", "lua"),
    ("makefile", "mk makefile gnumakefile justfile"),
    ("nim", "nim"),
    ("nix", "nix"),
    ("objectivec", "m mm"),
    ("ocaml", "ml mli"),
    ("perl", "pl pm perl"),
    ("php", "php"),
    ("powershell", "ps1 psm1"),
    ("protobuf", "proto"),
    ("python", "py pyi pyw python"),
    ("r", "r rscript"),
    ("ruby", "rb ruby gemfile rakefile"),
    ("rust", "rs"),
    ("scala", "scala sbt"),
    ("scheme", "scm rkt"),
    ("scss", "scss sass"),
    ("solidity", "sol"),
    ("sql", "sql"),
    ("swift", "swift"),
    ("text", "gitignore dockerignore gitattributes lock"),
    ("toml", "toml"),
    ("typescript", "ts tsx mts cts deno"),
    ("verilog", "v sv"),
    ("vim", "vim vimrc"),
    ("xml", "xml xsd xsl plist rss atom csproj"),
    ("yaml", "yaml yml"),
    ("zig", "zig"),
];

pub fn read(source: &str, language: &str) -> Document {
    // Blank lines at the start stay, so that every line keeps its number.
    let blank_lines = &source[..source.len() - source.trim_start_matches('\n').len()];
    Document::new(
        Format::Code,
        None,
        markup::fence(source, language).replacen('\n', &format!("\n{blank_lines}"), 1),
    )
}

/// The language that the file's name or first line gives away.
pub fn language(name: &str, extension: &str, text: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    // A page called "python" or "go" is not a program, so a bare name counts only if it is a build file's.
    let is_build_file = name.ends_with("file") || name == "cmakelists.txt";
    named(&name).filter(|_| is_build_file).or_else(|| named(extension)).or_else(|| announced(text))
}

fn named(word: &str) -> Option<&'static str> {
    LANGUAGES
        .iter()
        .find(|(_, words)| words.split(' ').any(|known| known == word))
        .map(|(language, _)| *language)
}

fn announced(text: &str) -> Option<&'static str> {
    let first_line = text.lines().next()?.to_lowercase();
    if first_line.starts_with("#!/") || first_line.starts_with("#! /") {
        let mut words = first_line
            .split(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| word.len() > 1 && *word != "env");
        return Some(words.find_map(named).unwrap_or("text"));
    }
    let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(5).collect();
    let openings = [("<?xml", "xml"), ("<?php", "php"), ("{\"", "json"), ("[{\"", "json")];
    openings.into_iter().find(|(start, _)| opening.starts_with(start)).map(|(_, language)| language)
}
