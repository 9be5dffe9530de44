//! Whether each responder could answer.

use std::time::Duration;

use super::command;
use crate::{
    error::Result,
    settings::{Backend, LiveSettings},
};

const CHECK_WITHIN: Duration = Duration::from_secs(5);

/// For each responder, what was found or what is wrong. It spends nothing.
pub async fn check(settings: &LiveSettings) -> Vec<(String, Result<String, String>)> {
    let settings = settings.get();
    let checks = settings.responders.iter().map(async |definition| {
        let found = match &definition.backend {
            Backend::Endpoint(endpoint) => {
                async {
                    let service = definition.model(endpoint)?.service;
                    service.models(CHECK_WITHIN).await.map_err(|failure| failure.message)?;
                    Ok(format!("{} answers", service.address()))
                }
                .await
            }
            Backend::Command(program) => command::check(program),
        };
        (format!("Responder {}", definition.name), found)
    });
    futures_util::future::join_all(checks).await
}
