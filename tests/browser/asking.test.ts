import { readFileSync } from "node:fs";
import {
  addCard,
  askBox,
  button,
  card,
  chooseFromMenu,
  followUp,
  nodesOf,
  openHole,
  select,
  shows,
} from "../support/canvas.ts";
import { pasteImage } from "../support/pasting.ts";
import { expect, test } from "../support/test.ts";

test("copy copies, a digit picks a lens, and a question may start with one", async ({ sandbox, page, profile }) => {
  await profile.grantPermissions(["clipboard-read"]);
  const { id, root } = await openHole(sandbox, page);
  await select(root, "fixed array");
  await page.keyboard.press("Control+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("fixed array");
  await page.keyboard.type("32 bits or 64?");

  const input = await profile.newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await input.send("Input.insertText", { text: "二" });
  expect(await askBox(page).getByRole("textbox").inputValue()).toBe("32 bits or 64?二");
  await page.keyboard.press("Enter");

  await select(root, "several hashes");
  await page.keyboard.press("4");
  await page.keyboard.press("Enter");
  await expect
    .poll(async () =>
      (await nodesOf(sandbox, id)).slice(1).map(({ origin }) => [origin.selected_text, origin.question, origin.lens]),
    )
    .toEqual([
      ["fixed array", "32 bits or 64?二", undefined],
      ["several hashes", "", "deeper"],
    ]);
});

test("a pasted image is scaled down, outlives a reload, and reaches the agent", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page);
  await pasteImage(root.getByRole("textbox"));
  await root.getByAltText("Pasted into the question").waitFor();
  await page.reload();
  await followUp(root, "What is this?");
  const { attachments } = await (await sandbox.agent()).listen(id);
  const png = readFileSync(attachments[0].image_path);
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([2048, 50]);
});

test("notes on words, a card and the canvas are editable, reach the agent, and can become asks", async ({
  sandbox,
  page,
}) => {
  const { id, root } = await openHole(sandbox, page);
  await select(root, "fixed array");
  await page.keyboard.type("In the margin");
  await button(askBox(page), "Keep as a note").click();
  await root.getByRole("textbox").fill("On the card");
  await page.keyboard.press("Control+Enter");
  await page.mouse.dblclick(900, 580);
  await page.getByRole("textbox", { name: "Write a note" }).fill("On the canvas");
  await page.keyboard.press("Enter");

  await button(root, "Note").click();
  const margin = page.getByRole("dialog", { name: "Note" });
  await button(margin, "Edit the note").click();
  await margin.getByRole("textbox").fill("Is it ever resized?");
  await page.keyboard.press("Enter");
  await shows(margin.locator(".doc"), "Is it ever resized?");
  await page.keyboard.press("Escape");

  await followUp(root, "What have I noted?");
  const agent = await sandbox.agent();
  const request = await agent.listen(id);
  expect(request.notes.map((note) => [note.content, note.on_selected_text]).toSorted()).toEqual([
    ["Is it ever resized?", "fixed array"],
    ["On the canvas", null],
    ["On the card", null],
  ]);

  await button(root, "Note").click();
  await chooseFromMenu(margin, "Turn into an ask");
  const asked = await agent.finish(request, "Three things.");
  expect(asked).toMatchObject({ question: "Is it ever resized?", selected_text: "fixed array" });
  await shows(card(page, asked.node_id), "is answering…");
});

test("a synthesis of chosen cards, and of the whole hole", async ({ sandbox, page }) => {
  const { hole, id, root } = await openHole(sandbox, page);
  const other = await addCard(sandbox, id, "Counting");
  await chooseFromMenu(root, "Choose for a synthesis");
  await card(page, other)
    .getByRole("heading")
    .click({ modifiers: ["Shift"] });
  await shows(page, "Synthesise 2 cards");
  await button(page.getByRole("region", { name: "Synthesis" }), "Ask").click();
  await button(page, "Menu").click();
  await page.getByRole("menuitem", { name: "Synthesise the whole hole" }).click();
  await expect
    .poll(async () => (await nodesOf(sandbox, id)).slice(2).map(({ origin }) => origin.synthesis))
    .toEqual([[hole.root_id, other], []]);
});
