//! Who may come in by the port: sign-in codes and credentials.

use std::{net::SocketAddr, path::PathBuf};

use rabbithole_wire::{ErrorCode, Link, SignedIn, SignedOut, path_segment};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::{
    changes::{Database, Dismissal},
    error::{Error, Result},
    settings::LiveSettings,
    stamps,
    store::Durability,
};

/// Where the daemon can be reached.
#[derive(Clone)]
pub struct Addresses {
    pub origin: String,
    pub socket: PathBuf,
    /// Where the library is served to other machines, if it is.
    pub library: Option<SocketAddr>,
}

pub async fn new_link(
    db: &Database,
    settings: &LiveSettings,
    origin: &str,
    hole_id: Option<&str>,
) -> Result<Link> {
    let code = Uuid::new_v4().simple().to_string();
    let mut write = db.write(Durability::Committed).await?;
    write.add_code(&hash(&code), &stamps::from_now(settings.get().link_lifetime)).await?;
    let mut path = String::new();
    if let Some(id) = hole_id {
        let root_id = write.hole(id).await?.unwrap_or_default().root_id;
        // The hint lets the page fetch its PDF reader while it signs in.
        let is_pdf = write.card(id, &root_id).await?.is_some_and(|root| root.pdf.is_some());
        path = format!("h/{}{}", path_segment(id), if is_pdf { "?pdf" } else { "" });
    }
    write.commit().await?;
    Ok(Link { url: format!("{origin}/{path}#code={code}") })
}

pub async fn sign_in(db: &Database, code: &str) -> Result<SignedIn> {
    let mut write = db.write(Durability::Synced).await?;
    if !write.spend_code(&hash(code)).await? {
        let message = "This link was used before or has expired. Run `rabbitholectl resume` for a new one.";
        return Err(Error::new(ErrorCode::Unauthorized, message));
    }
    let credential = stamps::new_secret();
    write.add_credential(&hash(&credential)).await?;
    write.commit().await?;
    Ok(SignedIn { credential })
}

/// Revokes every browser, every link not yet used and every signed URL.
pub async fn sign_out(db: &Database) -> Result<SignedOut> {
    let mut write = db.write(Durability::Synced).await?;
    let signed_out = write.revoke_credentials().await?;
    let key = db.signer.replace_key(&mut write).await?;
    // Its own task: a caller that hangs up must not leave a revoked tab connected.
    let db = db.clone();
    tokio::spawn(async move {
        write.commit().await?;
        db.signer.adopt(key);
        db.feed.dismissals.send(Dismissal::SignedOut).ok();
        Ok(SignedOut { signed_out })
    })
    .await?
}

pub async fn check_credential(db: &Database, credential: Option<&str>) -> Result<()> {
    match credential {
        Some(credential) if db.read().await?.has_credential(&hash(credential)).await? => Ok(()),
        _ => Err(Error::new(
            ErrorCode::Unauthorized,
            "This browser is not signed in. Run `rabbitholectl resume` and open the link it gives.",
        )),
    }
}

fn hash(secret: &str) -> String {
    format!("{:x}", Sha256::digest(secret))
}
