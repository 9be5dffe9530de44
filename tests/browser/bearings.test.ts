// The person never loses their place, or a key, to the page's own moves.
import type { Locator } from "playwright-core";
import { askBox, button, card, currentCard, LESSON, nodesOf, openHole, select, settled, shows, visit } from "../support/canvas.ts";
import { drawn, fence, findWords, scrollTo, tinted } from "../support/document.ts";
import { goToPage, makePdf, openPdf, pageDrawn } from "../support/pdf.ts";
import { expect, test } from "../support/test.ts";

const FILLER = "Filler that makes the page scroll.\n\n".repeat(60);

/** How far below the top of their scroller some words are. */
const heightOf = (card: Locator, words: string) =>
  card.locator(".doc").getByText(words).evaluate((block) => block.getBoundingClientRect().top - block.closest(".reader, .card-scroll")!.getBoundingClientRect().top);

test.for(["canvas", "reader"])("Back undoes a jump to a footnote or a heading, in the %s", async (mode, { sandbox, page }) => {
  await openHole(sandbox, page, `${FILLER}A claim[^1], and [more](#later).\n\n${FILLER}## Later\n\n${FILLER}[^1]: The source.`);
  if (mode === "reader") await page.keyboard.press("r");
  const scroller = page.locator(mode === "reader" ? ".reader" : ".card-scroll");
  const scrolled = () => scroller.evaluate(({ scrollTop }) => scrollTop);
  await findWords(scroller.locator(".doc"), "A claim");
  await settled(page);
  const start = await scrolled();
  for (const name of ["Footnote 1", "more"]) {
    await page.getByRole("link", { name }).click();
    await expect.poll(scrolled).toBeGreaterThan(start + 1000);
    await page.goBack();
    await expect.poll(scrolled).toBe(start);
  }
});

test("Back undoes going to a page of a PDF", async ({ sandbox, page }) => {
  const { root } = await openPdf(sandbox, page, makePdf(30));
  await goToPage(root, 20);
  await page.goBack();
  await expect.poll(() => root.getByRole("textbox", { name: "Page", exact: true }).inputValue()).toBe("1");
});

test.for(["canvas", "reader"])("Back and Forward cross between a PDF's pages and its text, in the %s", async (mode, { sandbox, page }) => {
  const { id, root } = await openPdf(sandbox, page, makePdf(30));
  await expect.poll(async () => (await nodesOf(sandbox, id))[0].pdf.text).toBe("extracted");
  if (mode === "canvas") await page.keyboard.press("r");
  await pageDrawn(page.getByRole("main", { name: mode }), 1);
  await goToPage(root, 12);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search" }).fill("Harbour 25");
  await page.getByRole("option").click();
  await expect.poll(() => tinted(page, "flash")).toEqual(["Harbour 25"]);
  await expect.poll(() => page.evaluate(() => history.state.view.words)).toBeDefined();
  const inText = await heightOf(root, "Harbour 25");

  await page.goBack();
  await pageDrawn(root, 12);
  expect(await root.getByRole("textbox", { name: "Page", exact: true }).inputValue()).toBe("12");
  await page.goForward();
  await expect.poll(() => heightOf(root, "Harbour 25")).toBeCloseTo(inText, -1);
});

test("a long document keeps its place through the reader, a zoom out and a reload", async ({ sandbox, page }) => {
  const parts = Array.from({ length: 600 }, (_, index) => `## Part ${index} begins\n\n${"It runs on for a while. ".repeat(5 + (index % 20))}`);
  const { root } = await openHole(sandbox, page, parts.join("\n\n"));
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search" }).fill("Part 400 begins");
  await page.getByRole("option").click();
  await expect.poll(() => page.evaluate(() => history.state.view.words)).toBeDefined();
  const height = () => heightOf(root, "Part 400 begins");
  const before = await height();

  for (const mode of ["Reader", "Canvas", "Reader", "Canvas"]) {
    await page.keyboard.press("r");
    await shows(page.getByRole("main", { name: mode }), "Part 400 begins");
    await settled(page);
  }
  await expect.poll(height).toBeCloseTo(before, -1);

  for (let press = 0; press < 5; press++) await page.keyboard.press("-");
  await root.waitFor({ state: "detached" });
  await button(page, /%/).click();
  await expect.poll(height).toBeCloseTo(before, -1);
  await page.reload();
  await expect.poll(height).toBeCloseTo(before, -1);

  await scrollTo(root.locator(".doc"), 0);
  await page.keyboard.press("r");
  await shows(page.getByRole("main", { name: "Reader" }), "Part 0 begins");
  await settled(page);
  expect(await heightOf(root, "Part 0 begins")).toBeGreaterThan(0);
});

test("search lists every line that matches in the current card", async ({ sandbox, page }) => {
  await openHole(sandbox, page, `One tide.\n\n${FILLER}[A link](/tide).\n\nTwo tides.\n\n${FILLER}The last Tide.`);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search" }).fill("tide");
  await expect.poll(() => page.getByRole("option").count()).toBe(3);
  await page.getByRole("option", { name: "The last" }).click();
  await expect.poll(() => tinted(page, "flash")).toEqual(["Tide"]);
});

