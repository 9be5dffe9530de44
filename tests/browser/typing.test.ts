// Typing is never taken for commands, and a command acts on the card that has the focus.

import type { Page } from "playwright-core";
import { addCard, askAbout, button, card, currentCard, nodesOf, openHole, select, settled, shows } from "../support/canvas.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const titles = async (sandbox: Sandbox, id: string) => (await nodesOf(sandbox, id)).map((node) => node.title);

/** Sends the keys without waiting for the page, as a fast typist does. */
const burst = (page: Page, ...keys: string[]) => Promise.all(keys.map((key) => page.keyboard.press(key)));

/** A hole with one branch, which is the current card. */
async function onBranch(sandbox: Sandbox, page: Page) {
  const scene = await openHole(sandbox, page);
  const branchId = await addCard(sandbox, scene.id, "Branch");
  await card(page, branchId).getByText("All about Branch.").click();
  return { ...scene, branchId, branch: card(page, branchId) };
}

test("a follow-up box keeps the focus and its place, however many asks leave it and however", async ({ sandbox, page }) => {
  const { hole, id, root } = await openHole(sandbox, page);
  const questions = ["first", "second", "third", "and a fourth", "can there be a fifth", "last"];
  await root.getByRole("textbox").click();
  for (const question of questions) {
    await page.keyboard.type(question);
    await (question === "and a fourth" ? button(root, "Ask").click() : page.keyboard.press("Enter"));
    await settled(page);
  }
  await expect
    .poll(async () => (await nodesOf(sandbox, id)).slice(1).map(({ parent_id, origin }) => [parent_id, origin.question]))
    .toEqual(questions.map((question) => [hole.root_id, question]));
  const { y } = (await root.getByRole("textbox").boundingBox())!;
  expect(y > 0 && y < 900).toBe(true);
  const last = (await card(page, (await nodesOf(sandbox, id)).at(-1).id).boundingBox())!;
  expect([last.x > 0 && last.x < 1300, last.y > 0 && last.y < 800]).toEqual([true, true]);
});

test("just after a send nothing deletes, a word starts a follow-up, and a lone letter is a command", async ({ sandbox, page }) => {
  const { id, branch } = await onBranch(sandbox, page);
  await askAbout(branch, "All about", "Why?");
  for (const key of ["Backspace", "Control+Backspace", "Delete"]) await page.keyboard.press(key);
  await shows(page, "To delete a card, click it first.");

  await select(branch, "Branch.");
  await page.keyboard.type("How");
  await page.keyboard.press("Enter");
  // However long they think before they go on.
  await page.evaluate(() => Object.defineProperty(KeyboardEvent.prototype, "timeStamp", { get: () => performance.now() + 60_000 }));
  await burst(page, ..."trace it");
  await expect.poll(() => page.locator("textarea:focus").inputValue()).toBe("trace it");

  await page.keyboard.press("Escape");
  await page.keyboard.press("n");
  await page.keyboard.type("A note");
  await burst(page, "Enter", "r");
  await page.getByRole("main", { name: "Reader" }).waitFor();
  await expect.poll(() => titles(sandbox, id)).toEqual(["Bloom filters", "Branch", "Why?", "How", "Note"]);
});

test("keys in the outline act on the row that has the cursor", async ({ sandbox, page }) => {
  const { id } = await onBranch(sandbox, page);
  for (const title of ["Second", "Third"]) await addCard(sandbox, id, title);
  await page.keyboard.press("o");
  await page.getByRole("treeitem", { name: "Third" }).waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Delete");
  await expect.poll(() => titles(sandbox, id)).toEqual(["Bloom filters", "Branch", "Third"]);
  await burst(page, "F2", ..."Last", "Enter");
  await expect.poll(() => titles(sandbox, id)).toEqual(["Bloom filters", "Branch", "Last"]);
});

test.for(["deleted", "collapsed"])("typing goes on when its card is %s elsewhere", async (fate, { sandbox, page }) => {
  const { hole, id, branch, branchId } = await onBranch(sandbox, page);
  await branch.getByRole("textbox").fill("Half");
  const route = `/holes/${id}/nodes/${branchId}`;
  await (fate === "deleted" ? sandbox.api("DELETE", route) : sandbox.api("PATCH", route, { collapsed: true }));
  await page.getByRole("dialog", { name: "Ask a follow-up" }).waitFor();
  await page.keyboard.type(" a thought");
  await page.keyboard.press("Enter");
  await expect
    .poll(async () => (await nodesOf(sandbox, id)).at(-1))
    .toMatchObject({ title: "Half a thought", parent_id: fate === "deleted" ? hole.root_id : branchId });
});

