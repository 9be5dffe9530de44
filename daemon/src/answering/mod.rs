//! From a question to its answer: asks, the sessions of the agents that take them, and what those are told.

mod addressees;
#[cfg(test)]
mod addressees_test;
pub mod answers;
#[cfg(test)]
mod answers_test;
pub mod asks;
#[cfg(test)]
mod asks_test;
pub mod attendance;
pub mod briefing;
#[cfg(test)]
pub mod fixture;
pub mod following;
pub mod listen;
#[cfg(test)]
mod listen_test;
pub mod queue;
#[cfg(test)]
mod queue_test;
#[cfg(test)]
mod rewriting_test;
pub mod roster;
mod scope;
pub mod sessions;
#[cfg(test)]
mod sessions_test;
pub mod upkeep;
#[cfg(test)]
mod upkeep_test;
