//! The types that cross the daemon's API. No I/O happens here.
//!
//! Fields may be added, never removed or renamed: shims outlive upgrades.

/// A JSON object whose absent fields are left out.
macro_rules! record {
    ($item:item) => {
        #[serde_with::skip_serializing_none]
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
        $item
    };
}

/// A JSON string with a fixed set of values.
macro_rules! choice {
    ($item:item) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "snake_case")]
        $item
    };
}

/// A JSON object told apart by its `type` field.
macro_rules! message {
    ($item:item) => {
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(tag = "type", rename_all = "snake_case")]
        $item
    };
}

mod agents;
mod asks;
pub mod checks;
mod daemon;
mod documents;
mod events;
mod holes;
pub mod json;
pub mod library;
pub mod limits;
mod links;
mod live;
mod nodes;
mod research;
mod responders;
mod review;
mod setup;
#[cfg(test)]
mod typescript;

pub use agents::*;
pub use asks::*;
pub use daemon::*;
pub use documents::*;
pub use events::*;
pub use holes::*;
pub use links::*;
pub use live::*;
pub use nodes::*;
pub use research::*;
pub use responders::*;
pub use review::*;
pub use setup::*;

fn is_false(value: &bool) -> bool {
    !value
}

/// Escapes an id or a name for use in a route.
pub fn path_segment(text: &str) -> impl std::fmt::Display {
    const ESCAPED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    percent_encoding::utf8_percent_encode(text, ESCAPED)
}
