//! Puts into plain runs what anydoc would drop or misread in a DOCX: symbols, non-breaking hyphens, hidden text and comments.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use roxmltree::{Document as Xml, Node};

use super::container::{self, Archive};
use super::xml::{all, attribute, child, text};
use crate::formats::html::escape;

/// The Symbol font's characters from 0x20 and from 0xA0.
const SYMBOLS: [(u32, &str); 2] = [
    (0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    (0xa0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"),
];
/// A part with none of these needs no parsing.
const SIGNS: [&str; 5] = ["Symbol", "w:sym ", "noBreakHyphen", "w:vanish", "commentReference"];

pub struct Word {
    comments: HashMap<String, String>,
    hidden_styles: HashSet<String>,
    pub notes: BTreeSet<&'static str>,
}

type Edit = (Range<usize>, String);

impl Word {
    pub fn new(archive: &mut Archive) -> Self {
        let [comments, styles] = ["word/comments.xml", "word/styles.xml"]
            .map(|path| container::part(archive, path).unwrap_or_default());
        let [comments, styles] = [&comments, &styles].map(|xml| Xml::parse(xml).ok());
        let comment = |comment: Node| {
            let words: Vec<_> = all(comment, "p").map(text).collect();
            let by = attribute(comment, "author").map(|author| format!(" by {author}")).unwrap_or_default();
            Some((attribute(comment, "id")?.to_owned(), format!("[Comment{by}: {}]", words.join(" "))))
        };
        let hiding = styles
            .iter()
            .flat_map(|xml| all(xml.root(), "style"))
            .filter(|style| vanishes(*style) == Some(true));
        Self {
            comments: comments
                .iter()
                .flat_map(|xml| all(xml.root(), "comment"))
                .filter_map(comment)
                .collect(),
            hidden_styles: hiding.filter_map(|style| attribute(style, "styleId").map(String::from)).collect(),
            notes: BTreeSet::new(),
        }
    }

    pub fn rewrite(&mut self, source: &str) -> Option<String> {
        if self.hidden_styles.is_empty() && !SIGNS.iter().any(|sign| source.contains(sign)) {
            return None;
        }
        let xml = Xml::parse(source).ok()?;
        let runs = all(xml.root(), "r").filter(|run| source[run.range()].starts_with("<w:"));
        let mut edits: Vec<_> = runs.flat_map(|run| self.edit_run(run)).collect();
        edits.sort_by_key(|(range, _)| range.start);
        (!edits.is_empty()).then(|| rabbithole_text::splice(source, edits))
    }

    fn edit_run(&mut self, run: Node) -> Vec<Edit> {
        let paragraph = run.ancestors().find(|node| node.tag_name().name() == "p");
        let style = |of: Option<Node>, properties, name| {
            let id = attribute(child(child(of?, properties)?, name)?, "val")?;
            self.hidden_styles.contains(id).then_some(true)
        };
        let is_hidden =
            vanishes(run).or(style(Some(run), "rPr", "rStyle")).or(style(paragraph, "pPr", "pStyle"))
                == Some(true);
        let font = child(run, "rPr").and_then(|properties| attribute(child(properties, "rFonts")?, "ascii"));
        let plain = |words: &str| format!(r#"<w:t xml:space="preserve">{}</w:t>"#, escape(words));
        let edit = |part: Node| {
            let words = match part.tag_name().name() {
                "t" | "sym" | "noBreakHyphen" if is_hidden => {
                    self.notes.insert("Text that the document hides is left out.");
                    String::new()
                }
                "t" if font == Some("Symbol") => {
                    part.text()?.chars().map(|c| symbol(c.into()).unwrap_or(c)).collect()
                }
                "noBreakHyphen" => "-".into(),
                "sym" => {
                    let code = u32::from_str_radix(attribute(part, "char")?, 16).ok()?;
                    let known = symbol(code).filter(|_| attribute(part, "font") == Some("Symbol"));
                    self.notes.extend(
                        known
                            .is_none()
                            .then_some("Each □ stands for a character of a picture font, such as Wingdings."),
                    );
                    known.unwrap_or('□').into()
                }
                // After its paragraph, so that no sentence is broken.
                "commentReference" => {
                    let (comment, end) = (self.comments.get(attribute(part, "id")?)?, paragraph?.range().end);
                    return Some((end..end, format!("<w:p><w:r>{}</w:r></w:p>", plain(comment))));
                }
                _ => return None,
            };
            Some((part.range(), plain(&words)))
        };
        run.children().filter_map(edit).collect()
    }
}

/// None if its own properties do not say.
fn vanishes(holder: Node) -> Option<bool> {
    let vanish = child(child(holder, "rPr")?, "vanish")?;
    Some(!matches!(attribute(vanish, "val"), Some("0" | "false" | "off")))
}

/// Word stores the font's codes as they are, or moved up into the private use area.
fn symbol(code: u32) -> Option<char> {
    let code = if code >> 8 == 0xf0 { code & 0xff } else { code };
    SYMBOLS.iter().find_map(|(first, characters)| characters.chars().nth(code.checked_sub(*first)? as usize))
}
