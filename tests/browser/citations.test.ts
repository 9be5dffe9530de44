// Checking an answer against its sources, and links between cards.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { addCard, button, card, followUp, openHole, shows } from "../support/canvas.ts";
import { tinted } from "../support/document.ts";
import { makePdf, openPdf, pdfPage } from "../support/pdf.ts";
import { expect, test } from "../support/test.ts";

const SOURCE = `# Tides\n\n${"Filler about the sea and its many moods.\n\n".repeat(80)}Before that. The Moon pulls the water twice a day. After that.`;
const CITING = (id: string) => `It is [the Moon](cite:${id} "the moon pulls the water"), and [not the wind](cite:${id} "the wind does it").`;

test("three papers are compared, and one click shows each claim on its page with the answer beside it", async ({ sandbox, page }) => {
  const { id } = await openPdf(sandbox, page, makePdf(3));
  for (const pages of [6, 9]) await sandbox.ctl("add", id, sandbox.write(`${pages}.pdf`, makePdf(pages)), "--title", `Paper of ${pages}`);
  const agent = await sandbox.agent({ name: "claude-code" });
  const asked = agent.listen(id);
  await button(page, "Ask all 3 documents").click();
  await page.keyboard.type("How do these papers differ?");
  await page.keyboard.press("Enter");
  const request = await asked;
  expect(new Set(request.passages.map(({ node_id }) => node_id)).size).toBe(3);

  const claims = request.documents.map(({ node_id }, index) => ({ node_id, sheet: 3 * index + 2 }));
  const answer = claims.map(({ node_id, sheet }) => `- [Claim ${sheet}](cite:${node_id} "Line 37 of sheet ${sheet}. The basin answers")`).join("\n");
  // A citation may be cut anywhere.
  await agent.chunk(request, answer.slice(0, 70));
  void agent.finish(request, answer.slice(70), "They differ in length");
  const chips = page.locator('.doc-cite[data-state="verified"]');
  await expect.poll(() => chips.count()).toBe(3);

  for (const [index, { node_id, sheet }] of claims.entries()) {
    expect(await chips.nth(index).getAttribute("aria-label")).toContain(`page ${sheet}`);
    await chips.nth(index).click();
    const found = pdfPage(card(page, node_id), sheet).locator(".pdf-found").first();
    await expect.poll(async () => (await found.boundingBox())?.y).toSatisfy((y) => y > 100 && y < 850);
    expect(await chips.nth(index).isVisible()).toBe(true);
  }
  await page.goBack();
  await pdfPage(card(page, claims[1].node_id), claims[1].sheet).locator("canvas").waitFor();
});

test("a chip shows the words in their surroundings, or says why they are not verified", async ({ sandbox, page }) => {
  const { id, hole, root } = await openHole(sandbox, page, SOURCE);
  const answer = card(page, await addCard(sandbox, id, "Why", { content: CITING(hole.root_id) }));
  const preview = page.getByRole("dialog", { name: "Citation" });
  await answer.getByRole("link", { name: "Citation: Bloom filters", exact: true }).hover();
  await expect.poll(() => preview.locator("blockquote").textContent()).toContain("Before that. The Moon pulls the water twice a day.");
  await answer.getByRole("link", { name: /^Unverified citation/ }).focus();
  await shows(preview, "These words are not in the source.");
  await page.keyboard.press("Escape");

  await button(root, "Cited or linked by 1 card").waitFor();
  await answer.locator('.doc-cite[data-state="verified"]').click();
  await expect.poll(() => tinted(page, "flash")).toEqual(["The Moon pulls the water"]);
  await page.goBack();
  await page.getByRole("main", { name: "Canvas" }).waitFor();

  await sandbox.ctlWith({ input: "The Sun does it." }, "edit", id, hole.root_id, "-");
  await answer.getByRole("link", { name: /^Unverified citation/ }).nth(1).waitFor();
  await answer.locator(".doc-cite").first().click();
  await shows(preview, "These words were in version 1");
});

test("on a phone a tap previews a citation, and its button lowers the answer to show the source", async ({ sandbox, browser }) => {
  const page = await (await browser.newContext({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true })).newPage();
  const { id, hole } = await openHole(sandbox, page, SOURCE);
  const answer = card(page, await addCard(sandbox, id, "Why", { content: CITING(hole.root_id) }));
  await button(page, "1 branch").tap();
  await page.locator(".rail-item").tap();
  await answer.locator('.doc-cite[data-state="verified"]').tap();
  await button(page, "Show the source").tap();
  await expect.poll(() => tinted(page, "flash")).toEqual(["The Moon pulls the water"]);
  await answer.waitFor({ state: "hidden" });
  await button(page, "Why").tap();
  await answer.waitFor();
});

test("an exported page checks citations with no daemon", async ({ sandbox, page }) => {
  const { hole_id, root_id } = await sandbox.hole(SOURCE);
  await addCard(sandbox, hole_id, "Why", { content: CITING(root_id) });
  const file = join(sandbox.home, "tides.html");
  writeFileSync(file, (await sandbox.run("rabbitholectl", ["export", hole_id, "--format", "html", "-o", "-"])).stdout);
  await page.goto(`file://${file}`);
  await page.locator('.doc-cite[data-state="unverified"]').waitFor();
  await button(page, "Cited or linked by 1 card").waitFor();
  await page.locator('.doc-cite[data-state="verified"]').click();
  await expect.poll(() => tinted(page, "flash")).toEqual(["The Moon pulls the water"]);
});

test("[[ links to a card of another hole, which then shows what links to it", async ({ sandbox, page }) => {
  const other = await sandbox.hole("About cuckoos.", "Nests");
  const target = await addCard(sandbox, other.hole_id, "Cuckoo [hashing]");
  const { root } = await openHole(sandbox, page);
  await root.getByRole("textbox", { name: "Ask a follow-up" }).pressSequentially("Is it like [[cuck");
  await page.getByRole("option", { name: /Cuckoo/ }).waitFor();
  await page.keyboard.press("Enter");
  await page.keyboard.type("?");
  await page.keyboard.press("Enter");
  await button(page.locator(".origin-question"), "Cuckoo (hashing)").click();
  await button(card(page, target), "Cited or linked by 1 card").click();
  await page.getByRole("menuitem", { name: "Is it like Cuckoo (hashing)?, in Bloom filters" }).click();
  await root.waitFor();
});

test("#page=7 leads to that page of the PDF that the answer grew from", async ({ sandbox, page }) => {
  const { id, root } = await openPdf(sandbox, page, makePdf(9));
  const agent = await sandbox.agent();
  const asked = agent.listen(id);
  await followUp(page.locator(".side"), "Where?");
  void agent.finish(await asked, "See [there](#page=7).");
  await page.getByRole("link", { name: "there" }).click();
  await expect.poll(() => root.getByRole("textbox", { name: "Page", exact: true }).inputValue()).toBe("7");
});
