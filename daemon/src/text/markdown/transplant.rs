//! Readying a card to stand among others in another program, leaving every other byte as its author wrote it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};
use rabbithole_text::markdown::front_matter;

use super::{
    html::{self, HtmlTag},
    maths,
    syntax::{escape, parse},
};
use crate::text::splice;

/// The HTML blocks that a blank line does not end.
const HTML_ENDINGS: [(&str, &str); 8] = [
    ("<pre", "</pre>"),
    ("<script", "</script>"),
    ("<style", "</style>"),
    ("<textarea", "</textarea>"),
    ("<?", "?>"),
    ("<!--", "-->"),
    ("<![cdata[", "]]>"),
    ("<!", ">"),
];

/// Where a link or an image is to point instead.
pub enum Target {
    Address(String),
    /// A link label that the caller defines.
    Label(String),
    /// Only its words stay.
    Nowhere,
}

struct Link {
    source: Range<usize>,
    address: String,
    kind: LinkType,
    label: String,
}

struct Transplant<'a, Resolve> {
    markdown: &'a str,
    /// Makes footnotes and link labels the card's own.
    prefix: String,
    resolve: Resolve,
    edits: Vec<(Range<usize>, String)>,
}

/// No front matter, addresses passed through `resolve`, footnotes and link labels made its own by `number`,
/// and no fence or comment left open.
pub fn transplant(markdown: &str, number: usize, resolve: impl FnMut(&str) -> Option<Target>) -> String {
    let markdown =
        markdown[front_matter(markdown).map_or(0, |(_, end)| end)..].trim_start_matches('\n').trim_end();
    let prefix = if number > 0 { format!("{number}-") } else { String::new() };
    let mut card = Transplant { markdown, prefix, resolve, edits: Vec::new() };
    let masked = maths::masked(markdown);
    let parser = parse(&masked);
    for (_, definition) in parser.reference_definitions().iter() {
        card.definition(definition.span.clone(), &definition.dest);
    }
    let (mut open_links, mut read_to) = (Vec::new(), 0);
    for (event, source) in parser.into_offset_iter() {
        for tag in html::tags(markdown, &event, &source) {
            card.tag(&tag, matches!(event, Event::Start(_)).then_some(source.end));
        }
        let words_end = std::mem::replace(&mut read_to, source.end);
        match event {
            Event::Start(
                Tag::Image { dest_url, link_type, id, .. } | Tag::Link { dest_url, link_type, id, .. },
            ) => {
                read_to = source.start;
                let (address, label) = (dest_url.into_string(), id.into_string());
                open_links.push(Link { source, address, kind: link_type, label });
            }
            Event::End(TagEnd::Image | TagEnd::Link) => {
                read_to = open_links.pop().and_then(|link| card.link(link, words_end)).unwrap_or(read_to);
            }
            Event::FootnoteReference(_) | Event::Start(Tag::FootnoteDefinition(_)) => card.own(source, "[^"),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) if source.end == markdown.len() => {
                card.close_fence(source.start);
            }
            Event::Start(Tag::HtmlBlock) if source.end == markdown.len() => card.close_html(source.start),
            _ => {}
        }
    }
    splice(markdown, card.edits)
}

