//! What one card says of another: citations of exact words, and links to whole cards.

use macro_rules_attribute::apply;

use crate::Anchor;

/// A link of the form `[text](cite:REF "exact words")`, as the daemon found it.
#[apply(record)]
pub struct Citation {
    /// As written: a passage's `ref` or a card's id.
    #[serde(rename = "ref")]
    pub reference: String,
    pub quote: String,
    /// The words are in the source. That does not mean that they prove the claim.
    pub verified: bool,
    /// The source, if the reference names a card.
    pub node_id: Option<String>,
    /// The source's, if that is a folder's file and so may be in no outline.
    pub title: Option<String>,
    pub page: Option<u32>,
    /// Why it is not verified, in a sentence for the person.
    pub problem: Option<String>,
    /// The earlier version of the source that had the words, when an edit has removed them.
    pub version: Option<u32>,
    /// The words as the source has them, with their surroundings. Left out of outlines and changes.
    pub anchor: Option<Anchor>,
}

/// In the order of the text.
#[apply(record)]
pub struct Citations {
    pub citations: Vec<Citation>,
}

/// A card whose text links to another, as `[text](card:NODE)` or, from another hole, `[text](card:HOLE/NODE)`.
#[apply(record)]
pub struct Backlink {
    pub hole_id: String,
    pub hole_title: String,
    pub node_id: String,
    pub title: String,
}

#[apply(record)]
pub struct Backlinks {
    pub backlinks: Vec<Backlink>,
}
