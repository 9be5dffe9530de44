import { CHOICE, HIDDEN, makeDue, quizzed, scheduled } from "../review/support.ts";
import { audit } from "../support/audit.ts";
import { askBox, button, card, nodesOf, openHole, select, shows } from "../support/canvas.ts";
import { tinted } from "../support/document.ts";
import { expect, test } from "../support/test.ts";

test("quizzes are answered and taken again in their card, and the outline says how the branch stands", async ({ sandbox, page }) => {
  const hole = await quizzed(sandbox);
  await page.goto(await sandbox.link(hole.hole_id));
  await button(page, "1 unread").click();
  const [choice, hidden] = [0, 1].map((index) => card(page, hole.node_id).locator(".doc-quiz").nth(index));
  await page.keyboard.press("o");
  await choice.getByRole("button", { name: "The Moon" }).click();
  await expect.poll(() => page.locator(".standing").allTextContents()).toEqual(["solid", "solid"]);
  await button(choice, "Take it again").click();
  await choice.getByRole("button", { name: "Wind" }).click();
  await shows(choice, "Not quite");

  expect(await hidden.getByText("Neap").isVisible()).toBe(false);
  await button(hidden, "Show the answer").click();
  await shows(hidden, "Neap");
  await button(hidden, "Again").click();
  await expect.poll(() => page.locator(".standing").allTextContents()).toEqual(["shaky", "shaky"]);
  expect((await scheduled(sandbox)).map(({ question }) => question)).toEqual([HIDDEN.question, CHOICE.question]);
});

test("selected words are quizzed on, or become the answer to a question of one's own", async ({ sandbox, page }) => {
  const { id, hole, root } = await openHole(sandbox, page);
  const study = async (item: string) => {
    await button(askBox(page), "Study this").click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  await select(root, "a fixed array of bits");
  await page.keyboard.type("What does it keep?");
  await study("Make a question of my own");
  await button(root, "Note").click();
  await button(page, "Show the answer").click();
  await button(page, "Good").click();
  await expect.poll(() => scheduled(sandbox)).toMatchObject([{ question: "What does it keep?", answer: "a fixed array of bits", source: { node_id: hole.root_id } }]);

  await page.keyboard.press("Escape");
  await select(root, "several hashes");
  await study("Quiz me on this");
  expect(await (await sandbox.agent()).listen(id)).toMatchObject({ mode: "quiz", selected_text: "several hashes" });
});

test.for(["light", "dark"] as const)("a review by keys alone, in the %s theme, through a restart of the daemon", async (colorScheme, { sandbox, page }) => {
  const { hole_id, node_id, answer } = await quizzed(sandbox);
  await answer("q1", CHOICE, false);
  await answer("q2", HIDDEN, true);
  await makeDue(sandbox);
  await page.emulateMedia({ colorScheme });
  await page.goto(await sandbox.link());
  await page.getByRole("link", { name: "2 questions to review" }).press("Enter");
  await shows(page, "What pulls the <b>water</b>");
  await page.keyboard.press("2");
  await shows(page, "Correct.");
  await audit(page, "an answered question");
  await page.keyboard.press("s");
  await expect.poll(() => tinted(page, "flash")).toEqual(["The Moon pulls the water"]);
  await page.goBack();

  await button(page, "The Moon").waitFor();
  await sandbox.ctl("stop");
  await page.keyboard.press("2");
  await shows(page, "Correct.");
  await page.keyboard.press("Enter");
  await shows(page, HIDDEN.question);
  await page.keyboard.press("u");
  await button(page, "Wind").waitFor();
  await page.keyboard.press("1");
  await shows(page, "Not this time.");
  await page.keyboard.press("a");
  await shows(page, HIDDEN.question);
  await sandbox.ctl("start");
  await page.keyboard.press("e");
  await page.getByRole("textbox", { name: "Answer", exact: true }).fill("Neaps");
  await audit(page, "editing a question");
  await button(page, "Save").click();
  await button(page, "Show the answer").waitFor();
  await page.keyboard.press(" ");
  await shows(page, "Neaps");
  await page.keyboard.press("4");
  await shows(page, "That is all for now.");
  await expect.poll(async () => (await sandbox.ctl("review")).items).toEqual([]);
  expect((await sandbox.api("GET", `/holes/${hole_id}/standings`)).cards).toEqual([{ node_id, solid: 1, shaky: 1 }]);
  expect((await nodesOf(sandbox, hole_id)).at(-1)).toMatchObject({ parent_id: node_id, origin: { question: expect.stringContaining("I said: Wind") } });
});
