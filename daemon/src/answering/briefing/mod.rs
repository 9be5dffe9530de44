//! What an agent is told, cut to what its host will let it read. The question's own thread comes first.

mod budget;
mod card;
mod closing;
mod context;
mod evidence;
mod grounds;
mod ingest;
mod location;
mod notes;
mod prompts;
mod quizzes;
mod reading;
mod rehydration;
mod request;
mod sections;
mod subject;
mod thread;

pub use self::{
    closing::session_closed,
    ingest::fit_ingest,
    prompts::spell_out,
    reading::read,
    request::Briefer,
    thread::{WithThread, with_thread},
};
