//! Prepares a page for the search for its article, which would otherwise take good content for clutter.

use dom_query::{Document as Dom, NodeRef};

use super::escape;

const NEVER_CONTENT: &str = "script:not([type='application/ld+json']), style, template, base, svg, iframe, button, \
    select, textarea, dialog, .headerlink, .mw-editsection, .hash-link, .header-anchor, a.anchor:empty, \
    .linenos, .lineno, .line-numbers-rows, td.gutter, td.rouge-gutter, td.lntd:first-child, \
    pre .ln, pre .lnt, pre .line-number, pre .linenumber, pre .code-line-number, pre .gutter";

/// Real content is never nested this deep, but unclosed tags are.
const DEEPEST_WRAPPER: usize = 48;
const DEEPEST_ELEMENT: usize = 96;
const LONGEST_TEXT_BYTES: usize = 16 << 10;
/// A `div` with more children than this is not there only to wrap one of them.
const MOST_WRAPPED: usize = 16;

pub fn is_wrapper(tag: &str) -> bool {
    matches!(tag, "div" | "font" | "section" | "center")
}

/// Moves what is too deep out beside its parent: the search for the article slows with the cube of the depth.
pub fn limit_depth(page: &Dom) {
    let mut pending: Vec<_> = page.body().map(|body| (body, 0)).into_iter().collect();
    while let Some((node, depth)) = pending.pop() {
        let lift = depth >= DEEPEST_ELEMENT
            || (depth >= DEEPEST_WRAPPER && node.node_name().is_some_and(|tag| is_wrapper(&tag)));
        for child in node.children().into_iter().rev() {
            if lift {
                node.insert_after(&child);
            }
            pending.push((child, depth + usize::from(!lift)));
        }
    }
}

/// Cuts long texts into neighbouring nodes: finding formulas, and writing `&` as HTML, each slow with the
/// square of a node's length.
pub fn limit_texts(page: &Dom) {
    for node in page.root().descendants().iter().filter(|node| node.is_text()) {
        let text = node.text();
        if text.len() <= LONGEST_TEXT_BYTES {
            continue;
        }
        let mut rest = &*text;
        while rest.len() > LONGEST_TEXT_BYTES {
            let longest = &rest[..rest.floor_char_boundary(LONGEST_TEXT_BYTES)];
            // Where it is least likely to be inside a formula.
            let end = ["\n\n", ". ", " "]
                .iter()
                .filter_map(|gap| Some(longest.rfind(gap)? + gap.len()))
                .find(|end| *end > longest.len() / 2);
            let (piece, after) = rest.split_at(end.unwrap_or(longest.len()));
            node.insert_before(&page.tree.new_text(piece));
            rest = after;
        }
        node.replace_with(&page.tree.new_text(rest));
    }
}

pub fn tidy(page: &Dom) {
    page.select(NEVER_CONTENT).remove();
    page.select("pre").nodes().iter().for_each(flatten_code);
    page.select("img").nodes().iter().for_each(load_lazy_image);
    page.select("h1, h2, h3, h4, h5, h6").nodes().iter().for_each(simplify_heading);
}

/// Narrows a body to what it marks as its main part, and drops its menus unless it has nothing else.
pub fn remove_navigation(body: &Dom) {
    body.select("script, noscript, [hidden]").remove();
    let main = body.select_single("main, [role=main]");
    if !main.text().trim().is_empty() {
        body.select("body").set_html(main.html());
    }
    let navigation = body.select("nav, [role=navigation], body > footer, body > aside");
    if navigation.text().trim().len() < body.text().trim().len() {
        navigation.remove();
    }
}

/// Highlighters wrap code in elements with classes such as `comment`, which look like a comment section.
fn flatten_code(pre: &NodeRef) {
    let mut code = String::new();
    collect_code(pre, &mut code);
    let language = language(pre).unwrap_or_default();
    // Its wrappers go too: a small `div` with little prose in it would be cleared away.
    let outermost = std::iter::successors(Some(*pre), wrapper_of).take(4).last().unwrap_or(*pre);
    outermost.replace_with_html(format!(
        r#"<pre data-language="{}"><code>{}</code></pre>"#,
        escape(&language),
        escape(&code)
    ));
}

/// The `div` around a node, unless it has other text.
fn wrapper_of<'a>(node: &NodeRef<'a>) -> Option<NodeRef<'a>> {
    let parent = node.parent().filter(|parent| parent.has_name("div"))?;
    let is_alone = parent.children_it(false).nth(MOST_WRAPPED).is_none()
        && parent.children_it(false).all(|child| child.id == node.id || child.text().trim().is_empty());
    is_alone.then_some(parent)
}

fn collect_code(node: &NodeRef, code: &mut String) {
    for child in node.children_it(false) {
        if child.is_text() {
            code.push_str(&child.text());
        }
        collect_code(&child, code);
        if child.has_name("br") || (child.has_name("div") && !code.ends_with('\n')) {
            code.push('\n');
        }
    }
}

fn language(pre: &NodeRef) -> Option<String> {
    const PREFIXES: [&str; 4] = ["language-", "lang-", "highlight-source-", "highlight-"];
    let code = pre.element_children().into_iter().filter(|child| child.has_name("code"));
    code.chain([*pre]).chain(pre.ancestors_it(Some(2))).find_map(|node| {
        let classes = node.attr_or("class", "");
        let prefixed = classes
            .split_whitespace()
            .find_map(|class| PREFIXES.iter().find_map(|prefix| class.strip_prefix(prefix)));
        let declared = node.attr("data-language").or_else(|| node.attr("data-lang"));
        let language = declared.as_deref().or(prefixed).or(classes.strip_prefix("sourceCode "))?;
        Some(language.chars().take_while(|c| c.is_ascii_alphanumeric() || "+#-".contains(*c)).collect())
    })
}

fn load_lazy_image(image: &NodeRef) {
    let deferred =
        ["data-src", "data-original", "data-lazy-src"].into_iter().find_map(|name| image.attr(name));
    if let Some(source) = deferred {
        image.set_attr("src", &source);
    } else if !image.has_attr("src")
        && let Some(source) = image.attr_or("srcset", "").split_whitespace().next()
    {
        image.set_attr("src", source.trim_end_matches(','));
    }
}

/// A heading that links to itself, or has a class such as `header`, would be taken for a menu.
fn simplify_heading(heading: &NodeRef) {
    heading.remove_attrs(&["class", "id"]);
    for link in heading.descendants().iter().filter(|node| node.is("a[href^='#']")) {
        if link.text().chars().any(char::is_alphanumeric) {
            link.rename("span");
            link.remove_all_attrs();
        } else {
            link.remove_from_parent();
        }
    }
}
