//! anydoc's document model as HTML, from which the markdown is written.

use std::collections::HashMap;

use anydoc::model::{
    AssetId, Block, CellSlot, Document, ImageSource, Inline, LinkTarget, List, MarkerKind, Style, Table,
    checkbox_text,
};
use rabbithole_wire::limits::CONTENT_BYTES;

use crate::assets::Assets;
use crate::formats::html::{FOOTNOTE_MARK, FOOTNOTE_TEXT, escape, formula};

/// `None` when the text alone is over the limit, so that converting it would be wasted.
pub fn to_html(document: &Document, assets: &mut Assets) -> Option<String> {
    let mut writer = Writer {
        document,
        assets,
        addresses: HashMap::new(),
        cited: Vec::new(),
        html: String::new(),
        text_bytes: 0,
    };
    writer.blocks(&document.blocks);
    writer.footnotes();
    (writer.text_bytes <= CONTENT_BYTES).then_some(writer.html)
}

struct Writer<'a> {
    document: &'a Document,
    assets: &'a mut Assets,
    addresses: HashMap<AssetId, Option<String>>,
    /// The ids of footnotes, in the order of their first mention.
    cited: Vec<&'a str>,
    html: String,
    text_bytes: usize,
}

impl<'a> Writer<'a> {
    fn element(&mut self, tag: &str, attributes: &str, content: impl FnOnce(&mut Self)) {
        self.html.extend(["<", tag, " ", attributes, ">"]);
        content(self);
        self.html.extend(["</", tag, ">"]);
    }

    fn text(&mut self, text: &str) {
        self.text_bytes += text.len();
        if self.text_bytes <= CONTENT_BYTES {
            self.html.push_str(&escape(text));
        }
    }

    fn blocks(&mut self, blocks: &'a [Block]) {
        for block in blocks {
            match block {
                Block::Heading { level, content, .. } => {
                    self.element(&format!("h{}", level.clamp(&1, &6)), "", |w| w.inlines(content));
                }
                Block::Paragraph(content) => self.element("p", "", |w| w.inlines(content)),
                Block::List(list) => self.list(list),
                Block::Table(table) => self.table(table),
                Block::BlockQuote(blocks) => self.element("blockquote", "", |w| w.blocks(blocks)),
                Block::CodeBlock { lang, text } => {
                    let language = attribute("data-language", lang.as_deref().unwrap_or_default());
                    self.element("pre", &language, |w| w.text(text));
                }
                Block::Rule => self.html.push_str("<hr>"),
                Block::Math(tex) => self.element("p", "", |w| w.html.push_str(&formula(tex, true))),
            }
        }
    }

    /// The first paragraph goes bare, which keeps a list tight.
    fn item(&mut self, label: Option<String>, blocks: &'a [Block]) {
        self.element("li", "", |w| {
            if let Some(label) = label {
                w.text(&format!("{label} "));
            }
            match blocks {
                [Block::Paragraph(content), rest @ ..] => {
                    w.inlines(content);
                    w.blocks(rest);
                }
                _ => w.blocks(blocks),
            }
        });
    }

    /// Markdown counts only in digits, so "a." and "2.1" become the first word of a bullet.
    fn list(&mut self, list: &'a List) {
        let counted =
            list.marker == MarkerKind::Decimal && list.items.iter().all(|item| item.marker_label.is_none());
        self.element(if counted { "ol" } else { "ul" }, &attribute("start", &list.start.to_string()), |w| {
            for (index, item) in list.items.iter().enumerate() {
                let ordinal = || list.marker.label(list.start.saturating_add(index as u64));
                w.item(
                    item.marker_label.clone().or_else(|| (list.ordered() && !counted).then(ordinal)),
                    &item.blocks,
                );
            }
        });
    }

    fn table(&mut self, table: &'a Table) {
        self.element("table", "", |w| {
            for row in &table.grid {
                w.element("tr", "", |w| {
                    for slot in row {
                        let blocks = if let CellSlot::Origin(cell) = slot { &cell.blocks[..] } else { &[] };
                        w.element("td", "", |w| w.blocks(blocks));
                    }
                });
            }
        });
    }

    fn inlines(&mut self, inlines: &'a [Inline]) {
        // Word splits a run wherever it was edited or spell-checked, often inside a word.
        let style =
            |inline: &Inline| if let Inline::Text { style, .. } = inline { Some(*style) } else { None };
        for run in inlines.chunk_by(|a, b| style(a) == style(b)) {
            let Style { bold, italic, strike, code } = style(&run[0]).unwrap_or_default();
            let tags = [(strike, "del"), (bold, "strong"), (italic, "em"), (code, "code")];
            let tags = tags.iter().filter(|(applies, _)| *applies).map(|(_, tag)| tag);
            self.html.extend(tags.clone().map(|tag| format!("<{tag}>")));
            run.iter().for_each(|inline| self.inline(inline));
            self.html.extend(tags.rev().map(|tag| format!("</{tag}>")));
        }
    }

    fn inline(&mut self, inline: &'a Inline) {
        match inline {
            Inline::Text { text, .. } => self.text(text),
            Inline::Link { content, target: LinkTarget::External(address) } => {
                self.element("a", &attribute("href", address), |w| w.inlines(content));
            }
            // Bookmarks and neighbouring files do not come along, so these links would lead nowhere.
            Inline::Link { content, .. } => self.inlines(content),
            Inline::Anchor(_) => {}
            Inline::Image { alt, source } => match self.address(source) {
                Some(address) => self.html.push_str(&format!(
                    "<img {} {}>",
                    attribute("src", &address),
                    attribute("alt", alt)
                )),
                None => self.text(alt),
            },
            Inline::NoteRef(id) => {
                let index = self.cited.iter().position(|cited| cited == id).unwrap_or_else(|| {
                    self.cited.push(id);
                    self.cited.len() - 1
                });
                self.element(FOOTNOTE_MARK, &attribute("number", &(index + 1).to_string()), |w| w.text("*"));
            }
            Inline::LineBreak => self.html.push_str("<br>"),
            Inline::Math(tex) => self.html.push_str(&formula(tex, false)),
            Inline::Checkbox(checked) => self.text(&format!("{} ", checkbox_text(*checked))),
        }
    }

    fn address(&mut self, source: &ImageSource) -> Option<String> {
        match source {
            ImageSource::External(address) => Some(address.clone()),
            ImageSource::Asset(id) => {
                // LibreOffice keeps a picture of each table on a slide, beside the table itself.
                let image = self
                    .document
                    .assets
                    .get(id.0)
                    .filter(|image| !image.origin_part.contains("TablePreview"))?;
                self.addresses
                    .entry(*id)
                    .or_insert_with(|| self.assets.add(&image.origin_part, &image.bytes))
                    .clone()
            }
            ImageSource::Unavailable => None,
        }
    }

    fn footnotes(&mut self) {
        let notes: HashMap<_, _> =
            self.document.notes.iter().map(|note| (note.id.as_str(), &note.blocks[..])).collect();
        // A note may cite another, which lengthens the list as it is written.
        let mut number = 0;
        while let Some(id) = self.cited.get(number) {
            let blocks = notes.get(id).copied().unwrap_or_default();
            number += 1;
            self.element(FOOTNOTE_TEXT, &attribute("number", &number.to_string()), |w| w.blocks(blocks));
        }
    }
}

fn attribute(name: &str, value: &str) -> String {
    format!(r#"{name}="{}""#, escape(value))
}
