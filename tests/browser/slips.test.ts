// Everyday slips of the hand, none of which may cost the person anything.

import { addCard, askBox, card, currentCard, nodesOf, openHole, select, settled, shows } from "../support/canvas.ts";
import { expect, test } from "../support/test.ts";

const titles = async (sandbox, id) => (await nodesOf(sandbox, id)).map((node) => node.title);

test("a held Delete takes one card, and a follow-up typed from far away is not taken for commands", async ({ sandbox, page }) => {
  const { id } = await openHole(sandbox, page);
  const parent = await addCard(sandbox, id, "Parent");
  const child = await addCard(sandbox, id, "Child", { parent_node_id: parent });
  await shows(page, "All about Parent.");
  await page.keyboard.press("/");
  await page.getByRole("combobox", { name: "Search" }).fill("child");
  await page.keyboard.press("Enter");
  await expect.poll(() => currentCard(page)).toBe(child);

  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("Delete");
  await page.keyboard.up("Delete");
  for (let press = 0; press < 8; press++) await page.keyboard.press("-");
  await card(page, parent).locator(".doc").waitFor({ state: "detached" });
  await page.keyboard.press("a");
  await card(page, parent).locator("textarea:focus").waitFor();
  await page.keyboard.type("what then");
  await page.keyboard.press("Enter");
  await expect.poll(() => titles(sandbox, id)).toEqual(["Bloom filters", "Parent", "what then"]);
});

test("a selection may start in the gutter or be a triple click on maths, and a dropped lens leaves no draft", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page, "First words of a line.\n\nBefore $x^2$ and after.");
  await root.locator(".katex").first().waitFor();
  await settled(page);
  const line = await root.locator(".doc p").first().boundingBox();
  await page.mouse.move(line.x - 8, line.y + line.height / 2);
  await page.mouse.down();
  await page.mouse.move(line.x + 70, line.y + line.height / 2, { steps: 4 });
  await page.mouse.up();
  await askBox(page).waitFor();
  expect(await page.evaluate(() => getSelection().toString())).toMatch(/^First/);
  await page.keyboard.press("Escape");

  await select(root, "of a line");
  await page.keyboard.press("1");
  await page.keyboard.press("Escape");
  await select(root, "of a line");
  expect(await askBox(page).getByRole("textbox").inputValue()).toBe("");
  await page.keyboard.press("Escape");

  await root.locator(".doc p").last().click({ clickCount: 3, position: { x: 12, y: 12 } });
  await askBox(page).waitFor();
  await page.keyboard.type("Why?");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await nodesOf(sandbox, id))[1]?.origin.selected_text).toBe("Before $x^2$ and after.");
});

test("Back undoes a search's jump within the card being read", async ({ sandbox, page }) => {
  await openHole(sandbox, page, `${"Filler that makes the page scroll.\n\n".repeat(80)}A needle.`);
  const scrolled = () => page.locator(".reader").evaluate((reader) => reader.scrollTop);
  await page.keyboard.press("r");
  await page.locator(".reader .doc p").first().waitFor();
  await page.keyboard.press("/");
  await page.getByRole("combobox", { name: "Search" }).fill("needle");
  await page.keyboard.press("Enter");
  await expect.poll(scrolled).toBeGreaterThan(1000);
  await page.goBack();
  await expect.poll(scrolled).toBe(0);
});

test("the reader opens where the card was scrolled to", async ({ sandbox, page }) => {
  const { root } = await openHole(sandbox, page, Array.from({ length: 150 }, (_, index) => `Paragraph ${index} of many.`).join("\n\n"));
  await root.getByText("Paragraph 100 of many.").evaluate((paragraph) => paragraph.closest(".card-scroll").scrollTo(0, paragraph.offsetTop));
  await settled(page);
  await page.keyboard.press("r");
  const top = () => page.locator(".reader").getByText("Paragraph 101 of many.").evaluate((paragraph) => paragraph.getBoundingClientRect().top);
  await expect.poll(async () => Math.abs((await top()) - 450)).toBeLessThan(450);
});

test("a note started in the reader is not taken for commands, and belongs to the card", async ({ sandbox, page }) => {
  const { hole, id } = await openHole(sandbox, page);
  await page.keyboard.press("r");
  await shows(page.getByRole("main", { name: "Reader" }), "hashes");
  await page.keyboard.press("n");
  await page.keyboard.type("Try this for the router");
  await page.keyboard.press("Enter");
  await shows(page.locator('.reader[data-place="beside"]'), "Try this for the router");
  await expect.poll(() => nodesOf(sandbox, id)).toMatchObject([{}, { kind: "note", parent_id: hole.root_id }]);
});
