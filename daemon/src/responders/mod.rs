//! Responders: agents that live in the daemon.
//!
//! Each has a session on every hole for each ask that it answers at once, and claims asks from the
//! same queue as any agent. It never waits in a call, so no ask is offered to it: `duty` picks them.

pub mod answer;
mod command;
mod dialect;
pub mod discovery;
pub mod duty;
mod enrolment;
pub mod forwarding;
pub mod health;
mod prompt;
pub mod registry;
pub mod speaking;
mod title;
