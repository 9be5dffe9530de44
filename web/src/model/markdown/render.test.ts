import { describe, expect, test } from "vitest";
import { findDefinitions } from "./definitions";
import { plainText, renderPhrase, renderSection } from "./render";
import { splitSections } from "./sections";
import mathsCases from "../../../../tests/fixtures/markdown/maths.json";

function render(markdown: string, streaming = false): string {
  const sections = splitSections(markdown, streaming);
  const definitions = findDefinitions(sections, streaming);
  const html = sections.map(({ source }) => renderSection(source, definitions, streaming)).join("");
  return html.replace(/ (?:data-md-line="\d+"|dir="auto")|(?<=>)\n/g, "");
}

const formulasIn = (html: string) => Array.from(html.matchAll(/data-md-block="(display-)?maths"[^>]*>(?:<code>)?([^<]*)/g), ([, display, tex]) => (display ? `display ${tex}` : tex));

// The daemon passes the same table, where `dollars` is how it writes the case for Obsidian.
test.each(mathsCases)("maths in $markdown", ({ markdown, formulas, dollars = markdown }) => {
  expect(formulasIn(render(markdown))).toEqual(formulas);
  expect(formulasIn(render(dollars))).toHaveLength(formulas.length);
});

test.each([
  ["one tilde", "~77% to ~80%, ~one~ and ~~gone~~", "<p>~77% to ~80%, ~one~ and <s>gone</s></p>"],
  ["front matter", "---\ntitle: T\n---\n# Hi", "<h1>Hi</h1>"],
  ["a rule that is not front matter", "---\nJust words\n\n---", "<hr><p>Just words</p><hr>"],
  ["known tags", "H<sub>2</sub>O <kbd>K</kbd>", "<p>H<sub>2</sub>O <kbd>K</kbd></p>"],
  ["unknown tags", "<thinking>\n**Vec<T>**", "<p>&lt;thinking> <strong>Vec&lt;T></strong></p>"],
  ["an alert", "> [!TIP]\n> Try it.", '<blockquote data-md-alert="tip"><p>Try it.</p></blockquote>'],
  ["tasks", "- [x] a\n- [ ] b", '<ul><li data-md-task="done">a</li><li data-md-task="open">b</li></ul>'],
  ["bare links", "www.a.invalid/b. main.rs", '<p><a href="https://www.a.invalid/b">www.a.invalid/b</a>. main.rs</p>'],
  ["a reference", "[a][B]\n\n[b]: /c", '<p><a href="/c">a</a></p>'],
  ["CJK emphasis and wrapping", "これは**「重要」**です。\n次の行", "<p>これは<strong>「重要」</strong>です。次の行</p>"],
  ["an undefined footnote", "a[^1]", "<p>a[^1]</p>"],
  ["a block's id", "```check id=ab12c\n{}\n```", '<pre data-md-block="check" data-md-id="ab12c"><code>{}</code></pre>'],
])("renders %s", (_, markdown, html) => expect(render(markdown)).toBe(html));

test("footnotes are numbered by first mention and gathered at the end", () => {
  const text = render("[^a]: Ay.\n\n    More.\n\nOne[^b] two[^a]\n\n[^b]: Bee.\n\nEnd.").replace(/<[^>]+>/g, " ");
  expect(text.trim().split(/\s+/).join(" ")).toBe("One 1 two 2 End. 1 Bee. 2 Ay. More.");
});

test("a cut through plain text leaves no stray backslash", () => {
  expect(render(`${"A line of plain text.\\\n".repeat(2000)}The last.`)).not.toContain("\\");
});

test("a label with code in it reaches across sections", () => {
  const html = render(`[\`read()\`][]\n\n${"Filler.\n\n".repeat(3000)}[\`read()\`]: /away`);
  expect(html).toContain('<a href="/away"><code>read()</code></a>');
});

test("definitions reach across sections", () => {
  const html = render(`[far] note[^n]\n\n${"Filler.\n\n".repeat(3000)}[far]: /away\n\n[^n]: Note.`);
  expect(html).toContain('<a href="/away">far</a> note<sup');
});

test("a block with no id keeps the same one wherever it is", () => {
  const idOf = (markdown: string) => /data-md-id="(\w+)"/.exec(render(markdown))![1];
  expect(idOf("Before.\n\n```check\nA\n```")).toBe(idOf("```check\nA\n```"));
  expect(idOf("```check\nB\n```")).not.toBe(idOf("```check\nA\n```"));
});

