//! Adding and removing responders in `config.toml`, keeping the rest of the file as it is.

use std::{fs, io::Write, sync::Arc};

use rabbithole_home::Home;
use rabbithole_wire::{Responder, ResponderSettings, Responders};
use tokio::sync::Mutex;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::{enrolment, forwarding};
use crate::{
    answering::roster::Roster,
    changes::Database,
    error::{Error, Result},
    settings::{Definition, LiveSettings, Settings},
};

const KEY: &str = "responders";

/// The responders in the settings file.
#[derive(Clone)]
pub struct Registry {
    pub db: Database,
    pub roster: Arc<Roster>,
    pub home: Home,
    pub settings: LiveSettings,
}

impl Registry {
    pub async fn list(&self) -> Responders {
        let settings = self.settings.get();
        forwarding::ask_servers(&self.roster, &settings.responders).await;
        Responders { responders: settings.responders.iter().map(Definition::describe).collect() }
    }

    /// One of the same name is replaced, and keeps its place.
    pub async fn put(&self, new: ResponderSettings) -> Result<Responder> {
        let refused = |cause| Error::invalid(format!("That cannot be added: {cause}. Correct it."));
        let definition = Definition::try_from(new.clone()).map_err(refused)?;
        forwarding::ask_servers(&self.roster, std::slice::from_ref(&definition)).await;
        let table = toml_edit::ser::to_document(&new).map_err(Error::internal)?.into_table();
        self.edit(|tables, closing_comments| {
            match position(tables, &new.name).and_then(|at| tables.get_mut(at)) {
                Some(earlier) => {
                    earlier.clear();
                    earlier.extend(table);
                }
                None => {
                    let mut added = Table::from_iter(table);
                    added.decor_mut().set_prefix(std::mem::take(closing_comments) + "\n");
                    tables.push(added);
                }
            }
            Ok(())
        })
        .await?;
        Ok(definition.describe())
    }

    pub async fn remove(&self, name: &str) -> Result<()> {
        let unknown = || {
            Error::not_found(format!(
                "No responder is named {name:?}. `rabbitholectl responder list` names them."
            ))
        };
        self.edit(|tables, closing_comments| {
            let removed = tables.remove(position(tables, name).ok_or_else(unknown)?);
            // Comments above a table may be about what comes before it.
            let above = removed.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default();
            if above.contains('#') {
                closing_comments.insert_str(0, &format!("{}\n", above.trim_end()));
            }
            Ok(())
        })
        .await
    }

    /// `change` is given the tables, and the comments that end the file.
    async fn edit(&self, change: impl FnOnce(&mut ArrayOfTables, &mut String) -> Result<()>) -> Result<()> {
        static EDITING: Mutex<()> = Mutex::const_new(());
        let _editing = EDITING.lock().await;
        // It may be a link into a folder of dot files.
        let path = self.home.settings().canonicalize().unwrap_or_else(|_| self.home.settings());
        let unusable =
            |cause| Error::invalid(format!("{} cannot be used ({cause}). Correct it first.", path.display()));
        let before = Settings::text(&self.home).map_err(unusable)?;
        Settings::parse(&before).map_err(unusable)?;

        let mut document: DocumentMut = before.parse().map_err(Error::internal)?;
        let mut closing_comments = document.trailing().as_str().unwrap_or_default().to_owned();
        let item = document.entry(KEY).or_insert(Item::None);
        let mut tables = std::mem::take(item).into_array_of_tables().unwrap_or_default();
        change(&mut tables, &mut closing_comments)?;
        *item = Item::ArrayOfTables(tables);
        document.set_trailing(closing_comments);
        let after = document.to_string().replace("\r\n", "\n");
        let after = if before.contains("\r\n") { after.replace('\n', "\r\n") } else { after };

        // The file is made for its owner alone, as it may now hold a key.
        let save = || {
            let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(self.home.dir()))?;
            file.write_all(after.as_bytes())?;
            file.as_file().sync_all()?;
            fs::rename(file.path(), &path)
        };
        save().map_err(Error::storage)?;
        self.settings.reload(&self.home);
        enrolment::enrol(&self.db, &self.roster, &self.settings).await
    }
}

fn position(tables: &ArrayOfTables, name: &str) -> Option<usize> {
    tables.iter().position(|table| table.get("name").and_then(Item::as_str) == Some(name))
}
