//! A followed file that now holds another document is a scratch file.

use std::{collections::HashSet, time::Duration};

use crate::{
    cards::{find, versions},
    changes::Write,
    error::Result,
    stamps,
    store::{CardRow, FileRow, Tx},
    text,
};

/// An agent writes a scratch file, perhaps in several steps, shortly before it opens it.
const SCRATCH_WINDOW: Duration = Duration::from_secs(15 * 60);

/// For a card that has just been read from `path`. Returns what became of the documents that followed it.
pub async fn release_earlier(
    write: &mut Write,
    new: &CardRow,
    new_text: &str,
    path: &str,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let is_root = find::hole_anywhere(write, &new.hole_id).await?.root_id == new.id;
    let opened_as = if is_root { "hole" } else { "document" };
    for file in write.followed_files(Some(path)).await? {
        let mut card = write.card_by_key(file.card_key).await?;
        let hole = find::hole_anywhere(write, &card.hole_id).await?;
        let (noun, title) =
            if hole.root_id == card.id { ("hole", hole.title) } else { ("card", card.title.clone()) };
        let retitled_by_agent = new.author.is_some() && title != new.title;
        let Some(outcome) = go_back_if_reused(write, &mut card, new_text, retitled_by_agent).await? else {
            continue;
        };
        let problem =
            format!("The file was rewritten and opened as a new {opened_as}, so this {noun} {outcome}.");
        write.save_file(&FileRow { following: false, problem: Some(problem), ..file }).await?;
        let title = text::abbreviate(&title, 80);
        warnings.push(format!(
            "This file held another document when the {noun} “{title}” was opened from it, so that {noun} {outcome}."
        ));
    }
    Ok(warnings)
}

/// Shows the last text that was the document's own, and says so. Does nothing if the new text is an edit of it.
async fn go_back_if_reused(
    write: &mut Write,
    card: &mut CardRow,
    new_text: &str,
    retitled: bool,
) -> Result<Option<String>> {
    let last_card_at = last_card_made_on(write, card).await?;
    let recently = stamps::ago(SCRATCH_WINDOW);
    let (mut later_text, mut later_at) = (new_text.to_owned(), stamps::now());
    let (mut own, mut is_first_step) = (None, true);
    for number in write.version_numbers(card.key, u32::MAX, u32::MAX).await? {
        let Some(version) = write.version(card.key, number).await? else { continue };
        if version.markdown != later_text {
            let is_recent = later_at > recently;
            // A text that the person has made cards on is the document's own.
            if (!is_first_step && !is_recent) || last_card_at.as_ref() > Some(&later_at) {
                break;
            }
            if !is_edit(&version.markdown, &later_text) || (is_first_step && is_recent && retitled) {
                own = Some(number);
                break;
            }
            is_first_step = false;
        }
        (later_text, later_at) = (version.markdown, version.created_at);
    }
    let Some(own) = own else { return Ok(None) };
    let mut outcome = String::from("stopped following it");
    if own != card.version {
        outcome += &format!(" and went back to version {own}; the later text is among its versions");
        versions::show(write, card, own).await?;
        write.save_card(card).await?;
    }
    Ok(Some(outcome))
}

/// When, leaving out the hole's other documents and what grew from them.
async fn last_card_made_on(tx: &mut Tx, document: &CardRow) -> Result<Option<String>> {
    let (mut elsewhere, mut last) = (HashSet::new(), None);
    for card in tx.cards(&document.hole_id).await? {
        let is_another_document = card.document.is_some() && card.key != document.key;
        if is_another_document || card.parent_key.is_some_and(|parent| elsewhere.contains(&parent)) {
            elsewhere.insert(card.key);
        } else {
            last = last.max(Some(card.created_at));
        }
    }
    Ok(last)
}

/// An edit keeps at least half of the pairs of neighbouring words. Lines would not do: one changed
/// word changes a whole paragraph's line.
fn is_edit(before: &str, after: &str) -> bool {
    fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
        text.split_whitespace().zip(text.split_whitespace().skip(1))
    }
    let pairs_after: HashSet<_> = pairs(after).collect();
    pairs(before).filter(|pair| pairs_after.contains(pair)).count() * 2 >= pairs(before).count().max(1)
}
