// What is typed stays within reach until it is sent, and is sent with all that it was given.

import type { Page } from "playwright-core";
import { addCard, askBox, button, card, chooseFromMenu, LESSON, nodesOf, openHole, select, shows, visit } from "../support/canvas.ts";
import { pasteImage } from "../support/pasting.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const newest = async (sandbox: Sandbox, id: string) => (await nodesOf(sandbox, id)).at(-1);

async function reopen(page: Page, words: string) {
  await button(page, /^\d+ drafts?$/).click();
  await page.getByRole("dialog", { name: "Drafts" }).getByText(words).click();
  await expect.poll(() => page.locator("textarea:focus").inputValue()).toBe(words);
}

test("a draft keeps its addressee across a reload, and a follow-up box keeps it for the next ask", async ({ sandbox, page }) => {
  // Neither is ever reached.
  for (const name of ["far", "near"])
    await sandbox.ctl("responder", "add", name, "--url", "http://127.0.0.1:1/v1", "--model", name, "--only-when-named");
  const { id, root } = await openHole(sandbox, page);
  const who = { name: "Who answers" };
  await select(root, "fixed array");
  await askBox(page).getByRole("combobox", who).selectOption({ index: 2 });
  await askBox(page).getByRole("combobox", who).focus();
  await page.keyboard.type("far or fixed?");
  await page.keyboard.press("Escape");
  await root.getByRole("textbox").click();
  await root.getByRole("combobox", who).selectOption({ index: 2 });

  await page.reload();
  await button(root, "Unsent draft").click();
  await shows(askBox(page), "near answers.");
  await page.keyboard.press("Enter");
  for (const question of ["One", "Two"]) {
    await root.getByRole("textbox").fill(question);
    await page.keyboard.press("Enter");
  }
  await expect
    .poll(async () => (await nodesOf(sandbox, id)).slice(1).map(({ origin, ask }) => [origin.question, ask.addressed_to?.name]))
    .toEqual(["far or fixed?", "One", "Two"].map((question) => [question, expect.stringContaining("near")]));
});

test("a synthesis keeps its cards across a reload", async ({ sandbox, page }) => {
  const { hole, id, root } = await openHole(sandbox, page);
  const other = await addCard(sandbox, id, "Counting");
  await chooseFromMenu(root, "Choose for a synthesis");
  const field = page.getByRole("region", { name: "Synthesis" }).getByRole("textbox");
  await field.fill("What do they share?");
  await card(page, other).getByRole("heading").click({ modifiers: ["Shift"] });
  await shows(page, "Synthesise 2 cards");
  await page.reload();
  await button(page, "Choose none").click();
  await reopen(page, "What do they share?");
  await page.keyboard.press("Enter");
  await expect
    .poll(async () => (await newest(sandbox, id)).origin)
    .toMatchObject({ question: "What do they share?", synthesis: [hole.root_id, other] });
});

test("an ask waits for an image just pasted, and stays a draft if the image is unreadable", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page);
  const field = root.getByRole("textbox");
  await field.fill("What is this?");
  await pasteImage(field, { damaged: true, thenEnter: true });
  await shows(page, "That image could not be read.");
  expect(await field.inputValue()).toBe("What is this?");

  await pasteImage(field, { thenEnter: true });
  await expect.poll(async () => (await newest(sandbox, id)).origin?.attachments).toHaveLength(1);
  expect(await nodesOf(sandbox, id)).toHaveLength(2);
  expect([await field.inputValue(), await root.locator(".thumbnail").count()]).toEqual(["", 0]);
});

test("an image that the daemon refuses stays with its ask, across a reload", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page);
  const refusal = { status: 500, json: { code: "internal", error: "The upload broke." } };
  await page.route("**/assets/paste-*", (route) => route.fulfill(refusal), { times: 1 });
  await root.getByRole("textbox").fill("What is this?");
  await pasteImage(root.getByRole("textbox"), { thenEnter: true });
  await shows(page, "The upload broke.");
  await page.reload();
  await page.getByAltText("Pasted into the question").waitFor();
  await button(page, "Try again").click();
  await expect.poll(async () => (await newest(sandbox, id)).origin).toMatchObject({ question: "What is this?", attachments: [expect.any(String)] });
});

