//! Fresh ids and times.

use std::time::Duration;

use jiff::Timestamp;

pub fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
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
