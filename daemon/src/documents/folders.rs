//! A folder in a hole. Each file is read onto a shelf, where it feeds passages, and is a card once it is opened.

use std::{collections::HashMap, path::Path};

use rabbithole_text::fold;
use rabbithole_wire::{DocumentAdded, NodeKind, OpenFile, limits};
use sha2::{Digest, Sha256};
use tokio::{sync::Mutex, task::spawn_blocking};

use super::{
    following,
    listing::{self, Listed, Listing},
    opening::Opener,
    reading::{self, Document, Source},
};
use crate::{
    cards::{assets, find},
    changes::Write,
    error::{Error, Result},
    stamps,
    store::{CardKey, CardRow, DocumentRow, Durability, FileRow, Tx},
};

/// What one turn of the writer takes in, so that no ask notices it.
const TURN_FILES: usize = 16;
const TURN_BYTES: usize = 256 << 10;
/// Files that are worth a parser though nobody has opened them.
const DOCUMENTS: [&str; 8] = ["pdf", "ipynb", "docx", "pptx", "odt", "odp", "rtf", "epub"];

impl Opener {
    /// Brings one hole's folders up to date, or finishes those that the last daemon did not.
    pub async fn catch_up_with_folders(self, hole_id: Option<String>) {
        static READING: Mutex<()> = Mutex::const_new(());
        let work = async {
            let folders = self.db.read().await?.folders(hole_id.as_deref()).await?;
            for folder in folders {
                let _alone = READING.lock().await;
                self.read_folder(&folder).await?;
            }
            Result::<()>::Ok(())
        };
        work.await.unwrap_or_else(|error| tracing::warn!("a folder's files are out of date: {error}"));
    }

    async fn read_folder(&self, folder: &CardRow) -> Result<()> {
        let listing = self.list(folder).await?;
        let known = self.db.read().await?.folder_files(folder.key).await?;
        let known: HashMap<_, _> = known.into_iter().map(|file| (file.name.clone(), file)).collect();
        // One that was opened follows its file by itself.
        let is_due = |(name, listed): &(&String, &Listed)| {
            is_worth_reading(name, listed)
                && known.get(*name).is_none_or(|file| file.shelved && file.stamp != listed.stamp)
        };
        let mut due: Vec<_> = listing.files.iter().filter(is_due).map(|(name, _)| name).collect();
        due.sort_by_key(|name| is_document(name));

        let (mut turn, mut bytes) = (Vec::new(), 0);
        for name in due {
            // A file that cannot be read says why when it is opened.
            let Some(document) = self.read_unasked(&listing.root.join(name), name).await else { continue };
            bytes += if is_document(name) { TURN_BYTES } else { document.markdown.len() };
            turn.push(document);
            if turn.len() == TURN_FILES || bytes >= TURN_BYTES {
                self.shelve(folder, std::mem::take(&mut turn)).await?;
                bytes = 0;
            }
        }
        self.shelve(folder, turn).await?;
        for gone in known.values().filter(|file| file.shelved && !listing.files.contains_key(&file.name)) {
            let mut write = self.db.write(Durability::Committed).await?;
            write.drop_from_shelf(gone.key).await?;
            write.commit().await?;
        }

        let mut document = listing.into_document()?;
        // A folder with a digest has been read to its end.
        document.row.digest = Some(format!("{:x}", Sha256::digest(&document.markdown)));
        if folder.document.as_ref().is_some_and(|row| row.digest != document.row.digest) {
            let mut write = self.db.write(Durability::Committed).await?;
            following::replace_text(&mut write, &self.home, folder.key, document).await?;
            write.commit().await?;
        }
        Ok(())
    }

    async fn list(&self, folder: &CardRow) -> Result<Listing> {
        let root = folder.document.as_ref().and_then(|row| row.source_key.clone()).unwrap_or_default();
        let state_folder = self.home.dir().to_owned();
        spawn_blocking(move || listing::list(Path::new(&root), &state_folder)).await?
    }

    /// No parser is started for a picture or a program.
    async fn read_unasked(&self, path: &Path, name: &str) -> Option<Document> {
        if is_document(name) {
            return reading::read(&self.home, Source::InFolder(path.into(), name.into())).await.ok();
        }
        let (path, name) = (path.to_owned(), name.to_owned());
        let read = move || {
            let file = super::stamp::observe(&path);
            let markdown = listing::as_written(&path, &name).ok()??;
            Some(Document {
                markdown,
                row: DocumentRow { name: Some(name), file, ..Default::default() },
                ..Default::default()
            })
        };
        spawn_blocking(read).await.ok()?
    }

    async fn shelve(&self, folder: &CardRow, documents: Vec<Document>) -> Result<()> {
        if documents.is_empty() {
            return Ok(());
        }
        let mut write = self.db.write(Durability::Committed).await?;
        find::card(&mut write, &folder.hole_id, &folder.id).await?;
        let mut pdfs = Vec::new();
        for document in documents {
            pdfs.extend(self.put_on_shelf(&mut write, folder, document).await?);
        }
        write.commit().await?;
        for key in pdfs {
            self.pdf_texts.clone().fill(key).await;
        }
        Ok(())
    }