impl<Resolve: FnMut(&str) -> Option<Target>> Transplant<'_, Resolve> {
    fn find(&self, source: &Range<usize>, text: &str) -> Option<usize> {
        Some(source.start + self.markdown.get(source.clone())?.find(text)?)
    }

    /// Prefixes the label that follows `opener`.
    fn own(&mut self, source: Range<usize>, opener: &str) {
        let label = self.find(&source, opener).map(|at| at + opener.len());
        self.edits.extend(label.map(|at| (at..at, self.prefix.clone())));
    }

    /// Where `old` is spelt with escapes, `whole` replaces all of `source`.
    fn readdress(&mut self, source: Range<usize>, old: &str, new: &str, whole: String) {
        let at = self.find(&source, old).filter(|_| !old.is_empty());
        self.edits.push(at.map_or((source, whole), |at| (at..at + old.len(), new.into())));
    }

    fn definition(&mut self, source: Range<usize>, address: &str) {
        match (self.resolve)(address) {
            // Each of its uses is rewritten.
            Some(Target::Label(_) | Target::Nowhere) => return self.edits.push((source, String::new())),
            Some(Target::Address(new)) => {
                let label_end = self.find(&source, "]:").unwrap_or(source.end);
                self.readdress(label_end..source.end, address, &new, format!("]: {new}"));
            }
            None => {}
        }
        self.own(source, "[");
    }

    /// Returns where the link ends, unless it is a bare address.
    fn link(&mut self, Link { source, address, kind, label }: Link, words_end: usize) -> Option<usize> {
        if matches!(kind, LinkType::Autolink | LinkType::Email) {
            return None;
        }
        let lacks_brackets = kind == LinkType::Collapsed && !self.markdown[..source.end].ends_with("[]");
        let end = source.end + if lacks_brackets { 2 } else { 0 };
        let tail = self.find(&(words_end..end), "]")?..end;
        match (self.resolve)(&address) {
            Some(Target::Label(label)) => self.edits.push((tail, format!("][{label}]"))),
            Some(Target::Nowhere) => {
                let opener = source.start..self.find(&source, "[")? + 1;
                self.edits.extend([(opener, String::new()), (tail, String::new())]);
            }
            Some(Target::Address(new)) if kind == LinkType::Inline => {
                self.readdress(tail, &address, &new, format!("]({new})"));
            }
            _ if kind == LinkType::Inline || self.prefix.is_empty() => {}
            _ if kind == LinkType::Reference => self.own(tail, "["),
            _ => self.edits.push((tail, format!("][{}{label}]", self.prefix))),
        }
        Some(end)
    }

    fn tag(&mut self, tag: &HtmlTag, block_end: Option<usize>) {
        let markdown = self.markdown;
        let is_image = markdown[tag.name.clone()].eq_ignore_ascii_case("img");
        let Some(address) = tag.attribute(markdown, if is_image { "src" } else { "href" }) else { return };
        let edit = match (self.resolve)(&markdown[address.value.clone()]) {
            None => return,
            Some(Target::Address(new)) => (address.value, new),
            // HTML has no labels, so the image becomes markdown's, which within a block takes blank lines.
            Some(Target::Label(label)) if is_image => {
                let alt = tag.attribute(markdown, "alt").map_or("", |alt| &markdown[alt.value]);
                let image = format!("![{}][{label}]", escape(alt));
                match block_end {
                    None => (tag.source.clone(), image),
                    Some(end) => {
                        let rest = markdown[tag.source.end..end].trim_start();
                        (tag.source.start..end - rest.len(), format!("\n\n{image}\n\n"))
                    }
                }
            }
            Some(_) => (address.source, String::new()),
        };
        self.edits.push(edit);
    }

    fn close_html(&mut self, start: usize) {
        let block = self.markdown[start..].trim_start().to_ascii_lowercase();
        let ending = HTML_ENDINGS.iter().find(|(opening, _)| block.starts_with(opening));
        if let Some((_, ending)) = ending.filter(|(_, ending)| !block.contains(ending)) {
            self.edits.push((self.markdown.len()..self.markdown.len(), format!("\n{ending}")));
        }
    }

    fn close_fence(&mut self, start: usize) {
        let (above, block) = self.markdown.split_at(start);
        let fence = &block[..block.len() - block.trim_start_matches(['`', '~']).len()];
        let is_closed = block.rsplit_once('\n').is_some_and(|(_, last)| last.trim().starts_with(fence));
        // One inside a list or a quote ends with that.
        if (above.is_empty() || above.ends_with('\n')) && !is_closed {
            self.edits.push((self.markdown.len()..self.markdown.len(), format!("\n{fence}")));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::markdown::{headings::under_title, maths::with_dollars};

    fn resolve(address: &str) -> Option<Target> {
        match address.split_once(':')? {
            ("asset", name) => Some(Target::Address(format!("assets/{name}"))),
            ("shared", name) => Some(Target::Label(name.into())),
            ("gone", _) => Some(Target::Nowhere),
            _ => None,
        }
    }

    #[test]
    fn a_transplanted_card_keeps_to_itself() {
        for (markdown, expected) in [
            ("---\nurl: x\n---\n\nText\n", "Text"),
            ("![asset:a.png](asset:a.png) `asset:a.png`", "![asset:a.png](assets/a.png) `asset:a.png`"),
            ("![a][r]\n\n[r]: asset:a.png", "![a][7-r]\n\n[7-r]: assets/a.png"),
            (r#"[a](asset:b\_c) [d](asset:e "asset:e")"#, r#"[a](assets/b_c) [d](assets/e "asset:e")"#),
            ("<img src=\"asset:a.png\">", "<img src=\"assets/a.png\">"),
            ("Fact[^1]\n\n[^1]: Source", "Fact[^7-1]\n\n[^7-1]: Source"),
            ("````rust\nlet x", "````rust\nlet x\n````"),
            ("Text\n\n<!-- a\n\nb", "Text\n\n<!-- a\n\nb\n-->"),
            ("<PRE>a</PRE>", "<PRE>a</PRE>"),
            ("```\ncode\n```", "```\ncode\n```"),
            ("$f[a](asset:b)$ <https://a.example>", "$f[a](asset:b)$ <https://a.example>"),
            ("![](shared:s) [![*a*](shared:s 't')](asset:b)", "![][s] [![*a*][s]](assets/b)"),
            ("![a][r] ![r][] ![r]\n\n[r]: shared:s", "![a][s] ![r][s] ![r][s]\n\n"),
            ("An <img alt='a*' src=shared:s> here", r"An ![a\*][s] here"),
            ("<div><img\n src='shared:s'>\n     </div>", "<div>\n\n![][s]\n\n</div>"),
            (r"[\[1\]](gone:a) <a href='gone:a'>b</a>", r"\[1\] <a>b</a>"),
            ("[`]`][r]\n\n[r]: gone:a", "`]`\n\n"),
        ] {
            assert_eq!(transplant(markdown, 7, resolve), expected);
        }
    }

    const PARTS: &str = concat!(
        r"(\\[\[\]()]|\\begin\{cases\}|\\end\{cases\}|```math\n|\[r\]|\[\]|\]\((shared|gone|asset):é\)|\n\[r\]: gone:a\n",
        r"|<img src=shared:s>|<h1>|\n===|\n# |[!\[\]$`\\\n\r\t >^é界-]){0,30}"
    );

    proptest! {
        #[test]
        fn rewriting_any_markdown_keeps_its_words(markdown in PARTS) {
            let card = format!("{markdown}\n\nThe last words.");
            let moved = transplant(&card, 7, resolve);
            prop_assert!(under_title(&moved, "é", 3).contains("The last words."));
            prop_assert!(with_dollars(&moved).contains("The last words."));
        }
    }
}
