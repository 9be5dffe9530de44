//! Configuration.

mod file;
mod live;
mod program;
mod remote_hosts;
mod responder;

pub use self::{
    file::Settings,
    live::LiveSettings,
    program::Program,
    remote_hosts::record_remote_host,
    responder::{Backend, Definition, responder_id},
};
