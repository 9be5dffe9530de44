//! Scripted servers on loopback, in place of outside services.

use std::sync::Arc;

use axum::{
    Router,
    body::{Bytes, to_bytes},
    extract::Request,
    response::{IntoResponse, Response},
};
use parking_lot::Mutex;
use rabbithole_library::{Endpoint, Secret};
use serde_json::Value;
use tokio::{net::TcpListener, sync::watch};

pub const KEY: &str = "sk-not-for-logs";

#[derive(Clone)]
pub struct Call {
    /// Counting from 0.
    pub number: usize,
    pub path: String,
    pub authorization: Option<String>,
    pub body: Bytes,
}

pub struct Server {
    pub url: String,
    calls: Arc<Mutex<Vec<Call>>>,
    held: watch::Sender<bool>,
}

impl Server {
    pub async fn start<R: IntoResponse>(script: impl Fn(&Call) -> R + Clone + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { url, calls: Arc::default(), held: watch::Sender::new(false) };
        let (calls, mut held) = (server.calls.clone(), server.held.subscribe());
        let answer = move |request: Request| async move {
            let (head, body) = request.into_parts();
            let body = to_bytes(body, usize::MAX).await.unwrap();
            let authorization = head.headers.get("authorization").map(|value| value.to_str().unwrap().into());
            let call = Call { number: calls.lock().len(), path: head.uri.path().into(), authorization, body };
            calls.lock().push(call.clone());
            held.wait_for(|held| !held).await.map(drop).ok();
            let response: Response = script(&call).into_response();
            response
        };
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
        server
    }

    /// While held, calls are recorded but not answered.
    pub fn hold(&self, held: bool) {
        self.held.send_replace(held);
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().clone()
    }

    pub fn endpoint(&self, model: &str) -> Endpoint {
        Endpoint {
            url: Some(format!("{}/v1/", self.url)),
            model: Some(model.into()),
            key: Some(Secret::new(KEY)),
        }
    }
}

impl Call {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}
