//! Who may come in by the port: sign-in codes, credentials and signed URLs.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hmac::{Hmac, Mac};
use parking_lot::RwLock;
use rabbithole_wire::{ErrorCode, Link, SignedIn, SignedOut, path_segment};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::{
    app::{App, Dismissal},
    error::{Error, Result},
    stamps,
    store::{Durability, Store},
};

const SIGNING_KEY: &str = "asset_urls";

pub async fn new_link(app: &Arc<App>, hole_id: Option<&str>) -> Result<Link> {
    let code = Uuid::new_v4().simple().to_string();
    let mut write = app.write(Durability::Committed).await?;
    write.add_code(&hash(&code), &stamps::from_now(app.settings().link_lifetime)).await?;
    let mut path = String::new();
    if let Some(id) = hole_id {
        let root_id = write.hole(id).await?.unwrap_or_default().root_id;
        // The hint lets the page fetch its PDF reader while it signs in.
        let is_pdf = write.node(id, &root_id).await?.is_some_and(|root| root.pdf.is_some());
        path = format!("h/{}{}", path_segment(id), if is_pdf { "?pdf" } else { "" });
    }
    write.commit().await?;
    Ok(Link { url: format!("{}/{path}#code={code}", app.addresses.origin) })
}

pub async fn sign_in(app: &Arc<App>, code: &str) -> Result<SignedIn> {
    let mut write = app.write(Durability::Synced).await?;
    if !write.spend_code(&hash(code)).await? {
        let message = "This link was used before or has expired. Run `rabbitholectl resume` for a new one.";
        return Err(Error::new(ErrorCode::Unauthorized, message));
    }
    let credential = new_secret();
    write.add_credential(&hash(&credential)).await?;
    write.commit().await?;
    Ok(SignedIn { credential })
}

/// Revokes every browser, every link not yet used and every signed URL.
pub async fn sign_out(app: &Arc<App>) -> Result<SignedOut> {
    let key = new_secret();
    let mut write = app.write(Durability::Synced).await?;
    let signed_out = write.revoke_credentials().await?;
    write.replace_secret(SIGNING_KEY, &key).await?;
    // Its own task: a caller that hangs up must not leave a revoked tab connected.
    let app = app.clone();
    tokio::spawn(async move {
        write.commit().await?;
        *app.signer.0.write() = keyed(&key)?;
        app.dismissals.send(Dismissal::SignedOut).ok();
        Ok(SignedOut { signed_out })
    })
    .await?
}

pub async fn check_credential(app: &App, credential: Option<&str>) -> Result<()> {
    match credential {
        Some(credential) if app.read().await?.has_credential(&hash(credential)).await? => Ok(()),
        _ => Err(Error::new(
            ErrorCode::Unauthorized,
            "This browser is not signed in. Run `rabbitholectl resume` and open the link it gives.",
        )),
    }
}

fn new_secret() -> String {
    format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple())
}

fn hash(secret: &str) -> String {
    format!("{:x}", Sha256::digest(secret))
}

fn keyed(key: &str) -> Result<Hmac<Sha256>> {
    Hmac::new_from_slice(key.as_bytes()).map_err(Error::internal)
}

/// Signs asset URLs, since an `<img>` cannot send a credential.
pub struct Signer(RwLock<Hmac<Sha256>>);

impl Signer {
    pub async fn load(store: &Store) -> Result<Self> {
        let (mut tx, _turn) = store.write(Durability::Synced).await?;
        let key = tx.secret_or(SIGNING_KEY, &new_secret()).await?;
        tx.commit().await?;
        Ok(Self(RwLock::new(keyed(&key)?)))
    }

    /// The signature covers the file too, so a replaced asset has a new URL.
    pub fn asset_url(&self, hole_id: &str, name: &str, file: &str) -> String {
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
