//! Word processor files, slides, spreadsheets and EPUB, parsed by anydoc.
//!
//! anydoc's own markdown leaves out embedded images, so we write its document model ourselves.

mod to_html;

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use anydoc::ConvertError;
use anydoc::model::{Block, CellSlot, inlines_to_plain_text};
use regex::Regex;
use zip::ZipArchive;

use super::{html, markdown, sheet};
use crate::assets::Assets;
use crate::{Document, ExtractError, Format, Result, markup, title};

const UNPACKED_BYTES: u128 = 1 << 30;
const METADATA_BYTES: u64 = 1 << 20;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], name: &str, assets: &mut Assets) -> Result<Document> {
    use anydoc::Format::{Doc, Epub, Excel, Odp, Ods, Ppt, Pptx};

    let mut archive = bytes.starts_with(b"PK").then(|| open_archive(bytes, name)).transpose()?;
    let parser = match anydoc::Format::from_bytes(bytes) {
        Some(parser) => parser,
        None if archive.is_some() => {
            let hint = "Unpack it and open a file from inside, or export the document as PDF or DOCX.";
            return Err(ExtractError::unsupported(name, "a zip archive", hint));
        }
        None if has_encrypted_package(bytes) => return Err(ExtractError::password_protected(name)),
        None => Doc,
    };
    let model = anydoc::to_document(bytes, parser).map_err(|error| explain(error, name))?;
    let format = match parser {
        Excel | Ods => Format::Spreadsheet,
        Ppt | Pptx | Odp => Format::Slides,
        Epub => Format::Epub,
        _ => Format::Word,
    };
    let markdown = match format {
        Format::Spreadsheet => sheets(&model.blocks),
        _ => html::to_markdown(
            &to_html::to_html(&model, assets).ok_or_else(|| ExtractError::too_much_text(name))?,
        ),
    };
    let title = archive.as_mut().and_then(title_property).or_else(|| markdown::heading(&markdown));
    Ok(Document::new(format, title, markdown))
}

fn open_archive<'a>(bytes: &'a [u8], name: &str) -> Result<Archive<'a>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))
        .map_err(|_| ExtractError::damaged(name, "its zip container is cut short or corrupt"))?;
    if archive.decompressed_size().is_some_and(|size| size > UNPACKED_BYTES) {
        return Err(ExtractError::too_large(name, "it unpacks to more than 1 GiB"));
    }
    if (0..archive.len()).any(|index| archive.by_index_raw(index).is_ok_and(|entry| entry.encrypted())) {
        return Err(ExtractError::password_protected(name));
    }
    Ok(archive)
}

/// Office wraps a file that has a password in an OLE container with this stream.
fn has_encrypted_package(bytes: &[u8]) -> bool {
    let stream_name: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    memchr::memmem::find(bytes, &stream_name).is_some()
}

fn explain(error: ConvertError, name: &str) -> ExtractError {
    match error {
        ConvertError::Encrypted => ExtractError::password_protected(name),
        ConvertError::ResourceLimit { detail, .. } => ExtractError::too_large(name, detail),
        ConvertError::Unsupported(what) => ExtractError::unsupported(
            name,
            &format!("an office file of an unusual kind ({what})"),
            "Export it as PDF or DOCX.",
        ),
        error => ExtractError::damaged(name, error),
    }
}

fn title_property(archive: &mut Archive) -> Option<String> {
    static TITLE: LazyLock<Regex> = LazyLock::new(|| Regex::new("<dc:title[^>]*>([^<]*)</").unwrap());
    let part = ["docProps/core.xml", "meta.xml"].into_iter().find_map(|part| archive.index_for_name(part))?;
    let mut xml = String::new();
    archive.by_index(part).ok()?.take(METADATA_BYTES).read_to_string(&mut xml).ok()?;
    title::from_metadata(&dom_query::Document::fragment(&TITLE.captures(&xml)?[1]).text())
}

/// A workbook's blocks are its sheets' names and grids.
fn sheets(blocks: &[Block]) -> String {
    let write = |block: &Block| match block {
        Block::Table(table) => {
            sheet::to_markdown(table.grid.iter().map(|row| row.iter().map(cell_text).collect()).collect())
        }
        Block::Heading { .. } => format!("## {}\n", markup::escape(&block_text(block))),
        _ => super::text::to_markdown(&block_text(block)),
    };
    blocks.iter().map(write).collect::<Vec<_>>().join("\n")
}

fn cell_text(slot: &CellSlot) -> String {
    match slot {
        CellSlot::Origin(cell) => blocks_text(&cell.blocks),
        CellSlot::Covered { .. } => String::new(),
    }
}

fn blocks_text(blocks: &[Block]) -> String {
    blocks.iter().map(block_text).collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn block_text(block: &Block) -> String {
    match block {
        Block::Heading { content, .. } | Block::Paragraph(content) => inlines_to_plain_text(content),
        Block::List(list) => list.items.iter().map(|item| blocks_text(&item.blocks) + "\n").collect(),
        Block::Table(table) => table.grid.iter().flatten().map(|slot| cell_text(slot) + "\n").collect(),
        Block::BlockQuote(blocks) => blocks_text(blocks),
        Block::CodeBlock { text, .. } | Block::Math(text) => text.clone(),
        Block::Rule => String::new(),
    }
}
