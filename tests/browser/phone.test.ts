// A screen of 390 px, used by touch.

import type { Locator, Page } from "playwright-core";
import { askBox, button, card, LESSON, nodesOf, openHole, settled, shows, visit } from "../support/canvas.ts";
import { findWords } from "../support/document.ts";
import { scriptedModel } from "../support/model.ts";
import { expect, test as base } from "../support/test.ts";

const WIDTH = 390;
const HEIGHT = 800;

const test = base.extend<{ phone: Page }>({
  phone: async ({ browser }, use) => {
    const phone = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT }, hasTouch: true, isMobile: true });
    await use(phone);
    await phone.close();
  },
});

/** Whether all of an element is on screen, with no text cut off at its side. */
function isWhole(element: Locator) {
  return element.evaluate((part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && part.scrollWidth <= part.clientWidth;
  });
}

test("the top bar names whoever answers, and the menu exports", async ({ sandbox, phone }) => {
  const { id } = await openHole(sandbox, phone);
  const named = async (name: string) => {
    const label = phone.locator(".presence").getByText(name, { exact: true });
    await expect.poll(() => isWhole(label)).toBe(true);
    expect(await isWhole(phone.locator(".top-tools"))).toBe(true);
  };
  await named("No agent");
  await sandbox.ctl("responder", "add", "home", "--url", (await scriptedModel(sandbox)).url, "--model", "gemma3");
  await named("gemma3");
  void (await sandbox.agent({ name: "claude-code" })).listen(id);
  await named("Claude Code");
  expect(await isWhole(button(phone, "Done"))).toBe(true);

  await button(phone, "Menu").tap();
  const download = phone.waitForEvent("download");
  await phone.getByRole("menuitem", { name: "Export: Markdown" }).tap();
  expect((await download).suggestedFilename()).toMatch(/\.md$/);
});

test("a hole left on a wide screen reopens at the same words, and goes back to the canvas with them", async ({ sandbox, page, phone }) => {
  const paragraphs = Array.from({ length: 150 }, (_, index) => `Paragraph ${index} of many. ${"It runs on for a while. ".repeat(4)}`);
  const { hole, id, root } = await openHole(sandbox, page, paragraphs.join("\n\n"));
  await root.getByText("Paragraph 100 of").evaluate((paragraph: HTMLElement) => paragraph.closest(".card-scroll")!.scrollTo(0, paragraph.offsetTop - 8));
  await expect.poll(async () => (await sandbox.api("GET", `/holes/${id}`)).view?.words?.text).toMatch(/^Paragraph 100 /);

  await visit(sandbox, phone, hole);
  const words = (within: Locator) => within.getByText("Paragraph 100 of");
  await expect.poll(() => isWhole(words(phone.getByRole("main", { name: "Reader" })))).toBe(true);
  await button(phone, "Canvas").tap();
  await expect.poll(() => isWhole(words(phone.getByRole("main", { name: "Canvas" })))).toBe(true);
  await settled(phone);
  expect(await isWhole(card(phone, hole.root_id).locator(".card-header"))).toBe(true);
});

test("a hole left on a wide screen keeps its card in view on a narrower one", async ({ sandbox, page, browser }) => {
  const { hole, id } = await openHole(sandbox, page);
  await page.mouse.move(700, 800);
  await page.mouse.wheel(-600, 0);
  await expect.poll(async () => (await sandbox.api("GET", `/holes/${id}`)).view?.view.x).toBeGreaterThan(600);
  const tablet = await browser.newPage({ viewport: { width: 800, height: 900 } });
  const root = await visit(sandbox, tablet, hole);
  expect(await isWhole(root.locator(".card-header"))).toBe(true);
  await tablet.close();
});

test.for(["Reader", "Canvas"])("a margin note is written, opened, edited and deleted in the %s", async (mode, { sandbox, phone }) => {
  const { id, root } = await openHole(sandbox, phone, LESSON);
  if (mode === "Canvas") await button(phone, "Canvas").tap();
  await shows(phone.getByRole("main", { name: mode }), "hashes");
  await settled(phone);
  // Headless Chromium has no selection handles, so this is the selection that a long press leaves.
  const { start } = await findWords(root.locator(".doc"), "hashes", { scroll: false });
  await phone.evaluate(({ x, y }) => {
    const { offsetNode, offset } = document.caretPositionFromPoint(x, y)!;
    getSelection()!.setBaseAndExtent(offsetNode, offset, offsetNode, offset + 6);
  }, start);
  await askBox(phone).getByRole("textbox").tap();
  await phone.keyboard.type("How many?");
  await button(askBox(phone), "Keep as a note").tap();

  const pin = root.locator(".pin[data-kind=note]");
  expect(await pin.evaluate((dot) => dot.getBoundingClientRect().right)).toBeLessThanOrEqual(WIDTH);
  await pin.tap();
  const note = phone.getByRole("dialog", { name: "Note" });
  await shows(note, "How many?");
  await expect.poll(() => isWhole(note)).toBe(true);

  await button(note, "Edit the note").tap();
  await note.getByRole("textbox").fill("About seven.");
  await button(note, "Save").tap();
  const [, saved] = await nodesOf(sandbox, id);
  await expect.poll(() => sandbox.card(id, saved.id)).toMatchObject({ markdown: "About seven.", docked: true });

  await button(note, "Card menu").tap();
  await phone.getByRole("menuitem", { name: "Delete" }).tap();
  await pin.waitFor({ state: "detached" });
  await button(phone, "Undo").tap();
  await pin.tap();
  await shows(note, "About seven.");
});