test("a question about words that go before its first key is still a question", async ({ sandbox, page }) => {
  const { id, branch, branchId } = await onBranch(sandbox, page);
  await select(branch, "All about");
  await sandbox.api("DELETE", `/holes/${id}/nodes/${branchId}`);
  await branch.waitFor({ state: "detached" });
  await settled(page);
  await page.keyboard.type("really?");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await nodesOf(sandbox, id))[1]?.origin).toMatchObject({ question: "really?", selected_text: "All about" });
});

test("keys do nothing after a field is taken away, until Escape", async ({ sandbox, page }) => {
  const { id, branch, branchId } = await onBranch(sandbox, page);
  await burst(page, "F2", ..."New");
  await sandbox.api("DELETE", `/holes/${id}/nodes/${branchId}`);
  await branch.waitFor({ state: "detached" });
  await page.keyboard.type("er name");
  await shows(page, "The box that you were typing in has gone.");
  expect(await page.locator(".reader, .ask-box").count()).toBe(0);
  await burst(page, "Escape", "r");
  await page.getByRole("main", { name: "Reader" }).waitFor();
});

test("a composition outlasts answers arriving, cards coming and going, and the camera leaving", async ({ sandbox, page, profile }) => {
  const { id, branch, branchId } = await onBranch(sandbox, page);
  const { node_id: asked } = await sandbox.ask(id, "Why?");
  const later = card(page, asked);
  await later.waitFor();
  await page.keyboard.press("f");
  await later.getByRole("textbox").click();
  const input = await profile.newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });

  const agent = await sandbox.agent();
  void agent.finish(await agent.listen(id), "Because.", "Answered");
  await shows(later, "Because.");
  for (const title of ["One", "Two"]) await addCard(sandbox, id, title, { parent_node_id: branchId });
  await shows(page, "All about One.");
  await sandbox.api("DELETE", `/holes/${id}/nodes/${branchId}`);
  await branch.waitFor({ state: "detached" });
  for (let notch = 0; notch < 8; notch++) await page.dispatchEvent(".canvas-surface", "wheel", { deltaY: 100, ctrlKey: true });
  await expect.poll(() => page.locator(".card").count()).toBe(1);

  await input.send("Input.insertText", { text: "二" });
  expect(await later.locator("textarea:focus").inputValue()).toBe("二");
});

test("a key that opens a field does so before the next key, on a folded or distant card too", async ({ sandbox, page }) => {
  const { id } = await openHole(sandbox, page);
  await burst(page, "n", ..."A note", "Enter");
  await expect.poll(() => nodesOf(sandbox, id)).toHaveLength(2);
  const [, { id: noteId }] = await nodesOf(sandbox, id);
  const leave = async () => {
    await burst(page, "Escape", ..."--------");
    await expect.poll(() => page.locator(".card").count()).toBe(0);
  };

  await burst(page, "Escape", "c");
  await leave();
  await burst(page, "e", "End", ..." to keep", "Enter");
  await expect.poll(async () => (await sandbox.card(id, noteId)).markdown).toBe("A note to keep");
  await leave();
  await burst(page, "F2", ..."Router", "Enter");
  await burst(page, "a", ..."what for", "Enter");
  await expect.poll(() => nodesOf(sandbox, id)).toMatchObject([{}, { title: "Router" }, { title: "what for", parent_id: noteId }]);
});

test("keys stay with a margin note after its edit is saved, and with the edit if the note is deleted", async ({ sandbox, page }) => {
  const { id, branch, branchId } = await onBranch(sandbox, page);
  const note = { content: "Aside", parent_node_id: branchId, selected_text: "All about", docked: true };
  const { node_id } = await sandbox.api("POST", `/holes/${id}/nodes`, note);
  await button(branch, "Note").click();
  const margin = page.getByRole("dialog", { name: "Note" });
  await shows(margin, "Aside");
  await burst(page, "e", ..."s", "Enter");
  await shows(margin.locator(".doc"), "Asides");
  expect(await margin.locator(":focus").count()).toBe(1);

  await burst(page, "e", ..." to");
  await sandbox.api("DELETE", `/holes/${id}/nodes/${node_id}`);
  await page.getByRole("dialog", { name: "Write a note" }).waitFor();
  await page.keyboard.type(" keep");
  expect(await page.locator("textarea:focus").inputValue()).toBe("Asides to keep");
});

test("a search started from a box gives the focus back, or leaves the keys free at its result", async ({ sandbox, page }) => {
  const { branchId } = await onBranch(sandbox, page);
  await burst(page, "h", "r");
  await select(page.getByRole("main", { name: "Reader" }).getByRole("article").first(), "hashes");
  await page.keyboard.type("Half");
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search" }).press("Escape");
  await page.keyboard.type(" of it");
  expect(await page.locator("textarea:focus").inputValue()).toBe("Half of it");

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search" }).fill("branch");
  await page.keyboard.press("Enter");
  await expect.poll(() => currentCard(page)).toBe(branchId);
  await page.keyboard.press("r");
  await page.getByRole("main", { name: "Canvas" }).waitFor();
});
