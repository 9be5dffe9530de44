//! SQLite. All of the holes' SQL is in this folder.

mod access;
mod arrivals;
mod asks;
mod assets;
mod card_tables;
mod cards;
mod columns;
mod documents;
mod files;
mod folders;
mod history;
mod holes;
mod journal;
mod links;
mod numbering;
mod open;
pub mod passage_ids;
mod passage_index;
mod passages;
mod questions;
mod rewrites;
mod rows;
mod search;
mod sessions;
mod texts;
mod trash;
mod tx;

pub use rabbithole_sqlite::{Durability, Turn};

pub use self::{
    asks::{AskKind, AskRow, AttemptRow, Naming},
    holes::HoleFilter,
    journal::Alteration,
    links::{BacklinkRow, CitationRow, LinkTarget},
    open::Store,
    passage_index::{NewPassage, StaleCard, Unembedded},
    passages::{Corpus, DocumentSpan, LONG_TEXT_BYTES, OPENING_BYTES, PassageRow},
    questions::{GradeRow, QuestionRow},
    rows::{
        AssetRow, CardKey, CardRow, CountedHole, DocumentRow, FileRow, HoleRow, UnansweredAsk, VersionRow,
    },
    search::Index,
    sessions::{RESPONDER_SHIM, SessionRow},
    trash::BranchRow,
    tx::Tx,
};
