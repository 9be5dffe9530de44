//! Finds a page's formulas, however they were typeset, and marks each with its TeX.

use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeRef};
use regex::{Captures, Match, Regex};

use super::{escape, formula};

pub fn mark(page: &Dom) {
    let loads_typesetter = page.select("script, link").nodes().iter().any(|node| {
        let html = node.html().to_lowercase();
        html.contains("mathjax") || html.contains("katex")
    });
    mark_delimited(page, loads_typesetter);

    // MathJax 2 keeps the source in a script, next to what it drew.
    let sources = page.select("script[type^='math/tex']");
    if sources.exists() {
        page.select(".MathJax_Preview, .MathJax_Display, .MathJax, .MathJax_SVG, .MathJax_CHTML").remove();
    }
    for script in sources.nodes() {
        script.replace_with_html(formula(&script.text(), script.attr_or("type", "").contains("display")));
    }

    page.select("table.ltx_eqn_table").nodes().iter().for_each(unfold_equations);
    for math in page.select("math").nodes() {
        // These hold the MathML together with a picture or glyphs of the same formula.
        let wrappers = math.ancestors(Some(4));
        let wrapper =
            wrappers.iter().rfind(|node| node.is(".katex, .katex-display, .mwe-math-element, mjx-container"));
        let display =
            math.is("[display=block]") || wrapper.is_some_and(|node| node.has_class("katex-display"));
        wrapper.unwrap_or(math).replace_with_html(formula(&source_of(math), display));
    }
}

/// LaTeXML, and so arXiv, lays out each equation as a row of a table, with its sides and its number in cells.
fn unfold_equations(table: &NodeRef) {
    let write = |row: NodeRef| {
        let all = |selector| row.descendants().into_iter().filter(move |node| node.is(selector));
        let sides: Vec<_> = all("math").map(|math| source_of(&math).replace(r"\displaystyle", "")).collect();
        let numbers = all(".ltx_tag")
            .map(|tag| format!(r" \tag{{{}}}", escape_tex(tag.text().trim().trim_matches(['(', ')']))));
        match sides.is_empty() {
            true => format!("<p>{}</p>", escape(&row.text())),
            false => {
                format!("<p>{}</p>", formula(&(sides.join(" ") + &numbers.take(1).collect::<String>()), true))
            }
        }
    };
    table.replace_with_html(
        table.descendants().into_iter().filter(|node| node.has_name("tr")).map(write).collect::<String>(),
    );
}

/// TeX that the page leaves for a script to typeset.
fn mark_delimited(page: &Dom, loads_typesetter: bool) {
    static DELIMITED: LazyLock<Regex> = LazyLock::new(|| {
        let display = r"\$\$(?<dollars>.+?)\$\$|\\\[(?<brackets>.+?)\\\]";
        let environment = r"(?<environment>\\begin\{(?:equation|align|gather)\*?\}.+?\\end\{(?:equation|align|gather)\*?\})";
        let inline = r"\\\((?<parens>.+?)\\\)|\$(?<dollar>[^\s$](?:[^$\n]*[^\s$])?)\$(?-u:\B)";
        Regex::new(&format!("(?s){display}|{environment}|{inline}")).unwrap()
    });
    // With no such script, dollars are prices unless they are doubled around signs of TeX.
    let is_maths = |found: &Captures| {
        let is_tex = |tex: Match| tex.as_str().contains(['\\', '^', '_', '=']);
        loads_typesetter || (found.name("dollar").is_none() && found.name("dollars").is_none_or(is_tex))
    };
    let Some(body) = page.body() else { return };
    for node in body.descendants().iter().filter(|node| node.is_text()) {
        let text = node.text();
        let is_literal = || {
            let mut tags = node.ancestors_it(None).filter_map(|outer| outer.node_name());
            tags.any(|tag| matches!(&*tag, "pre" | "code" | "kbd" | "samp" | "script" | "style" | "math"))
        };
        if !text.contains(['$', '\\']) || is_literal() {
            continue;
        }
        let (mut html, mut copied) = (String::new(), 0);
        for found in DELIMITED.captures_iter(&text).filter(is_maths) {
            let whole = found.get_match();
            let tex = found.iter().skip(1).flatten().next().map_or("", |tex| tex.as_str());
            let display = found.name("parens").or(found.name("dollar")).is_none();
            html.extend([escape(&text[copied..whole.start()]), formula(tex, display)]);
            copied = whole.end();
        }
        if copied > 0 {
            node.replace_with_html(format!("<span>{html}{}</span>", escape(&text[copied..])));
        }
    }
}

fn source_of(math: &NodeRef) -> String {
    let annotation = math.descendants_it().find(|node| node.is("annotation[encoding='application/x-tex']"));
    annotation
        .map(|node| node.text())
        .or_else(|| math.attr("alttext"))
        .map_or_else(|| to_tex(math), String::from)
}

/// For MathML that comes without its source.
fn to_tex(node: &NodeRef) -> String {
    let parts: Vec<_> = node.element_children().iter().map(to_tex).collect();
    let text = || escape_tex(node.text().trim());
    match (node.node_name().as_deref().unwrap_or_default(), parts.as_slice()) {
        ("annotation" | "annotation-xml", _) => String::new(),
        ("mi", _) if node.text().trim().chars().count() > 1 => format!(r"\operatorname{{{}}}", text()),
        // The invisible operators for application and multiplication have no glyph to typeset.
        ("mi" | "mn" | "mo", _) => text().replace(['\u{2061}', '\u{2062}'], ""),
        ("mtext", _) => format!(r"\text{{{}}}", text()),
        ("mfrac", [above, below]) => format!(r"\frac{{{above}}}{{{below}}}"),
        ("msqrt", _) => format!(r"\sqrt{{{}}}", parts.concat()),
        ("mroot", [base, index]) => format!(r"\sqrt[{index}]{{{base}}}"),
        ("msup", [base, above]) => format!("{{{base}}}^{{{above}}}"),
        ("msub" | "munder", [base, below]) => format!("{{{base}}}_{{{below}}}"),
        ("mover", [base, above]) => format!(r"\overset{{{above}}}{{{base}}}"),
        ("msubsup" | "munderover", [base, below, above]) => format!("{{{base}}}_{{{below}}}^{{{above}}}"),
        ("mfenced", _) => format!("({})", parts.join(",")),
        ("mtable", _) => format!(r"\begin{{matrix}}{}\end{{matrix}}", parts.join(r" \\ ")),
        ("mtr", _) => parts.join(" & "),
        _ => parts.concat(),
    }
}

fn escape_tex(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '\\' => r"\backslash ".into(),
        '{' | '}' | '%' | '_' | '#' | '&' | '$' => format!(r"\{c}"),
        _ => String::from(c),
    });
    escaped.collect()
}
