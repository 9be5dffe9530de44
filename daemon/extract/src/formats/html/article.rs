//! What a page says of its own content. Losing a section is worse than keeping a menu, so that comes before any guess.

use dom_query::{Document as Dom, NodeRef};

use super::escape;

const AROUND_CONTENT: &str = "nav, [role=navigation], [role=search], [role=banner], [role=contentinfo], [role=dialog], \
    script, noscript, [hidden], [style*='display:none'], [style*='display: none'], .sidebar, .navbox, .noprint";
/// An article is the page's content if it has this share of the text, and else only one of several teasers.
const ARTICLE_SHARE: f32 = 0.5;

/// Shows what the page's scripts would: every tab's panel, and parts that were streamed in late.
pub fn reveal(page: &Dom) {
    for part in page.select("div[hidden][id^='S:']").nodes() {
        let number: String =
            part.attr_or("id", "").chars().skip(2).filter(char::is_ascii_alphanumeric).collect();
        part.remove_all_attrs();
        if let Some(slot) = page
            .select_single(&format!("template[id='B:{number}'], template[id='P:{number}']"))
            .nodes()
            .first()
        {
            slot.insert_before(part);
        }
    }
    let (tabs, panels) = (page.select("[role=tab]"), page.select("[role=tabpanel]"));
    // Tabs and panels are paired by their order, which needs as many of each.
    let are_paired = tabs.length() == panels.length();
    for (index, panel) in panels.nodes().iter().enumerate() {
        panel.remove_all_attrs();
        if are_paired {
            panel.prepend_html(format!("<p><b>{}</b></p>", escape(tabs.nodes()[index].text().trim())));
        }
    }
    if are_paired {
        tabs.remove();
    }
}

/// What the page marks as its article or its main part, if that has `shortest` bytes of text.
pub fn marked(body: &Dom, shortest: usize) -> Option<Dom> {
    let length = |node: &NodeRef| node.text().split_whitespace().map(|word| word.len() + 1).sum::<usize>();
    body.select(AROUND_CONTENT).remove();
    let main = body.select_single("main, [role=main]").nodes().first().copied();
    let whole = length(&main.or(body.body())?);
    let articles = body.select("article:not(article article)");
    let article = articles
        .nodes()
        .iter()
        .copied()
        .find(|article| length(article) as f32 > whole as f32 * ARTICLE_SHARE);
    article.or(main).filter(|part| length(part) >= shortest).map(|part| Dom::from(part.html()))
}

/// For the guess, which takes any aside, and a section called "comments" or "related-work", for clutter.
pub fn protect(page: &Dom) {
    page.select("section[id]:has(> h2), section[id]:has(> h3)").remove_attr("id");
    for note in page
        .select("aside[role=note], aside[class*=callout], aside[class*=note], aside[class*=admonition]")
        .nodes()
    {
        note.remove_all_attrs();
        note.rename("blockquote");
    }
}
