//! Merging an index's segments in short turns of the writer, where FTS5 would do it all inside an insert.

use crate::{
    changes::{Database, Write},
    error::Result,
    store::{Durability, Index},
};

const MERGE_PAGES: u32 = 24;

pub async fn commit_and_merge(db: &Database, write: Write, index: Index) -> Result<()> {
    write.commit().await?;
    loop {
        let mut write = db.write(Durability::Committed).await?;
        if !write.merge_index(index, MERGE_PAGES).await? {
            return Ok(());
        }
        write.commit().await?;
    }
}
