//! From a question to its answer: asks, the sessions of the agents that take them, and what those are told.

mod addressees;
pub mod answers;
pub mod asks;
#[cfg(test)]
mod asks_test;
pub mod attendance;
pub mod briefing;
#[cfg(test)]
pub mod fixture;
pub mod listen;
pub mod queue;
pub mod roster;
pub mod sessions;
pub mod upkeep;
