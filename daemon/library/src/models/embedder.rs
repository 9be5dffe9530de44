//! Turning texts into vectors, here or at an endpoint.

use std::path::{Path, PathBuf};

use tokio::task::spawn_blocking;

use super::{
    Slot,
    network::{self, Urgency},
    remote::Remote,
};
use crate::{Result, store::Space};

pub enum Embedder {
    Local { folder: PathBuf, slot: Slot, query_prefix: String },
    Remote(Remote),
}

/// A query's vector, of length 1.
pub struct Embedded {
    pub space: Space,
    pub vector: Vec<f32>,
}

impl Embedder {
    /// The name of its space, found without loading the model.
    pub async fn model(&self) -> Result<String> {
        match self {
            Self::Local { folder, .. } => {
                let folder = folder.clone();
                spawn_blocking(move || network::identify(&folder)).await?
            }
            Self::Remote(remote) => Ok(remote.identity()),
        }
    }

    pub fn batch_size(&self) -> usize {
        match self {
            Self::Local { .. } => 8,
            // The most that Text Embeddings Inference takes by default.
            Self::Remote(_) => 32,
        }
    }

    /// Whether a query can be embedded without loading a model. If not, starts loading it.
    pub fn warm_up(&self) -> bool {
        match self {
            Self::Local { folder, slot, .. } => slot.warm_up(folder),
            Self::Remote(_) => true,
        }
    }

    pub async fn query(&self, text: &str) -> Result<Embedded> {
        let (model, mut vectors) = match self {
            Self::Local { folder, slot, query_prefix } => {
                embed_locally(slot, folder, vec![format!("{query_prefix}{text}")], Urgency::Awaited).await?
            }
            Self::Remote(remote) => (remote.identity(), vec![remote.query(text).await?]),
        };
        let vector = vectors.swap_remove(0);
        Ok(Embedded { space: Space { model, dimensions: vector.len() }, vector })
    }

    /// A text that the model refuses gets no vector.
    pub async fn passages(&self, texts: Vec<String>) -> Result<(Space, Vec<Option<Vec<f32>>>)> {
        match self {
            Self::Local { folder, slot, .. } => {
                let (model, vectors) = embed_locally(slot, folder, texts, Urgency::Background).await?;
                let space = Space { model, dimensions: vectors.first().map_or(0, Vec::len) };
                Ok((space, vectors.into_iter().map(Some).collect()))
            }
            Self::Remote(remote) => remote.passages(&texts).await,
        }
    }
}

async fn embed_locally(
    slot: &Slot,
    folder: &Path,
    texts: Vec<String>,
    urgency: Urgency,
) -> Result<(String, Vec<Vec<f32>>)> {
    let network = slot.load(folder).await?;
    let embed = move || {
        let vectors = texts.iter().map(|text| network.embed(text, urgency)).collect::<Result<_>>()?;
        Ok((network.identity.clone(), vectors))
    };
    spawn_blocking(embed).await?
}
