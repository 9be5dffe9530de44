//! Signed URLs for assets.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hmac::{Hmac, Mac};
use parking_lot::RwLock;
use rabbithole_wire::{AssetUrls, path_segment};
use sha2::Sha256;

use crate::{
    error::{Error, Result},
    stamps,
    store::{AssetRow, Durability, Store, Tx},
};

const SIGNING_KEY: &str = "asset_urls";

/// Liveness asset URLs, since an `<img>` cannot send a credential.
pub struct Signer(RwLock<Hmac<Sha256>>);

pub struct NewKey(Hmac<Sha256>);

impl Signer {
    pub async fn load(store: &Store) -> Result<Self> {
        let (mut tx, _turn) = store.write(Durability::Synced).await?;
        let key = tx.secret_or(SIGNING_KEY, &stamps::new_secret()).await?;
        tx.commit().await?;
        Ok(Self(RwLock::new(keyed(&key)?)))
    }

    /// Stores a new key. Adopting it, after the commit, ends every URL signed so far.
    pub async fn replace_key(&self, tx: &mut Tx) -> Result<NewKey> {
        let key = stamps::new_secret();
        tx.replace_secret(SIGNING_KEY, &key).await?;
        keyed(&key).map(NewKey)
    }

    pub fn adopt(&self, key: NewKey) {
        *self.0.write() = key.0;
    }

    pub fn asset_urls(&self, hole_id: &str, assets: Vec<AssetRow>) -> AssetUrls {
        let with_url = |AssetRow { name, file }| {
            let url = self.asset_url(hole_id, &name, &file);
            (name, url)
        };
        assets.into_iter().map(with_url).collect()
    }

    /// The signature covers the file too, so a replaced asset has a new URL.
    fn asset_url(&self, hole_id: &str, name: &str, file: &str) -> String {
        let signature = BASE64_URL_SAFE_NO_PAD.encode(self.mac(hole_id, name, file).finalize().into_bytes());
        format!("/api/v1/holes/{}/assets/{name}?signature={signature}", path_segment(hole_id))
    }

    pub fn accepts(&self, hole_id: &str, name: &str, file: &str, signature: &str) -> bool {
        let signature = BASE64_URL_SAFE_NO_PAD.decode(signature).unwrap_or_default();
        self.mac(hole_id, name, file).verify_slice(&signature).is_ok()
    }

    fn mac(&self, hole_id: &str, name: &str, file: &str) -> Hmac<Sha256> {
        self.0.read().clone().chain_update([hole_id, name, file].join("\n"))
    }
}

fn keyed(key: &str) -> Result<Hmac<Sha256>> {
    Hmac::new_from_slice(key.as_bytes()).map_err(Error::internal)
}