test("a match is listed as it reads, without markup and with the signs that are text", async ({ sandbox, page }) => {
  const [list, table] = ["- _Spring_ tide, <b>high</b>\n  - ~~Neap~~ tide at 4 * 5", "| a | b |\n|---|---|\n| **King** tide | 7 |"];
  await openHole(sandbox, page, ["A tide of `2 * 3` feet.", list, table, "```c\ntide = a*b*c;\n```"].join("\n\n"));
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search" }).fill("tide");
  await expect
    .poll(() => page.locator(".hit-text").allTextContents())
    .toEqual([
      "A tide of 2 * 3 feet. Spring tide, high Neap tide at 4 * 5 a b King tide 7 tide = a*b*c;",
      "Spring tide, high",
      "Neap tide at 4 * 5",
      "King tide 7",
      "tide = a*b*c;",
    ]);
});

test("the current card stays on screen when the outline opens or the window narrows", async ({ sandbox, page }) => {
  const { root } = await openHole(sandbox, page);
  await page.mouse.move(700, 800);
  await page.mouse.wheel(-600, 0);
  const overhang = async () => {
    await settled(page);
    const { x, width } = (await root.boundingBox())!;
    return x + width - page.viewportSize()!.width;
  };
  await expect.poll(overhang).toBeGreaterThan(-200);
  await button(page, "Outline").click();
  await expect.poll(overhang).toBeLessThan(0);
  await page.setViewportSize({ width: 1100, height: 900 });
  await expect.poll(overhang).toBeLessThan(0);
});

test("on a touch screen, Copy covers no code", async ({ sandbox, browser }) => {
  const page = await browser.newPage({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });
  const { root } = await openHole(sandbox, page, fence("", "x".repeat(200)));
  const copy = (await button(root, "Copy code").boundingBox())!;
  expect((await root.locator("pre code").boundingBox())!.y).toBeGreaterThanOrEqual(copy.y + copy.height);
  await page.close();
});

test("once an input method has been used, the ask box is ready for its first key, and words can still be copied", async ({ sandbox, page, profile }) => {
  await profile.grantPermissions(["clipboard-read", "clipboard-write"]);
  const { root } = await openHole(sandbox, page);
  const input = await profile.newCDPSession(page);
  const compose = async (text: string) => {
    await input.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
    await input.send("Input.insertText", { text });
  };
  await root.getByRole("textbox").focus();
  await compose("二");

  await select(root, "fixed array");
  const { end } = await findWords(root.locator(".doc"), "of bits", { scroll: false });
  await page.keyboard.down("Shift");
  await page.mouse.click(end.x, end.y, { delay: 50 });
  await page.keyboard.up("Shift");
  await askBox(page).locator("textarea:focus").waitFor();
  await page.keyboard.press("Control+c");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("fixed array of bits");
  await compose("日本");
  expect(await askBox(page).getByRole("textbox").inputValue()).toBe("日本");
});

test("the keyboard selects by sentence and word, takes a formula whole, and skips what is folded away", async ({ sandbox, page }) => {
  const { root } = await openHole(sandbox, page, "It errs with $p = e^{-k}$ at worst. So $n$ counts.\n\n<details>\n\nUnseen.\n\n</details>\n\nThe end.");
  await drawn(root.locator(".doc"));
  const steps = [
    ["s", "It errs with  at worst."],
    ["ArrowDown", "So  counts."],
    ["ArrowLeft", "worst"],
    ["ArrowLeft", "at"],
    ["ArrowLeft", ""],
    ["ArrowLeft", "with"],
    ["ArrowDown", " at worst."],
    ["ArrowDown", "So  counts."],
    ["ArrowDown", "The end."],
  ];
  for (const [key, words] of steps) {
    await page.keyboard.press(key);
    await expect.poll(async () => (await tinted(page, "draft")).join("")).toBe(words);
    await askBox(page).waitFor();
  }
});

test("the outline tells notes apart by their words, and gives the focus back", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page);
  await sandbox.api("POST", `/holes/${id}/nodes`, { content: "Look up cuckoo filters", selected_text: "fixed array", docked: true });
  await page.keyboard.press("o");
  await page.getByRole("treeitem", { name: "Look up cuckoo filters" }).waitFor();
  await page.keyboard.press("Escape");
  await root.locator(".card-scroll:focus").waitFor();
});

test("each of seven answers lands on a small screen with its words, and Enter opens the newest", async ({ sandbox, page }) => {
  await page.setViewportSize({ width: 1366, height: 768 });
  const hole = await sandbox.hole(LESSON);
  const root = await visit(sandbox, page, hole);
  const newest = async () => (await nodesOf(sandbox, hole.hole_id)).at(-1);
  for (const words of ["one question", "fixed array", "insert a key", "several hashes", "set the bit", "false positive", "false negative"]) {
    await select(root, words);
    await page.keyboard.type("Why?");
    await page.keyboard.press("Enter");
    await expect.poll(newest).toMatchObject({ origin: { selected_text: words } });
    await settled(page);
    const { x, y, width } = (await card(page, (await newest()).id).boundingBox())!;
    expect([x >= 0, x + width <= 1366, y >= 0, y < 568], words).toEqual([true, true, true, true]);
  }
  // An Enter right after a send is taken for the same one, and does nothing.
  await expect.poll(() => page.keyboard.press("Enter").then(() => currentCard(page))).toBe((await newest()).id);
});
