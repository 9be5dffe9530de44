import { readFileSync } from "node:fs";
import axe from "axe-core";
import { drawn, fence, findWords, scrollTo, showDocument, tinted } from "../support/document.ts";
import { fixture } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const source = (name: string) => readFileSync(fixture(`sources/${name}`), "utf8");
const assets = [{ name: "error-curve.png", file_path: fixture("sources/error-curve.png") }];

test("the dialect is drawn, and a broken block harms nothing else", async ({ sandbox, page }) => {
  const extras = [fence("check", "{oops"), fence("mermaid", "flowchart LR\nA-->"), "مرحبا بالعالم", "The very end."];
  const { doc } = await showDocument(sandbox, page, [source("dialect.md"), ...extras].join("\n\n"));

  const text = await doc.textContent();
  for (const words of ["costs $5 and $10", "$HOME/$PATH", "~one~", "The very end."]) expect(text).toContain(words);
  expect(text).not.toContain("source_url");
  expect(await doc.locator(".katex annotation").allTextContents()).toEqual(["x^2", "y_1", "z^2", "\na^2+b^2\n", "\\begin{align} a &= b \\end{align}", "\nx^2\n"]);
  for (const [selector, words] of Object.entries({
    s: "gone",
    sub: "2",
    "details > summary": "More",
    "[data-md-alert=note]": "An alert.",
    "li:has(input:checked)": "done",
    ".hljs-title": "main",
    ".doc-diagram svg": "root",
    ".doc-missing-image": "missing",
    ".doc-bad-tex": "\\badmacro{x}",
    ".doc-broken:not(.doc-diagram) pre": "{oops",
    ".doc-broken.doc-diagram pre": "A-->",
    "p:dir(rtl)": "مرحبا",
    "a[href='https://example.invalid/other.md'][target=_blank]": "rel",
  })) {
    expect(await doc.locator(selector).allTextContents(), selector).toEqual([expect.stringContaining(words)]);
  }

  const address = page.url();
  const focused = () => page.evaluate(() => document.activeElement?.textContent);
  await doc.getByRole("link", { name: "frag" }).click();
  expect(await focused()).toBe("Later");
  await doc.getByRole("link", { name: "Footnote 1" }).click();
  expect(await focused()).toContain("The footnote text.");
  expect(page.url()).toBe(address);
});

test("code is copied, images enlarge, and a check is remembered and reaches the agent", async ({ sandbox, page, profile }) => {
  await profile.grantPermissions(["clipboard-read", "clipboard-write"]);
  const { doc, hole_id, root_id } = await showDocument(sandbox, page, source("doc.md"), { assets });
  expect(await doc.locator(".doc-show .r").evaluate((row) => getComputedStyle(row).display)).toBe("flex");

  await doc.getByRole("button", { name: "Copy code" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/^fn contains[^]*\}$/);

  await doc.getByAltText("Error rate").click();
  await expect.poll(() => page.locator(".doc-lightbox img").evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
  await page.keyboard.press("Escape");
  await page.locator(".doc-lightbox").waitFor({ state: "detached" });

  const quiz = doc.locator(".doc-quiz");
  expect(await quiz.locator(".katex annotation").textContent()).toBe("k=3");
  await quiz.getByRole("button", { name: "Both" }).click();
  expect(await quiz.getByText("Bits are only ever set").isVisible()).toBe(false);
  await quiz.getByRole("button", { name: "False positive" }).click();
  const results = async () => Object.values((await sandbox.card(hole_id, root_id)).checks ?? {});
  await expect.poll(results).toMatchObject([{ attempts: 2, option: 1, correct: true, chosen: "False positive" }]);

  await page.reload();
  await quiz.getByText("Bits are only ever set").waitFor();
  await sandbox.ask(hole_id, "How did I do?");
  expect((await (await sandbox.agent()).listen(hole_id)).checks).toMatchObject([{ correct: true }]);
});

const DIAGRAMS = [
  "flowchart LR\nLabel --> B",
  "sequenceDiagram\nA->>B: Label",
  "classDiagram\nLabel <|-- B",
  "stateDiagram-v2\n[*] --> Label",
  "erDiagram\nLabel ||--o{ B : has",
  "journey\nsection S\nLabel: 5: Me",
  "gantt\ndateFormat YYYY-MM-DD\nLabel :2024-01-01, 3d",
  'pie\n"Label": 1',
  "quadrantChart\nLabel: [0.3, 0.6]",
  "requirementDiagram\nelement Label {\ntype: simulation\n}",
  'gitGraph\ncommit id: "Label"',
  'C4Context\nPerson(a, "Label")',
  "mindmap\n  Label\n    b",
  "timeline\n2020 : Label",
  "sankey-beta\nLabel,B,1",
  "xychart-beta\nx-axis [Label, b]\nbar [1, 2]",
  "block-beta\nLabel b",
  'packet-beta\n0-15: "Label"',
  "kanban\n  Label\n    task",
  "architecture-beta\nservice a(database)[Label]",
  "radar-beta\naxis Label, b, c\ncurve x{1,2,3}",
  'treemap-beta\n"Label": 1',
];

test("every kind of block passes axe in both themes", async ({ sandbox, page }) => {
  const { doc } = await showDocument(sandbox, page, `${source("dialect.md")}\n\n${source("doc.md")}\n\n${fence("check", "{oops")}`, { assets });
  await doc.getByRole("button", { name: "Both" }).click();
  await page.evaluate(axe.source);
  for (const theme of ["light", "dark"]) {
    await page.evaluate(`document.documentElement.dataset.theme = "${theme}"`);
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(".doc")`);
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${theme} ${id}: ${html}`))).toEqual([]);
  }
});

