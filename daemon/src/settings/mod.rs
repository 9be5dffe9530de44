//! Configuration.

pub mod editing;
mod file;
mod live;
mod papers;
mod program;
mod remote_hosts;
mod responder;

pub use self::{
    file::Settings,
    live::LiveSettings,
    papers::PaperServices,
    program::Program,
    remote_hosts::record_remote_host,
    responder::{Backend, Definition, responder_id},
};