test("a note turned into an ask asks what its editor holds", async ({ sandbox, page }) => {
  const { id } = await openHole(sandbox, page);
  const { node_id } = await sandbox.api("POST", `/holes/${id}/nodes`, { content: "A first thought" });
  const note = card(page, node_id);
  await note.waitFor({ state: "attached" });
  await page.keyboard.press("f");
  await button(note, "Edit the note").click();
  await note.getByRole("textbox").fill("");
  await chooseFromMenu(note, "Turn into an ask");
  await shows(page, "The note is empty.");
  await note.getByRole("textbox").fill("A better question?");
  await chooseFromMenu(note, "Turn into an ask");
  await expect.poll(async () => (await newest(sandbox, id)).origin?.question).toBe("A better question?");
  expect(await button(page, "1 draft").count()).toBe(0);
});

test("a draft whose words have gone is listed, keeps its quote, and is not given to the words in their place", async ({ sandbox, page }) => {
  const hole = await sandbox.api("POST", "/holes", { file_path: sandbox.write("bloom.md", LESSON) });
  const root = await visit(sandbox, page, hole);
  await select(root, "Bloom filter answers");
  await page.keyboard.type("Half a thought");
  await page.keyboard.press("Escape");
  sandbox.write("bloom.md", "# Bloom filters\n\nA quite different text stands here instead.");
  await select(root, "quite different text");
  expect(await askBox(page).getByRole("textbox").inputValue()).toBe("");

  await page.reload();
  await reopen(page, "Half a thought");
  await shows(askBox(page), "Bloom filter answers");
  await page.keyboard.press("Enter");
  await expect
    .poll(async () => (await newest(sandbox, hole.hole_id)).origin)
    .toMatchObject({ question: "Half a thought", selected_text: "Bloom filter answers" });
});

test("drafts outlive their cards, in another tab too, and can be sent or discarded", async ({ sandbox, page, profile }) => {
  const { hole, id } = await openHole(sandbox, page);
  const doomed = await addCard(sandbox, id, "Doomed");
  const { node_id: note } = await sandbox.api("POST", `/holes/${id}/nodes`, { content: "A thought", parent_node_id: doomed });
  await select(card(page, doomed), "All about");
  await page.keyboard.type("On its words");
  await page.keyboard.press("Escape");
  await card(page, doomed).getByRole("textbox").fill("On the card");
  await page.keyboard.press("Escape");
  await page.keyboard.press("l");
  await page.keyboard.press("e");
  await card(page, note).getByRole("textbox").fill("A second thought");
  await page.keyboard.press("Escape");

  const other = await profile.newPage();
  await visit(sandbox, other, hole);
  await sandbox.api("DELETE", `/holes/${id}/nodes/${doomed}`);
  await card(other, doomed).waitFor({ state: "detached" });
  await reopen(other, "On its words");
  await shows(other, "Its card has gone.");
  await other.keyboard.press("Enter");
  await reopen(other, "A second thought");
  await other.keyboard.press("Enter");
  await expect.poll(() => nodesOf(sandbox, id)).toMatchObject([
    {},
    { parent_id: hole.root_id, origin: { question: "On its words", selected_text: "All about" } },
    { kind: "note" },
  ]);

  await button(page, "1 draft").click();
  await button(page, "Discard the draft").click();
  await button(other, "1 draft").waitFor({ state: "detached" });
  await button(page, "Undo").click();
  await sandbox.api("DELETE", `/holes/${id}`);
  await shows(page.getByRole("region", { name: "Drafts" }), "On the card");
});

test("a draft in a folded card is reached from the list", async ({ sandbox, page }) => {
  const { root } = await openHole(sandbox, page);
  await root.getByRole("textbox").fill("Half a follow-up");
  await button(root, "Collapse").click();
  await page.reload();
  await reopen(page, "Half a follow-up");
  await root.locator("textarea:focus").waitFor();
});