test("mermaid's diagram types are drawn", async ({ sandbox, page }) => {
  const { doc } = await showDocument(sandbox, page, DIAGRAMS.map((diagram) => fence("mermaid", diagram)).join("\n\n"));
  const labels = await doc.locator(".doc-diagram").evaluateAll((all) => all.map((one) => one.querySelector(".doc-frame")?.shadowRoot?.textContent));
  expect(DIAGRAMS.filter((_, index) => !labels[index]?.includes("Label"))).toEqual([]);
});

test("marks from the Node version land on their words", async ({ sandbox, page }) => {
  const { nodes } = JSON.parse(readFileSync(fixture("node-holes/latest/c91b9d46-5a19-4454-bb17-dfae68f8fa5c.json"), "utf8"));
  const { hole_id } = await showDocument(sandbox, page, nodes[0].markdown);
  const expected = ["compute k independent hashes, call set_bit(i) for each, and note that ", " gives the error"];
  for (const { parent_id, origin } of nodes) {
    if (parent_id !== nodes[0].id || !origin.anchor) continue;
    const anchor = { start: origin.anchor.offset_start, end: origin.anchor.offset_end, exact: "", prefix: "", suffix: "" };
    await sandbox.ask(hole_id, "Why?", { selected_text: origin.selected_text, anchor });
    if (!origin.selected_text.includes("\n")) expected.push(origin.selected_text);
  }
  await expect.poll(async () => (await tinted(page, "ask")).toSorted()).toEqual(expected.toSorted());
  expect(await page.locator(".doc-maths[data-doc-mark]").count()).toBe(1);
});

const lines = (line: (index: number) => string) => Array.from({ length: 30_000 }, (_, index) => line(index)).join("\n");

test("a long document mounts only what is near, whatever its shape", async ({ sandbox, page, profile }) => {
  await profile.grantPermissions(["clipboard-read", "clipboard-write"]);
  const code = lines((index) => `print("entry ${index}.")`);
  for (const markdown of [
    lines((index) => `This is entry ${index}.\n`),
    lines((index) => `entry ${index}.\\`),
    `| Name | Size |\n|---|---|\n${lines((index) => `| entry ${index}. | 1 |`)}`,
    fence("text", code),
  ]) {
    const { doc, hole_id } = await showDocument(sandbox, page, markdown);
    await sandbox.ask(hole_id, "Why?", { selected_text: "entry 29998." });
    await scrollTo(doc, 1);
    await expect.poll(() => tinted(page, "ask")).toEqual(["entry 29998."]);
    await expect.poll(async () => (await doc.textContent())!.includes("entry 0.")).toBe(false);
    expect((await doc.textContent())!.length).toBeLessThan(markdown.length / 5);
    const { start } = await findWords(doc, "entry 29999.", { scroll: false });
    expect(start.y).toBeLessThan(page.viewportSize()!.height);
  }

  const doc = page.locator(".doc").first();
  await scrollTo(doc, 0);
  await doc.getByRole("button", { name: "Copy code" }).click();
  await expect.poll(async () => (await page.evaluate(() => navigator.clipboard.readText())) === code).toBe(true);
});

test("a link reaches a heading that is not mounted", async ({ sandbox, page }) => {
  const { doc } = await showDocument(sandbox, page, `[Skip](#far-away-1)\n\n## Far away\n\n${lines((index) => `Entry ${index}.\n`)}\n## Far *away*\n\nArrived.`);
  await doc.getByRole("link", { name: "Skip" }).click();
  await drawn(doc);
  const { start } = await findWords(doc, "Arrived.", { scroll: false });
  expect(await page.evaluate(({ x, y }) => document.elementFromPoint(x, y)?.textContent, start)).toBe("Arrived.");
});

test("a quote's formula is typeset, and the rest of it stays text", async ({ sandbox, page }) => {
  const { hole_id } = await showDocument(sandbox, page, "Plain.");
  await sandbox.ask(hole_id, "Why?", { selected_text: "<b>$5</b> buys *all* of $x^2$" });
  const quote = page.locator(".origin-quote");
  expect(await quote.locator(".katex annotation").textContent()).toBe("x^2");
  expect(await quote.textContent()).toMatch(/^<b>\$5<\/b> buys \*all\* of /);
});
