// Correcting an answer or a document in place.

import type { Locator } from "playwright-core";
import { addCard, askAbout, button, card, chooseFromMenu, followUp, LESSON, nodesOf, openHole, presenceIs, shows, visit } from "../support/canvas.ts";
import { scrollTo, tinted } from "../support/document.ts";
import { expect, test } from "../support/test.ts";

const editor = (of: Locator) => of.getByRole("textbox", { name: "Text of the card" });

async function typeOver(of: Locator, text: string) {
  await chooseFromMenu(of, "Edit the text");
  await editor(of).fill(text);
}

test("an edited answer is a version of the person's, and its marks keep their words", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page);
  const agent = await sandbox.agent({ name: "claude-code" });
  await followUp(root, "How many hashes?");
  const request = await agent.listen(id);
  const answer = card(page, request.node_id);
  await chooseFromMenu(answer, "Edit the text");
  await shows(page, "This card is being answered.");
  void agent.finish(request, "Use nine hashes. More would fill the array too soon.", "Hashes");
  await askAbout(answer, "fill the array", "Why?");

  await typeOver(answer, "A correction.\n\nUse seven hashes. More would fill the array too soon.");
  await page.keyboard.press("Control+Enter");
  await shows(answer, "Edited by you");
  await shows(answer.locator(".doc"), "Use seven hashes.");
  await expect.poll(() => tinted(page, "ask")).toEqual(["fill the array"]);
  expect((await sandbox.versions(id, request.node_id)).map(({ author }) => author.name)).toEqual(["Claude Code", "You"]);

  await button(answer, "Earlier version").click();
  await shows(answer.locator(".doc"), "Use nine hashes.");
  await shows(answer.locator(".byline"), "Claude Code");
});

test("the editor opens at the words being read, and saving returns to them", async ({ sandbox, page }) => {
  const paragraphs = Array.from({ length: 80 }, (_, index) => `Tide ${index} comes in and goes out again.`);
  const { id, hole, root } = await openHole(sandbox, page, paragraphs.join("\n\n"));
  await scrollTo(root.locator(".doc"), 0.5);
  await chooseFromMenu(root, "Edit the text");
  await page.keyboard.type("Note well. ");
  await page.keyboard.press("Control+Enter");
  await expect.poll(async () => (await sandbox.card(id, hole.root_id)).markdown).toMatch(/Note well\. Tide [34]\d /);
  const depth = async () => (await root.getByText("Note well.").boundingBox())!.y - (await root.boundingBox())!.y;
  await expect.poll(depth).toBeLessThan(200);
  expect(await depth()).toBeGreaterThan(0);
});

test("an edit outlasts Cancel, a reload, an agent's revision and a stopped daemon", async ({ sandbox, page }) => {
  const { id, hole, root } = await openHole(sandbox, page);
  const mine = `${LESSON}\n\nDeleting a key is not possible.`;
  await typeOver(root, mine);
  await button(root, "Cancel").click();
  await button(page, "Undo").click();
  await expect.poll(() => editor(root).inputValue()).toBe(mine);
  await page.reload();
  await expect.poll(() => editor(root).inputValue()).toBe(mine);

  const agent = { shim_id: "seed", name: "Claude Code" };
  await sandbox.api("PUT", `/holes/${id}/nodes/${hole.root_id}/text`, { content: "The agent's text.", agent });
  await shows(root, "The text has changed since you began.");
  expect(await editor(root).inputValue()).toBe(mine);

  await sandbox.ctl("stop");
  await presenceIs(page, "Reconnecting…");
  await button(root, "Save").click();
  await shows(root.locator(".doc"), "Deleting a key is not possible.");
  await shows(root, /Your edit/);
  await sandbox.ctl("start");
  await button(root, "3 versions").click();
  await shows(page.getByRole("dialog", { name: "Versions" }).getByRole("button", { name: /^Version 2/ }), "Claude Code");
  expect((await sandbox.versions(id, hole.root_id)).map(({ markdown }) => markdown)).toEqual([LESSON, "The agent's text.", mine]);
});

test("an edit that arrives after its card was deleted is kept as a note", async ({ sandbox, page }) => {
  const { id } = await openHole(sandbox, page);
  const cardId = await addCard(sandbox, id, "Hashes");
  await typeOver(card(page, cardId), "My own account of hashes.");
  await page.route("**/text", async (route) => {
    await sandbox.api("DELETE", `/holes/${id}/nodes/${cardId}`);
    await route.continue();
  });
  await page.keyboard.press("Control+Enter");
  await shows(page, "so it is kept as a note");
  await expect.poll(async () => (await nodesOf(sandbox, id)).map(({ kind }) => kind)).toEqual(["document", "note"]);
  expect((await sandbox.card(id, (await nodesOf(sandbox, id))[1].id)).markdown).toBe("My own account of hashes.");
});

test("a document is edited once it stops following its file", async ({ sandbox, page }) => {
  const hole = await sandbox.api("POST", "/holes", { file_path: sandbox.write("notes.md", "The Moon pulls.") });
  const root = await visit(sandbox, page, hole);
  await chooseFromMenu(root, "Edit the text");
  await button(page, "Stop following and edit").click();
  await page.keyboard.type("Mostly: ");
  await page.keyboard.press("Control+Enter");
  await shows(root, "Not following");
  await expect.poll(async () => (await sandbox.card(hole.hole_id, hole.root_id)).markdown).toBe("Mostly: The Moon pulls.");
});
