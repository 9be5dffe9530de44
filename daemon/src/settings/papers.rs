//! Where papers are looked up.

use serde::Deserialize;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PaperServices {
    arxiv_url: Option<String>,
    openalex_url: Option<String>,
}

fn base<'a>(setting: &'a Option<String>, usual: &'a str) -> &'a str {
    setting.as_deref().unwrap_or(usual).trim_end_matches('/')
}

impl PaperServices {
    pub fn arxiv(&self) -> &str {
        base(&self.arxiv_url, "https://arxiv.org")
    }

    /// The public service has its API on a host of its own.
    pub fn arxiv_api(&self) -> &str {
        base(&self.arxiv_url, "https://export.arxiv.org")
    }

    pub fn openalex(&self) -> &str {
        base(&self.openalex_url, "https://api.openalex.org")
    }
}