test("a phrase has only maths and code", () => {
  expect(renderPhrase("2*3*4 <b> `c` $k$")).toBe('2*3*4 &lt;b&gt; <code>c</code> <span data-md-block="maths">$k$</span>');
});

describe("while streaming", () => {
  test.each([
    ["a **bold wo", "<p>a <strong>bold wo</strong></p>"],
    ["a **bold*", "<p>a <strong>bold</strong></p>"],
    ["a **b *c", "<p>a <strong>b <em>c</em></strong></p>"],
    ["call `set_b", "<p>call <code>set_b</code></p>"],
    ["see [the docs](https://exa", "<p>see the docs</p>"],
    ["see ![a plot](asset:pl", "<p>see</p>"],
    ["so $p = (1 -", "<p>so</p>"],
    ["costs $5 and", "<p>costs $5 and</p>"],
    ["2 * 3 and snake_case and a[i", "<p>2 * 3 and snake_case and a[i</p>"],
    ["Title\n-", "<p>Title</p>"],
    ["Text\n\n| a | b |\n|--", "<p>Text</p>"],
    ["```js\nlet a = `b\n``", '<pre data-md-language="js"><code>let a = `b</code></pre>'],
    ["```mermaid\nflowchart", '<pre data-md-block="unfinished"><code></code></pre>'],
    ["```show id=abcd\nx\n```", '<pre data-md-block="show" data-md-id="abcd"><code>x</code></pre>'],
    ["$$\nx +", '<div data-md-block="unfinished"></div>'],
    ["---\ntitle: Hid", ""],
    ["a **b\n\nnext", "<p>a **b</p><p>next</p>"],
  ])("%j", (markdown, html) => expect(render(markdown, true)).toBe(html));

  test.each(["$", "$$ ", "![", "<a", "&"])("a model that repeats %j without end is still shown", (marker) => {
    expect(render(`Words ${marker.repeat(15_000 / marker.length)}`, true)).toContain("Words");
  });

  test("no markup shows and no words vanish, wherever the text is cut", () => {
    const answer = [
      "## A *small* title",
      "Some **bold**, `code`, ~~gone~~, $x_1^2$, H<sub>2</sub>O and [a link](https://a.invalid/b)[^1].",
      "> [!NOTE]\n> Mind this.",
      "- [x] one\n- two **b**",
      "1. first\n2. second",
      "| a | b |\n|---|--:|\n| 1 | **2** |",
      "$$\ne = mc^2\n$$",
      "```js\nlet a;\n```",
      "[^1]: The note.",
    ].join("\n\n");
    let before = "";
    for (let length = 1; length <= answer.length; length++) {
      const html = render(answer.slice(0, length), true);
      const words = html.replace(/\$\$[^]*\$\$|\$x_1\^2\$/g, "maths").replace(/<[^>]+>|\s/g, "");
      expect(words, answer.slice(0, length)).not.toMatch(/[*`~$[\]|#&]/);
      expect(words.slice(0, before.length), answer.slice(0, length)).toBe(before);
      before = words;
    }
    expect(render(answer, true)).toBe(render(answer));
  });
});

test.each([
  ["## A **bold** [link](/to) and ![a picture](p.png)", "A bold link and a picture"],
  ["> - [x] done\n>   and ~~gone~~", "done and gone"],
  ["| a | b |\n|---|---|\n| 1 | 2 |", "a b 1 2"],
  ["<kbd>Esc</kbd> drops a Vec<T> &amp; snake_case_name", "Esc drops a Vec<T> & snake_case_name"],
  ["one<br>two, H<sub>2</sub>O\n\n<table><tr><td>a</td><td>b</td></tr></table>", "one two, H2O a b"],
  ["A claim[^far] with its note elsewhere", "A claim[^far] with its note elsewhere"],
  ["2 * 3, `a*b*c` and $x_1 * y_1$", "2 * 3, a*b*c and $x_1 * y_1$"],
  ["```sh\n# list\nls *.md\n```", "# list ls *.md"],
])("an excerpt of %j has its words alone", (markdown, words) => expect(plainText(markdown)).toBe(words));
