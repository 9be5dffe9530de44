//! What one card says of another: citations of exact words, and links to whole cards.

mod checking;
#[cfg(test)]
mod checking_test;
mod quotes;
#[cfg(test)]
mod quotes_test;
mod reading;
mod sources;
mod verdicts;

pub use self::{
    checking::{catch_up, keep_checked},
    reading::{backlinks, citations, warnings, with_anchors},
};