    /// Returns the card if it is a PDF whose text is yet to be extracted.
    async fn put_on_shelf(
        &self,
        write: &mut Write,
        folder: &CardRow,
        mut document: Document,
    ) -> Result<Option<CardKey>> {
        let name = document.row.name.clone().unwrap_or_default();
        let (id, file) = (id_of(folder, &name), document.row.file.take().unwrap_or_default());
        let (key, is_new_pdf) = match write.card(&folder.hole_id, &id).await? {
            Some(card) if !card.shelved => return Ok(None),
            // Marks on a PDF are places on its pages, so it stays the edition that was first read.
            Some(card) if card.pdf.is_some() || document.pdf.is_some() => (card.key, false),
            Some(card) => following::replace_text(write, &self.home, card.key, document)
                .await
                .map(|()| (card.key, false))?,
            None => {
                let mut card = CardRow::new(&folder.hole_id, id, Some(folder), NodeKind::Document, name);
                (card.shelved, card.pdf) = (true, document.pdf);
                card.notices = crate::input::non_empty(document.notices);
                write.insert_with_text(&mut card, &document.markdown).await?;
                write.save_document(card.key, &document.row).await?;
                if !document.assets.is_empty() {
                    assets::attach(write, &self.home, &card.hole_id, document.assets).await?;
                }
                (card.key, card.pdf.is_some())
            }
        };
        write.save_file(&FileRow { card_key: key, following: false, ..file }).await?;
        Ok(is_new_pdf.then_some(key))
    }

    /// Makes a card of it, reading it now if that has not been done yet.
    pub async fn open_file(&self, hole_id: &str, wanted: OpenFile) -> Result<DocumentAdded> {
        let node_id = match wanted.node_id {
            Some(id) => id,
            None => {
                let path =
                    wanted.path.ok_or_else(|| Error::invalid("Give the file's `path` or its `node_id`."))?;
                let (folder, name) =
                    find_file(&mut self.db.read().await?, hole_id, wanted.folder_id, &path).await?;
                let id = id_of(&folder, &name);
                if self.db.read().await?.card(hole_id, &id).await?.is_none() {
                    let root = folder
                        .document
                        .as_ref()
                        .and_then(|row| row.source_key.as_deref())
                        .ok_or_else(|| {
                            Error::not_found(
                                "This hole was imported without that file. Add its folder to the hole again.",
                            )
                        })?;
                    let document =
                        reading::read(&self.home, Source::InFolder(Path::new(root).join(&name), name))
                            .await?;
                    self.shelve(&folder, vec![document]).await?;
                }
                id
            }
        };
        let mut write = self.db.write(Durability::Committed).await?;
        find::hole(&mut write, hole_id).await?;
        let card = write.card(hole_id, &node_id).await?.filter(CardRow::is_in_folder);
        let card = card.ok_or_else(|| find::no_such_card(&node_id))?;
        match card.trashed_with {
            Some(key) if key == card.key => write.restore_subtree(hole_id, key).await?,
            Some(_) => return Err(find::no_such_card(&node_id)),
            None if card.shelved => write.unshelve(card.key).await?,
            None => {}
        }
        write.commit().await?;
        Ok(DocumentAdded { hole_id: hole_id.into(), node_id, warnings: None })
    }
}

/// The same for as long as the file has that path.
fn id_of(folder: &CardRow, name: &str) -> String {
    stamps::id_from(Sha256::new_with_prefix(&folder.id).chain_update(name))
}

fn is_document(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| DOCUMENTS.contains(&&*fold(extension)))
}

/// Lock files and minified code would only crowd out what people wrote.
fn is_worth_reading(name: &str, listed: &Listed) -> bool {
    let is_generated = [".lock", "-lock.json", "-lock.yaml", ".min.js", ".min.css", ".map", ".svg"]
        .iter()
        .any(|end| name.ends_with(end));
    is_document(name) || !is_generated && listed.bytes <= limits::FOLDER_FILE_BYTES as u64
}

/// Only a path that a folder lists is ever opened.
async fn find_file(
    tx: &mut Tx,
    hole_id: &str,
    first: Option<String>,
    path: &str,
) -> Result<(CardRow, String)> {
    find::hole(tx, hole_id).await?;
    let mut folders = tx.documents(hole_id).await?;
    folders.retain(CardRow::is_folder);
    folders.sort_by_key(|folder| Some(&folder.id) != first.as_ref());
    let path = path.trim_start_matches("./");
    let ending = format!("/{path}");
    for folder in folders {
        let listed = tx.body(folder.key).await?;
        let names = || {
            listed.lines().filter(|line| {
                !line.starts_with("```") && !line.split('/').any(|part| matches!(part, "" | ".."))
            })
        };
        let found: Vec<_> = match names().find(|name| *name == path) {
            Some(name) => vec![name],
            None => names().filter(|name| name.ends_with(&ending)).take(2).collect(),
        };
        match found[..] {
            [] => {}
            [name] => return Ok((folder, name.into())),
            _ => {
                return Err(Error::invalid(format!(
                    "Several files end in {path}, such as {}. Pick one in the folder's tree.",
                    found.join(" and ")
                )));
            }
        }
    }
    Err(Error::not_found(format!(
        "No folder of this hole has the file {path}. Look for it in the folder's tree."
    )))
}
