//! Fresh ids, secrets and times.

use std::time::Duration;

use jiff::Timestamp;
use sha2::{Digest, Sha256};

pub fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// The id that the same content always gets.
pub fn id_from(content: Sha256) -> String {
    let digest = content.finalize();
    uuid::Uuid::from_bytes(std::array::from_fn(|at| digest[at])).to_string()
}

pub fn now() -> String {
    format(Timestamp::now())
}

pub fn from_now(duration: Duration) -> String {
    format(Timestamp::now() + duration)
}

pub fn ago(duration: Duration) -> String {
    format(Timestamp::now() - duration)
}

/// The present moment as part of a file's name.
pub fn now_for_file() -> String {
    now().replace(':', "-")
}

/// Always with milliseconds, so that times sort as text.
pub fn format(time: Timestamp) -> String {
    format!("{time:.3}")
}

pub fn new_secret() -> String {
    format!("{}{}", uuid::Uuid::new_v4().simple(), uuid::Uuid::new_v4().simple())
}
