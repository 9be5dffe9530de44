import { readFileSync } from "node:fs";
import type { Locator } from "playwright-core";
import { askBox, button, card, nodesOf, settled, shows } from "../support/canvas.ts";
import { dragOver } from "../support/document.ts";
import { goToPage, makePdf, openPdf, openPdfOnCanvas, pageDrawn, pdfPage } from "../support/pdf.ts";
import { fixture } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const pageNumber = (root: Locator) => root.getByRole("textbox", { name: "Page", exact: true });

/** Drags between two points of a page, given as shares of it. */
async function dragOnPage(sheet: Locator, [x1, y1, x2, y2]: [number, number, number, number]) {
  const { mouse } = sheet.page();
  await settled(sheet.page());
  const { x, y, width, height } = (await sheet.boundingBox())!;
  await mouse.move(x + x1 * width, y + y1 * height);
  await mouse.down();
  await mouse.move(x + x2 * width, y + y2 * height, { steps: 3 });
  await mouse.up();
}

function hasInk(picture: Locator) {
  return picture.evaluate(async (image: HTMLImageElement) => {
    await image.decode();
    const { naturalWidth: width, naturalHeight: height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d")!;
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, width, height).data.some((level, index) => index % 4 === 0 && level < 100);
  });
}

test("a long PDF is drawn a few pages at a time, with page numbers, contents and find", async ({ sandbox, page }) => {
  const requests: { url: string; range: string | undefined }[] = [];
  page.on("request", (request) => requests.push({ url: request.url(), range: request.headers().range }));
  const { root } = await openPdf(sandbox, page, makePdf(2000));
  await shows(root, "of 2000");
  expect(requests.some(({ range }) => range)).toBe(true);

  await goToPage(root, 1500);
  await shows(pdfPage(root, 1500), "Harbour 1500 at dawn");
  expect(await root.locator("canvas").count()).toBeLessThanOrEqual(4);
  expect(await pdfPage(root, 1).locator("*").count()).toBe(0);

  await button(root, "Contents").click();
  await page.getByRole("menuitem", { name: "Chapter 3", exact: true }).click();
  await pageDrawn(root, 21);
  expect(await pageNumber(root).inputValue()).toBe("21");

  await page.keyboard.press("Control+f");
  await root.getByRole("textbox", { name: "Words to find" }).fill("line 40 of SHEET 30.");
  await pdfPage(root, 30).locator(".pdf-match.current").waitFor();
  await page.keyboard.press("Escape");
  await root.locator(".pdf-match").waitFor({ state: "detached" });

  const place = await pageNumber(root).inputValue();
  await page.keyboard.press("r");
  await pageDrawn(page.getByRole("main", { name: "Canvas" }), Number(place));
  const origin = new URL(page.url()).origin;
  expect(requests.filter(({ url }) => !url.replace(/^blob:/, "").startsWith(origin))).toEqual([]);
});

test("selected words are asked about, marked, and led back to", async ({ sandbox, page }) => {
  const { id, root } = await openPdfOnCanvas(sandbox, page, makePdf(12));
  const agent = await sandbox.agent();
  const asked = agent.listen(id);
  await goToPage(root, 7);
  await settled(page);
  await dragOver(pdfPage(root, 7), "against the coast.", "Line 2 of");
  await askBox(page).waitFor();
  await page.keyboard.type("Which coast?");
  await page.keyboard.press("Enter");

  const request = await asked;
  expect(request.selected_text).toBe("against the coast. Line 2 of");
  const branch = (await nodesOf(sandbox, id))[1];
  const { kind, fragments } = branch.origin.anchor.pdf;
  expect([kind, fragments.length, fragments[0].page, fragments[0].quads.length]).toEqual(["text", 1, 7, 2]);
  // The second line starts at the margin, 72 points in, with its baseline 675 points up.
  const [[left, top], , [, bottom]] = fragments[0].quads[1];
  expect(Math.abs(left - 72)).toBeLessThan(1.5);
  expect([bottom < 675, top > 681, top - bottom < 15]).toEqual([true, true, true]);

  await page.reload();
  await goToPage(root, 1);
  await card(page, branch.id).locator(".origin-quote").click();
  await pageDrawn(root, 7);
  expect(await pdfPage(root, 7).locator(".pdf-mark").count()).toBe(2);
  await settled(page);
  await root.locator(".pin").click();
  await page.locator(`.card[aria-current="true"][data-card="${branch.id}"]`).waitFor();
});

test("a box on a turned page gives the agent its picture and words, and an empty one is still a mark", async ({ sandbox, page }) => {
  const { id, root } = await openPdfOnCanvas(sandbox, page, fixture("documents/turned.pdf"));
  const agent = await sandbox.agent();
  const asked = agent.listen(id);
  await goToPage(root, 2);
  await dragOnPage(pdfPage(root, 2), [0.2, 0.34, 0.5, 0.55]);
  await askBox(page).getByRole("textbox").fill("What is this?");
  await page.keyboard.press("Enter");
  const request = await asked;
  expect(request.selected_text).toBe("target");
  expect(readFileSync(request.region.image_path).length).toBeGreaterThan(0);
  const figure = card(page, request.node_id).getByRole("img", { name: "The boxed figure" });
  await expect.poll(() => hasInk(figure)).toBe(true);

  await dragOnPage(pdfPage(root, 2), [0.7, 0.1, 0.9, 0.2]);
  await askBox(page).getByRole("textbox").fill("And this?");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.getByRole("img", { name: "The boxed figure" }).count()).toBe(2);
  await expect.poll(() => root.locator(".pin").count()).toBe(2);

  await goToPage(root, 1);
  await figure.click();
  await expect.poll(() => pageNumber(root).inputValue()).toBe("2");
});

