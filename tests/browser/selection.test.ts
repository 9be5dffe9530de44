import type { Page } from "playwright-core";
import { settled } from "../support/canvas.ts";
import { dragOver, drawn, fence, findWords, showDocument, tinted } from "../support/document.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const DOCUMENT = [
  "Compute **k hashes**, call `set_bit` and note $e^{-kn/m}$ there.",
  "Rabbits 🐇 and kin 👨‍👩‍👧 hash alike.",
  "| Bits | Rate |\n|---|---|\n| eight | high |\n| ten | low |",
  fence("js", "const answer = probe(key);"),
  fence("mermaid", "flowchart LR\nA[First stop] --> B[Second stop]"),
  fence("show", "<p>Three probes <b>landed</b> here</p>"),
  "Before\n$$\nq^2\n$$\nafter it.",
].join("\n\n");

/** Asks about the selection and returns what the daemon stored. */
async function askAboutSelection(sandbox: Sandbox, page: Page, holeId: string, question: string) {
  await page.locator(".ask-box textarea").fill(question);
  await page.keyboard.press("Enter");
  const find = async () => (await sandbox.api("GET", `/holes/${holeId}`)).nodes.find(({ origin }: { origin?: { question: string } }) => origin?.question === question);
  await expect.poll(find).toBeDefined();
  return (await find()).origin;
}

test("a selection reaches the agent as text and TeX, and is marked again with or without the libraries", async ({ sandbox, page }) => {
  const rows = [
    { from: "Compute", to: "there", text: "Compute k hashes, call set_bit and note $e^{-kn/m}$ there", line: 0, marks: ["Compute k hashes, call set_bit and note ", " there"] },
    { from: "🐇", to: "hash alike", text: "🐇 and kin 👨‍👩‍👧 hash alike", line: 2, marks: ["🐇 and kin 👨‍👩‍👧 hash alike"] },
    { from: "eight", to: "low", text: "eight\thigh\nten\tlow", line: 6, marks: [expect.stringMatching(/^eight\s*high\s*ten\s*low$/)] },
    { from: "answer", to: "probe", text: "answer = probe", line: 9, marks: ["answer = probe"] },
    { from: "Second stop", to: "Second stop", text: "Second stop", line: 13, marks: ["Second stop"] },
    { from: "probes", to: "landed", text: "probes landed", line: 18, marks: ["probes landed"] },
    { from: "Before", to: "after", text: "Before\n\n$$\nq^2\n$$\n\nafter", line: 22, marks: ["Before", "after"] },
  ];
  const { doc, hole_id } = await showDocument(sandbox, page, DOCUMENT);
  for (const { from, to, text, line } of rows) {
    // Each new card draws the camera away.
    await page.keyboard.press("0");
    await settled(page);
    await dragOver(doc, from, to);
    const origin = await askAboutSelection(sandbox, page, hole_id, `About ${from}?`);
    expect(origin).toMatchObject({ selected_text: text, anchor: { exact: text, line } });
  }
  const marked = rows.flatMap(({ marks }) => marks);
  await expect.poll(() => tinted(page, "ask")).toEqual(marked);

  const eager = await page.locator("script[src], link[rel=modulepreload]").evaluateAll((all) => all.map((tag) => tag.getAttribute("src") ?? tag.getAttribute("href")));
  await page.route(({ pathname }) => pathname.endsWith(".js") && !eager.includes(pathname), (route) => route.abort());
  await page.keyboard.press("0");
  await settled(page);
  await page.reload();
  await expect.poll(() => tinted(page, "ask")).toEqual(marked.filter((mark) => mark !== "Second stop"));
  expect(await page.locator("[data-doc-mark]").allTextContents()).toEqual(["$e^{-kn/m}$", expect.stringContaining("Second stop"), "$$\nq^2\n$$"]);
});

