use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rabbithole_extract::{ErrorKind, ReadJob};

use crate::{Folder, assert_in_order, fixture_bytes, read, try_read};

#[test]
fn a_page_gives_its_article() {
    let folder = Folder::new();
    let job = ReadJob {
        source_url: Some("https://example.org/2024/tides.py".into()),
        media_type: Some("text/html".into()),
        collect_images: false,
        ..folder.job("tides.py", fixture_bytes("article.html"))
    };
    let document = try_read(job).unwrap();
    assert_eq!(document.title.as_deref(), Some("How Tides Are Predicted Today"));
    assert_eq!(document.base_url.as_deref(), Some("https://example.org/guides/"));
    assert_in_order(
        &document.markdown,
        &[
            "# How Tides Are Predicted Today\n\nA tide table",
            r"costs \$5 or \$10.",
            "\n## The sum\n",
            r"The level is $h_0 + a$ at the crest, where $a_i < 1$ and $b_j$ are small, and $\frac{1}{{d}^{3}}$",
            "H<sub>2</sub>O, is logged as tide_level_m, as the [gauge guide](https://example.org/guides/gauges.html)",
            "\n$$\n\\sum_i a_i \\cos(\\omega_i t)\n$$\n",
            "```python\n# add the waves\ndef level(t):\n    return",
            "| M2 | Moon \\| orbit | 12.42 |\n| N2 |  | `12.66` |",
            "![A tide curve](https://example.org/guides/img/curve.png)",
            "\n[1] Storms",
        ],
    );
    for clutter in ["Shop", "Subscribe", "rights reserved", "navy"] {
        assert!(!document.markdown.contains(clutter), "{clutter}");
    }
}

#[test]
fn a_short_page_gives_its_body() {
    let deep = "<div>".repeat(600) + "<p>one</p><p>two</p>";
    for (html, expected) in [
        ("<title>Hi</title><nav>Menu</nav><p>Short.", "# Hi\n\nShort."),
        ("<title>Hi | Site</title><div>Banner</div><main><h1>Hi</h1>Short.</main>", "# Hi\n\nShort."),
        ("<nav><a href=a.html>Only a menu</a></nav>", "[Only a menu](a.html)"),
        ("<p><a href='javascript:go()'>Go</a>", "Go"),
        ("<table><tr><td><h2>Laid out</h2></td><td>beside</td></tr></table>", "## Laid out\n\nbeside"),
        (
            "<table><tr><td colspan=2>a<td>b<tr><td>1<td>2<br>3<td>4</table>",
            "| a |  | b |\n| --- | --- | --- |\n| 1 | 2<br>3 | 4 |",
        ),
        ("<pre><code class='language-c'>a_b<br>```</code></pre>", "````c\na_b\n```\n````"),
        (r"<p>$a$ <code>\(b\_c\)</code>", r"\$a\$ `\(b\_c\)`"),
        ("<p><span class=mwe-math-element><math alttext='x^2'></math><img src=x.svg></span>", "$x^2$"),
        ("<p>[a](b) _c_ &amp;lt;", r"[a\](b) \_c\_ \&lt;"),
        (r"<p>3\(\times\)10 and \(\pi\)\(r\)", r"3$`\times`$10 and $\pi r$"),
        ("<p>Dinner is $$ here and $$ there.", r"Dinner is \$\$ here and \$\$ there."),
        ("<p>$$x^2$$", "$$\nx^2\n$$"),
        ("<p><math><mtext>a_b &amp; #1</mtext></math>", r"$\text{a\_b \& \#1}$"),
        ("<p><b>Note:</b>text <i>(so)</i> on", "<b>Note:</b>text *(so)* on"),
        (&deep, "one\n\ntwo"),
    ] {
        assert_eq!(read("a.html", html).markdown.trim_end(), expected);
    }
}

#[test]
fn a_page_that_would_be_slow_keeps_its_text() {
    let numbered =
        |pattern: &str| (0..2_000).map(|n| pattern.replace('#', &n.to_string())).collect::<String>();
    for (html, expected, times) in [
        (numbered("<div>word ") + "<h2>End</h2><table><tr><td>a<td>b</table>", "## End\n\n| a | b |", 1),
        (numbered("<ul><li>word "), "word", 2_000),
        (numbered("<b id=#>word "), "word", 2_000),
        (numbered("<table><tr><td>word # "), "word 1999", 1),
        (format!("<div>{}</div>", numbered("<pre>word #</pre>")), "```\nword", 2_000),
        (format!("<p>{}", numbered("Fish &amp; chips for \\(n_{#}\\). ")), "Fish & chips for $n_", 2_000),
        (format!("<table>{}", numbered("<tr><td colspan=1000 rowspan=1000>word")), "word", 2_000),
        (format!("<script>if (a<b) c = [{}]</script>word", numbered("#, ")), "word", 1),
    ] {
        let markdown = read("a.html", &html).markdown;
        assert_eq!(markdown.matches(expected).count(), times, "{html:.60}");
        assert!(markdown.len() < 30 * html.len(), "{html:.60}");
    }
}

#[test]
fn a_page_past_the_limits_is_refused() {
    let attributes: String = (0..=1_000).map(|n| format!(" a{n}='>'")).collect();
    let unclosed: String = (0..100).map(|n| format!("<b id={n}>")).collect();
    for (html, reason) in [
        ("<p>".repeat(1_000_001), "over 1000000 elements"),
        (format!("<p>{}", "word ".repeat(1_000)).repeat(4_300), "its text is over"),
        (format!("<p{attributes}>word"), "over 1000 attributes"),
        (format!("<p>{unclosed}{}", "<p>word".repeat(2_000)), "unfolds"),
    ] {
        let error = try_read(Folder::new().job("a.html", html)).unwrap_err();
        assert!(error.kind == ErrorKind::TooLarge && error.cause.contains(reason), "{error}");
    }
}

#[test]
fn the_meta_charset_counts_unless_a_header_gives_one() {
    let folder = Folder::new();
    let job = folder
        .job("a.html", b"<meta http-equiv=Content-Type content='text/html; charset=iso-8859-7'><p>\xe1");
    assert_eq!(try_read(job.clone()).unwrap().markdown, "α\n");
    assert_eq!(try_read(ReadJob { charset: Some("windows-1251".into()), ..job }).unwrap().markdown, "б\n");
}

#[test]
fn saved_and_inlined_images_become_assets() {
    let folder = Folder::new();
    folder.write("page_files/chart.png", fixture_bytes("chart.png"));
    let inlined = BASE64_STANDARD.encode(fixture_bytes("chart.png"));
    let document = folder.read(
        "page.html",
        format!("<img src=page_files/chart.png><img src='data:image/png;base64,{inlined}'>"),
    );
    assert_eq!(document.assets.len(), 2);
    for asset in document.assets {
        assert!(document.markdown.contains(&format!("![](asset:{})", asset.name)), "{}", document.markdown);
    }
}