test("the keyboard selects words and keeps a note", async ({ sandbox, page }) => {
  const { id, root } = await openPdf(sandbox, page, makePdf(3));
  await page.keyboard.press("g");
  await root.locator("input:focus").waitFor();
  await page.keyboard.type("2\n");
  await root.locator("input:focus").waitFor({ state: "detached" });
  await pageDrawn(root, 2);
  await page.keyboard.press("s");
  await askBox(page).waitFor();
  await page.keyboard.type("Check the date");
  await page.keyboard.press("Control+Enter");
  await pdfPage(root, 2).locator('.pdf-mark[data-kind="note"]').waitFor();
  await expect.poll(async () => (await nodesOf(sandbox, id))[1]?.origin.selected_text).toBe("Harbour 2 at dawn");
});

test("a finger drags a box once the tool is on", async ({ sandbox, browser }) => {
  const phone = await browser.newContext({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  sandbox.cleanups.push(() => phone.close());
  const page = await phone.newPage();
  const { id, root } = await openPdf(sandbox, page, makePdf(3));
  await button(root, "Drag a box to ask").tap();
  const { x, y, width, height } = (await pdfPage(root, 1).boundingBox())!;
  const touch = await phone.newCDPSession(page);
  // The finger rests before it lifts. A flick would start a fling, and Chromium takes the next tap for stopping that.
  const now = Date.now() / 1000;
  const finger = (type, secondsAgo, ...touchPoints) => touch.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: now - secondsAgo });
  await finger("touchStart", 0.6, { x: x + width * 0.08, y: y + height * 0.02 });
  await finger("touchMove", 0.3, { x: x + width * 0.6, y: y + height * 0.11 });
  await finger("touchEnd", 0);
  await askBox(page).getByRole("button", { name: "Explain" }).tap();
  await expect.poll(async () => (await nodesOf(sandbox, id))[1]?.origin.selected_text).toBe("Harbour 1 at dawn");
});

test("pages are drawn again, sharper, when the canvas zooms", async ({ sandbox, page }) => {
  const { root } = await openPdfOnCanvas(sandbox, page, makePdf(3));
  const picture = () => pdfPage(root, 1).locator("canvas").evaluate((canvas: HTMLCanvasElement) => [canvas.width, canvas.getBoundingClientRect().width]);
  const [before] = await picture();
  await page.keyboard.type("+++");
  await expect.poll(async () => picture().then(([pixels, shown]) => pixels! > before! * 2 && Math.abs(pixels! - shown!) < 2)).toBe(true);
});

test("the marks of a hole from the Node version lie on their words", async ({ sandbox, page }) => {
  const { holes } = await sandbox.ctl("import", fixture("node-holes/portable/token-buckets.rabbithole"));
  await page.goto(await sandbox.link(holes[0].hole_id));
  await pageDrawn(page, 1);
  const around = async (mark: Locator, words: string) => {
    const [outer, inner] = [(await mark.boundingBox())!, (await pdfPage(page, 1).getByText(words).boundingBox())!];
    const [x, y] = [inner.x + inner.width / 2, inner.y + inner.height / 2];
    return outer.x < x && x < outer.x + outer.width && outer.y < y && y < outer.y + outer.height;
  };
  expect(await around(page.locator('.pdf-mark[data-shape="text"]'), "When the bucket is empty")).toBe(true);
  expect(await around(page.locator('.pdf-mark[data-shape="region"]'), "depth b")).toBe(true);
});

test("the agent transcribes a PDF, which can be stopped and keeps its versions", async ({ sandbox, page }) => {
  const { id, root } = await openPdf(sandbox, page, fixture("documents/paper.pdf"));
  await button(root, "Text").click();
  await shows(root, "Extracted from the pages.");
  await shows(root.locator(".doc"), "Gauges cost");

  const agent = await sandbox.agent({ name: "claude-code" });
  const first = agent.listen(id);
  await button(root, "Transcribe with the agent").click();
  await agent.chunk(await first, "A false start.\n\n");
  await shows(root, "is transcribing…");
  await shows(root.locator(".doc"), "A false start.");
  await button(root, "Stop").click();
  await shows(root, "The transcription was stopped.");
  expect(await root.locator('[data-tone="danger"], .progress').count()).toBe(0);

  const second = agent.listen(id);
  await button(root, "Transcribe with the agent").click();
  void agent.finish(await second, "# Tides\n\nWritten out in full.", "Tides");
  await shows(root, "Transcribed by an agent.");
  await shows(root.locator(".doc"), "Written out in full.");
  await button(root, "Earlier version").click();
  await shows(root.locator(".doc"), "A false start.");
  await button(root, "Pages").click();
  await pageDrawn(root, 1);
});

test("a reference is followed with a way back, also when the daemon was away meanwhile", async ({ sandbox, page }) => {
  const { root } = await openPdf(sandbox, page, makePdf(30, 300_000));
  await sandbox.ctl("stop");
  const failed = page.waitForEvent("requestfailed", (request) => request.url().includes(".pdf"));
  await button(pdfPage(root, 1), "Follow this reference").click();
  await failed;
  await sandbox.ctl("start");
  await pageDrawn(root, 30);
  await button(page, "Go back").click();
  await pageDrawn(root, 1);
});
