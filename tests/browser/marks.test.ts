import type { Page } from "playwright-core";
import { askAbout, button, card, nodesOf, select, shows, visit } from "../support/canvas.ts";
import { tinted } from "../support/document.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

/** Opens a file that the hole follows. `save` writes its blocks anew. */
async function follow(sandbox: Sandbox, page: Page, ...blocks: string[]) {
  const save = (...parts: string[]) => sandbox.write("list.md", parts.join("\n\n"));
  const hole = await sandbox.api("POST", "/holes", { file_path: save(...blocks) });
  return { id: hole.hole_id as string, root: await visit(sandbox, page, hole), save };
}

/** The whole block of each ask's mark. */
const markedBlocks = (page: Page) => page.evaluate(() => Array.from(CSS.highlights.get("doc-ask")!, (range) => range.startContainer.textContent));

test("short marks follow their bullets and paragraphs, and lost ones are named until their words return", async ({ sandbox, page }) => {
  const [tide, wind] = ["The tide is late today.", "The wind piles water up."];
  const { id, root, save } = await follow(sandbox, page, "- Apples are red\n- Cherries are red\n- Milk", tide, wind);
  await select(root, "late");
  await page.keyboard.type("By an hour");
  await page.keyboard.press("ControlOrMeta+Enter");
  await askAbout(root, "red", "Always?");
  await expect.poll(() => markedBlocks(page)).toEqual(["Apples are red"]);

  save("- Milk\n- Cherries are red\n- Apples are red", wind, tide);
  await shows(root.locator("li").first(), "Milk");
  await expect.poll(() => markedBlocks(page)).toEqual(["Apples are red"]);
  await expect.poll(() => tinted(page, "note")).toEqual(["late"]);
  expect(await page.getByText("cannot be found").count()).toBe(0);

  save("- Milk\n- Cherries are red", wind);
  const notice = root.getByRole("status");
  await shows(notice, "The words of 2 marks cannot be found in this text.");
  expect([await tinted(page, "ask"), await tinted(page, "note")]).toEqual([[], []]);
  await page.reload();
  await shows(card(page, (await nodesOf(sandbox, id))[2].id), /These words cannot be found in “.+”/);
  await button(notice, "late").click();
  await shows(page.getByRole("dialog", { name: "Note" }), "By an hour");

  save(tide, "- Apples are red");
  await expect.poll(() => markedBlocks(page)).toEqual(["Apples are red"]);
  await expect.poll(() => page.getByText("cannot be found").count()).toBe(0);
});

test("a mark whose bullet is deleted does not move to an identical one far away", async ({ sandbox, page }) => {
  const between = "Those were the points for the first language, and what follows is about the second.";
  const { id, root, save } = await follow(sandbox, page, "- **Speed:** good\n- Safe", between, "- **Speed:** good\n- Small");
  await askAbout(root, "good", "How good?");
  await expect.poll(async () => (await nodesOf(sandbox, id)).length).toBe(2);
  save("- Safe", between, "- **Speed:** good\n- Small");
  await shows(root, "The words of 1 mark cannot be found in this text.");
  expect(await tinted(page, "ask")).toEqual([]);
});
