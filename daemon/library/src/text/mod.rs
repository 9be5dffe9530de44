//! From markdown to chunks, and from any text to index terms.

mod chunks;
mod outline;
mod terms;

pub use rabbithole_text::{is_stop_word, terms};

pub use self::{
    chunks::{Landmark, Place, chunk, placed_chunks, with_context},
    outline::{Heading, headings},
    terms::{index_terms, prominent, written_terms},
};

pub fn iso_time(milliseconds: i64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default())
}

/// `HH:MM:SS`
pub fn clock(seconds: u64) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
