// Many documents in one hole, and the library beside them.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { askAbout, button, card, chooseFromMenu, currentCard, followUp, nodesOf, openHole, overlapping, presenceIs, shows } from "../support/canvas.ts";
import { tinted } from "../support/document.ts";
import { makePdf, pageDrawn } from "../support/pdf.ts";
import { keywordsOnly, rh } from "../support/rh.ts";
import { fixture, type Sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";

const CUCKOO = "# Cuckoo filters\n\nA cuckoo filter stores fingerprints, so a key can be deleted.";
const QUOTIENT = "# Quotient filters\n\nA quotient filter can be resized without its keys.";

const documentsOf = async (sandbox: Sandbox, holeId: string) => (await nodesOf(sandbox, holeId)).filter(({ document }) => document);
const titlesIn = async (sandbox: Sandbox, holeId: string) => (await documentsOf(sandbox, holeId)).map(({ title }) => title);
const add = async (sandbox: Sandbox, holeId: string, source: object): Promise<string> =>
  (await sandbox.api("POST", `/holes/${holeId}/documents`, source)).node_id;

async function drop(page: Page, ...files: string[]) {
  const input = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) await input.send("Input.dispatchDragEvent", { type, x: 30, y: 400, data });
}

function paste(page: Page, text: string) {
  return page.evaluate((words) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", words);
    document.activeElement!.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

async function searchLibrary(page: Page, words: string) {
  await page.keyboard.press("Control+k");
  await button(page, "All holes").click();
  await page.keyboard.type(words);
  return page.getByRole("group", { name: "Library" }).getByRole("option").first();
}

test("a file, an address and text each join the hole, and one that fails says why", async ({ sandbox, page }) => {
  let status = 503;
  const site = await serve(sandbox, (_, response) => response.writeHead(status, { "content-type": "text/markdown" }).end(QUOTIENT));
  const { id } = await openHole(sandbox, page);
  const tray = page.getByRole("list", { name: "Documents being added" });

  await drop(page, fixture("documents/locked.pdf"), sandbox.write("tides.pdf", makePdf(3)));
  await shows(tray, /password/);
  await button(tray, "Dismiss").click();
  await pageDrawn(page, 1);

  await paste(page, CUCKOO);
  await shows(page, "Added “Cuckoo filters”.");
  await button(page, "Add a document").click();
  await page.getByRole("textbox", { name: "An address, or text" }).fill(`${site}/quotient`);
  await page.keyboard.press("Enter");
  await shows(tray, /503/);
  status = 200;
  await button(tray, "Try again").click();
  await shows(page.locator('.card[aria-current="true"]'), "resized without its keys");
  await expect.poll(async () => (await documentsOf(sandbox, id)).filter(({ rect }) => rect).length).toBe(4);
  expect(overlapping(await nodesOf(sandbox, id))).toEqual([]);

  await button(page, "Undo").click();
  await expect.poll(() => titlesIn(sandbox, id)).toEqual(["Bloom filters", expect.any(String), "Cuckoo filters"]);
  await page.getByRole("link", { name: "All holes" }).click();
  await button(page, "Trash").click();
  await button(page, "Restore Quotient filters").click();
  await button(page.locator(".toast"), "Open").click();
  await button(page, "Ask all 4 documents").waitFor();
});

test("text pasted while the daemon is away becomes one document when it returns", async ({ sandbox, page }) => {
  const { id } = await openHole(sandbox, page);
  await sandbox.ctl("stop");
  await presenceIs(page, "Reconnecting…");
  await paste(page, CUCKOO);
  await shows(page, "Held in this browser");
  await sandbox.ctl("start");
  await expect.poll(() => titlesIn(sandbox, id)).toEqual(["Bloom filters", "Cuckoo filters"]);
  await page.getByText("Held in this browser").waitFor({ state: "detached" });
});

test("the whole hole is asked but for what is left out, and the answer is read offline beside its documents", async ({ sandbox, page }) => {
  const { id } = await openHole(sandbox, page);
  await add(sandbox, id, { content: CUCKOO });
  await add(sandbox, id, { content: QUOTIENT });
  const agent = await sandbox.agent();
  await button(page, "Ask all 3 documents").click();
  await page.getByRole("checkbox", { name: "Quotient filters" }).uncheck();
  const field = page.getByRole("textbox", { name: "Ask the whole hole" });
  await field.fill("Which filter lets a key be deleted?");
  await field.press("Enter");

  const request = await agent.listen(id);
  const drawnOn = ({ documents }) => documents.map(({ title }) => title);
  expect(drawnOn(request)).toEqual(["Bloom filters", "Cuckoo filters"]);
  const next = agent.finish(request, "Only the cuckoo filter.", "Deleting");
  const answer = card(page, request.node_id);
  await answer.getByText("Asked of 2 of 3 documents").click();
  await shows(answer, "Left out:");
  await followUp(answer, "And resized?");
  expect(drawnOn(await next)).toEqual(["Bloom filters", "Cuckoo filters"]);

  const path = join(sandbox.home, "snapshot.html");
  await sandbox.ctl("export", id, "--format", "html", "-o", path);
  await page.goto(pathToFileURL(path).href);
  await button(page, "Outline").click();
  await page.getByRole("treeitem", { name: "Deleting" }).getByText("Deleting").click();
  await button(page, "Reader").click();
  await shows(page.getByRole("main", { name: "Reader" }), "Only the cuckoo filter.");
  await page.getByRole("treeitem", { name: "Quotient filters" }).getByText("Quotient filters").click();
  await shows(page.getByRole("main", { name: "Reader" }), "resized without its keys");
});

test("an added file is followed by itself, with its own marks and versions", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page);
  const added = card(page, (await sandbox.ctl("add", id, sandbox.write("cuckoo.md", CUCKOO))).node_id);
  await shows(page, "Added “Cuckoo filters”.");
  await askAbout(added, "stores fingerprints", "How long are they?");
  sandbox.write("cuckoo.md", CUCKOO.replace("A cuckoo", "From 2014.\n\nA cuckoo"));
  await shows(added, "From 2014.");
  await expect.poll(() => tinted(page, "ask")).toEqual(["stores fingerprints"]);
  await button(added, "2 versions").waitFor();
  expect(await root.locator(".source").count()).toBe(0);
  await button(added, "Stop following").click();
  await expect.poll(async () => (await documentsOf(sandbox, id))[1].document.file.following).toBe(false);
  await chooseFromMenu(added, "Delete");
  await shows(page, "Document deleted, with 1 card below it.");
});

