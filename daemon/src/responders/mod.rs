//! Responders: agents that live in the daemon.
//!
//! Each has one session on every hole, for as long as it is in the settings, and claims asks from the
//! same queue as any agent. It never waits in a call, so no ask is offered to it: `duty` picks them.

pub mod answer;
mod command;
pub mod duty;
mod enrolment;
pub mod forwarding;
pub mod health;
mod prompt;
pub mod registry;
mod title;