test("a mark follows an edit, and leaves when its words do", async ({ sandbox, page }) => {
  const { hole_id, root_id } = await showDocument(sandbox, page, "A short root.");
  const note = { parent_node_id: root_id, content: "Keys enter the filter one by one.\n\n$$x$$" };
  const { node_id } = await sandbox.api("POST", `/holes/${hole_id}/nodes`, note);
  const doc = page.locator(".doc", { hasText: "one by one" });
  await drawn(doc);
  await doc.locator("p").click({ clickCount: 3 });
  expect(await askAboutSelection(sandbox, page, hole_id, "How?")).toMatchObject({ selected_text: "Keys enter the filter one by one." });

  for (const [content, marks] of [
    ["A new start.\n\nKeys enter *the filters* one by one.\n\n$$x$$", ["Keys enter the filters one by one."]],
    ["Bits leave the array one by one.", []],
  ] as const) {
    await sandbox.api("PATCH", `/holes/${hole_id}/nodes/${node_id}`, { content });
    await doc.getByText(content.slice(0, 10)).waitFor();
    await expect.poll(() => tinted(page, "ask")).toEqual(marks);
  }
});

test("selecting works where shadow roots are taken as separate arguments, as in Safari 17 and 18", async ({ sandbox, page }) => {
  await page.addInitScript(() => {
    const { getComposedRanges } = Selection.prototype;
    Selection.prototype.getComposedRanges = function (...shadowRoots: unknown[]) {
      if (!shadowRoots.every((root) => root instanceof ShadowRoot)) throw new TypeError("Argument 1 must be an instance of ShadowRoot");
      return getComposedRanges.call(this, { shadowRoots });
    };
  });
  const { doc, hole_id } = await showDocument(sandbox, page, `Plain words first.\n\n${fence("show", "<p>A drawn basin</p>")}`);
  for (const words of ["Plain words", "drawn basin"]) {
    await dragOver(doc, words);
    expect(await askAboutSelection(sandbox, page, hole_id, `${words}?`)).toMatchObject({ selected_text: words });
  }
});

test("copy gives TeX, the second of two like phrases is the one marked, and marks overlap", async ({ sandbox, page, profile }) => {
  await profile.grantPermissions(["clipboard-read", "clipboard-write"]);
  const { doc, hole_id } = await showDocument(sandbox, page, "Take $x^2$ now.\n\nSet one bit.\n\nClear *one bit* again today.");
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  for (const [from, to, copied] of [["Take", "now", "Take $x^2$ now"], ["Set", "bit", "Set one bit"]] as const) {
    await dragOver(doc, from, to);
    await page.keyboard.press("ControlOrMeta+c");
    await expect.poll(clipboard).toBe(copied);
    await page.keyboard.press("Escape");
  }

  await doc.locator("em").selectText();
  const { anchor } = await askAboutSelection(sandbox, page, hole_id, "Which?");
  expect(anchor).toMatchObject({ exact: "one bit", prefix: expect.stringMatching(/Clear $/), suffix: " again today.", line: 4 });
  await sandbox.ask(hole_id, "When?", { selected_text: "bit again" });
  await expect.poll(() => tinted(page, "overlap")).toEqual(["bit"]);
  expect(await page.evaluate(() => Array.from(CSS.highlights.get("doc-ask")!, (range) => range.startContainer.parentElement!.localName))).toEqual(["em", "em"]);
});

test("streaming disturbs neither a selection nor the scroll position", async ({ sandbox, page }) => {
  const { hole_id } = await showDocument(sandbox, page, "A short root.");
  const agent = await sandbox.agent();
  await sandbox.ask(hole_id, "Go on?");
  const request = await agent.listen(hole_id);
  await agent.chunk(request, `${"Opening words.\n\n".repeat(40)}- keep **these very`);
  const answer = page.locator(".doc", { hasText: "Opening words." });
  await answer.locator("strong").waitFor();
  await page.keyboard.press("f");
  await settled(page);

  await dragOver(answer, "keep", "these");
  const place = await findWords(answer, "keep", { scroll: false });
  // The second chunk makes the list loose, which replaces the selected nodes.
  for (const [chunk, shown] of [[" words** with $a", "with"], ["^2$.\n\n- a second item", "second item"], [`\n\n${fence("js", "let done;")}\n\nThe end.`, "The end."]] as const) {
    await agent.chunk(request, chunk);
    await answer.getByText(shown).waitFor();
    await drawn(answer);
    expect(await page.evaluate(() => String(getSelection()))).toBe("keep these");
    expect(await findWords(answer, "keep", { scroll: false })).toEqual(place);
  }
  expect(await askAboutSelection(sandbox, page, hole_id, "These?")).toMatchObject({ selected_text: "keep these", anchor: { line: 80 } });
});
