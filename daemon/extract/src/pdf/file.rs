//! Opening a PDF, and the checks that need none of its pages' contents.

use std::path::Path;

use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use memchr::memmem;

use crate::{ErrorKind, ExtractError, Result, files, title};

const MOST_PAGES: usize = rabbithole_wire::limits::PDF_PAGES;

pub struct PdfFile {
    pdf: Pdf,
    name: String,
}

/// Readers allow junk before the header, but so does a text that only mentions it: hence the trailer.
pub fn is_pdf(bytes: &[u8]) -> bool {
    let (head, tail) = (&bytes[..bytes.len().min(1024)], &bytes[bytes.len().saturating_sub(64)..]);
    head.trim_ascii_start().starts_with(b"%PDF-")
        || (memmem::find(head, b"%PDF-").is_some() && tail.trim_ascii_end().ends_with(b"%%EOF"))
}

impl PdfFile {
    pub fn open(path: &Path, name: &str) -> Result<Self> {
        let bytes = files::read_input(path, name)?;
        if !is_pdf(&bytes) {
            let hint = "Open it as a document instead.";
            return Err(ExtractError::new(ErrorKind::Unsupported, format!("“{name}” is not a PDF."), hint));
        }
        Self::parse(bytes, name)
    }

    pub fn parse(bytes: Vec<u8>, name: &str) -> Result<Self> {
        if is_cut_short(&bytes) {
            return Err(ExtractError::damaged(name, "the PDF stops before its end"));
        }
        let pdf = Pdf::new(bytes).map_err(|error| match error {
            LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
                ExtractError::password_protected(name)
            }
            LoadPdfError::Decryption(_) => ExtractError::unsupported(
                name,
                "a PDF with unusual encryption",
                "Print it to a new PDF and open that.",
            ),
            _ => ExtractError::damaged(name, "the PDF's structure cannot be read"),
        })?;
        match pdf.pages().len() {
            0 => Err(ExtractError::damaged(name, "the PDF has no pages")),
            1..=MOST_PAGES => Ok(Self { pdf, name: name.to_owned() }),
            count => Err(ExtractError::too_large(
                name,
                format!("it has {count} pages and the limit is {MOST_PAGES}"),
            )),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        self.pdf.data().as_ref()
    }

    pub fn page_count(&self) -> u32 {
        self.pdf.pages().len() as u32
    }

    pub fn page(&self, number: u32) -> Result<&Page<'_>> {
        let page = number.checked_sub(1).and_then(|index| self.pdf.pages().get(index as usize));
        page.ok_or_else(|| self.no_such_page(number))
    }

    pub fn no_such_page(&self, number: u32) -> ExtractError {
        let hint = format!("Choose pages from 1 to {}.", self.page_count());
        ExtractError::new(ErrorKind::OutOfRange, format!("“{}” has no page {number}.", self.name), hint)
    }

    pub fn title(&self) -> Option<String> {
        title::from_metadata(&decode_text_string(self.pdf.metadata().title.as_deref()?))
    }
}

/// hayro would salvage the pages of half a download, and the rest would be missing without a word.
fn is_cut_short(bytes: &[u8]) -> bool {
    memmem::rfind(bytes, b"startxref")
        .is_none_or(|trailer| memmem::find(&bytes[trailer..], b" obj").is_some())
}

fn decode_text_string(bytes: &[u8]) -> String {
    /// Where PDFDocEncoding differs from Latin-1, from 0x80 on.
    const HIGH_CODES: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.decode_with_bom_removal(bytes).0.into_owned();
    }
    let decode = |&byte: &u8| {
        byte.checked_sub(0x80).and_then(|index| HIGH_CODES.chars().nth(index.into())).unwrap_or(byte.into())
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(decode).collect(), str::to_owned)
}
