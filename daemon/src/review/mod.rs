//! Review: a quiz that the person has answered comes back when they are about to forget it.

pub mod enrolling;
pub mod grading;
pub mod log;
mod schedule;
