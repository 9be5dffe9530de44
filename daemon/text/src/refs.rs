//! The short names by which a model cites a passage.
//!
//! A ref is worked out from the card's id and a place in its text, so no edit, index or import can orphan it.

use sha2::{Digest, Sha256};

/// Without the letters that a model or a person takes for digits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const HANDLE_CHARS: usize = 4;

/// Cards of one hole seldom share a handle, and then the quoted words tell them apart.
pub fn handle(node_id: &str) -> String {
    let digest = Sha256::digest(node_id);
    digest[..HANDLE_CHARS].iter().map(|byte| ALPHABET[*byte as usize % ALPHABET.len()] as char).collect()
}

/// For the passage that starts at this byte of the card's markdown.
pub fn for_passage(node_id: &str, start: usize) -> String {
    format!("{}.{start:x}", handle(node_id))
}

/// The handle and the start. The start only chooses among copies of the words, so it may be garbled.
pub fn parse(reference: &str) -> (&str, Option<usize>) {
    let (handle, start) = reference.split_once('.').unwrap_or((reference, ""));
    (handle, usize::from_str_radix(start, 16).ok())
}
