//! The error type, which the library shares.

pub use rabbithole_error::{Error, Result};
