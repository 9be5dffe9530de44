//! `rh research`, run by the daemon for the page.

use macro_rules_attribute::apply;

#[apply(choice)]
#[derive(Default)]
pub enum ResearchSources {
    #[default]
    Web,
    Library,
    Both,
}

#[apply(record)]
pub struct NewResearch {
    pub id: Option<String>,
    pub topic: String,
    pub sources: Option<ResearchSources>,
}

/// It is under way until it has a `hole_id` or an `error`.
#[apply(record)]
pub struct Research {
    pub id: String,
    pub topic: String,
    /// What has been done so far, in sentences.
    pub steps: Vec<String>,
    pub hole_id: Option<String>,
    pub error: Option<String>,
}

/// Newest first.
#[apply(record)]
pub struct Researches {
    pub research: Vec<Research>,
}