test("files opened together on the home page go into one hole", async ({ sandbox, page }) => {
  await page.goto(await sandbox.link());
  await page.locator("input[type=file]").setInputFiles([sandbox.write("cuckoo.md", CUCKOO), sandbox.write("quotient.md", QUOTIENT)]);
  await button(page, "Put these 2 in one hole").click();
  await button(page, "Ask all 2 documents").waitFor();
  const { holes } = await sandbox.api("GET", "/holes");
  expect([holes.length, await titlesIn(sandbox, holes[0].hole_id)]).toEqual([1, ["Cuckoo filters", "Quotient filters"]]);
});

test("a kept PDF is found in the library, which leads back to its page in the hole that has it", async ({ sandbox, page }) => {
  keywordsOnly(sandbox);
  const { id } = await openHole(sandbox, page);
  const pdfId = await add(sandbox, id, { file_path: sandbox.write("tides.pdf", makePdf(12)) });
  const pdf = card(page, pdfId);
  await pageDrawn(pdf, 1);
  await button(pdf, "Keep in the library").click();
  await shows(pdf, "In the library");
  await expect.poll(async () => (await sandbox.api("GET", "/library/passages?query=harbour")).passages.length).toBeGreaterThan(0);

  await openHole(sandbox, page, CUCKOO);
  await (await searchLibrary(page, '"Harbour 9"')).getByText(/page 9/i).click();
  await pageDrawn(page.getByRole("main", { name: "Reader" }), 9);
  expect([await currentCard(page), (await sandbox.api("GET", "/holes")).holes.length]).toEqual([pdfId, 2]);
});

test("a library hit is added to the open hole as the real document, once", async ({ sandbox, page }) => {
  keywordsOnly(sandbox);
  await rh(sandbox, "ingest", sandbox.write("tides.pdf", makePdf(12)), "--wait");
  const { id } = await openHole(sandbox, page);
  await (await searchLibrary(page, '"Harbour 9"')).getByText("Add to this hole").click();
  await pageDrawn(page, 9);
  await (await searchLibrary(page, '"Harbour 4"')).waitFor();
  await page.getByText("Add to this hole").first().click();
  await shows(page, "This hole has that document already.");
  await pageDrawn(page, 4);
  expect(await documentsOf(sandbox, id)).toHaveLength(2);
});
