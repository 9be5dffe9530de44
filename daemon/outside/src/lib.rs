//! Clients for what is outside this machine. The daemon and `rh` share them, so they know neither.

pub mod chat;
pub mod fetch;
mod http;
pub mod local_models;
pub mod ollama;
pub mod openai;
mod reach;
pub mod retry;
pub mod search;
mod secret;
mod terms;
mod thinking;

pub use self::{
    http::{http_client, is_on_this_machine, is_web_address, root_cause},
    reach::Reach,
    secret::Secret,
};
