import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { addCard, button, card, LESSON, openHole, shows, visit } from "../support/canvas.ts";
import { tinted } from "../support/document.ts";
import { pageDrawn } from "../support/pdf.ts";
import { keywordsOnly } from "../support/rh.ts";
import { fixture } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

async function pick(page: Page, files: Parameters<Page["setInputFiles"]>[1]) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Open a file").click()]);
  await chooser.setFiles(files);
}

const file = (name: string, content: string | Buffer) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

test("the home page opens a picked or dropped file, and says what is wrong with a bad one", async ({ sandbox, page }) => {
  await page.goto(await sandbox.link());
  await pick(page, fixture("documents/locked.pdf"));
  await shows(page.getByRole("alert"), /password/);
  await pick(page, fixture("documents/paper.pdf"));
  await pageDrawn(page, 1);

  await page.goBack();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['{"nodes": ["not a hole"]}'], "graph 🐇.json"));
    return transfer;
  });
  await page.dispatchEvent(".home", "dragenter", { dataTransfer });
  await shows(page, "Drop to open");
  await page.dispatchEvent(".home", "drop", { dataTransfer });
  await shows(page.locator(".doc"), "not a hole");
});

test("the home page imports holes, and lists what happened to each of several files", async ({ sandbox, page }) => {
  const snapshot = join(sandbox.home, "page.html");
  await sandbox.ctl("export", (await sandbox.hole(LESSON, "From a snapshot")).hole_id, "--format", "html", "-o", snapshot);
  await page.goto(await sandbox.link());
  await pick(page, [
    file("hole.json", readFileSync(fixture("node-holes/older/4b4b8282-f43e-4e25-8af8-39f912fe0042.json"))),
    file("page.html", readFileSync(snapshot)),
    file("article.html", readFileSync(fixture("documents/article.html"))),
    file("broken.rabbithole", "{"),
  ]);
  const report = page.getByRole("list", { name: "Files opened" });
  await shows(report, /“broken.rabbithole” cannot be imported/);
  await shows(report, /error-curve\.png/);
  await report.getByRole("link", { name: "From a snapshot" }).waitFor();
  expect(await report.getByRole("link").count()).toBe(3);

  await pick(page, fixture("node-holes/portable/token-buckets.rabbithole"));
  await shows(page, "The fill level is the number of saved tokens.");
});

test("a pasted address opens as its article, and an error status is shown", async ({ sandbox, page }) => {
  const server = createServer(({ url }, response) => {
    response.writeHead(url === "/tides" ? 200 : 404, { "content-type": "text/markdown" }).end("# Tides\n\nThe Moon pulls.");
  });
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  sandbox.cleanups.push(() => server.close());
  const site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await page.goto(await sandbox.link());
  const field = page.getByRole("form", { name: "New hole" }).getByRole("textbox").first();
  await field.fill(`${site}/gone`);
  await field.press("Enter");
  await shows(page.getByRole("alert"), /404/);
  await field.fill(`${site}/tides`);
  await field.press("Enter");
  await shows(page.locator(".doc"), "The Moon pulls.");
  expect(await page.locator("article").count()).toBe(1);
});

test("a followed file reloads with its marks, keeps its versions, and can be let go", async ({ sandbox, page }) => {
  const path = sandbox.write("bloom.md", LESSON);
  const hole = await sandbox.api("POST", "/holes", { file_path: path });
  await addCard(sandbox, hole.hole_id, "Hashes", { selected_text: "several hashes" });
  const orphan = await addCard(sandbox, hole.hole_id, "Negatives", { selected_text: "but a false negative is not" });
  const root = await visit(sandbox, page, hole);
  await shows(root, "Following bloom.md");
  await expect.poll(() => tinted(page, "ask")).toHaveLength(2);

  sandbox.write("bloom.md", "# Bloom filters\n\nA new opening.\n\nTo insert a key, compute several hashes and set the bit for each.");
  await shows(root, "A new opening.");
  await expect.poll(() => tinted(page, "ask")).toEqual(["several hashes"]);
  await shows(card(page, orphan).locator(".origin-quote"), "but a false negative is not");

  sandbox.write("bloom.md", Buffer.from([0, 1, 2, 0, 255, 0, 0, 3, 0]));
  await root.locator('.aside[data-tone="warn"]').waitFor();
  await button(root, "Stop following").click();
  await shows(root, "Not following bloom.md");

  await button(root, "2 versions").click();
  const versions = page.getByRole("dialog", { name: "Versions" });
  await versions.getByRole("button", { name: /^Version 1/ }).click();
  await shows(versions, "A false positive is possible");
  expect((await sandbox.card(hole.hole_id, hole.root_id)).version).toBe(2);
  await button(versions, "Restore this version").click();
  await expect.poll(() => tinted(page, "ask")).toHaveLength(2);

  sandbox.write("bloom.md", "# Bloom filters\n\nWritten while nobody followed.");
  await button(root, "Follow").click();
  await shows(root, "Written while nobody followed.");
});

test("what was guessed while reading a document is said on its card", async ({ sandbox, page }) => {
  const hole = await sandbox.api("POST", "/holes", { file_path: sandbox.write("figure.md", "A figure: ![chart](lost.png)") });
  const { notices } = await sandbox.card(hole.hole_id, hole.root_id);
  expect(notices).toHaveLength(1);
  await shows((await visit(sandbox, page, hole)).locator(".aside"), "lost.png");
});

test("a library passage is found beside the holes, and opens at its place once", async ({ sandbox, page }) => {
  keywordsOnly(sandbox);
  const filler = Array.from({ length: 60 }, (_, index) => `## Part ${index}\n\n${"The basin answers late. ".repeat(40)}`).join("\n\n");
  const manual = sandbox.write("manual.md", `# Harbour manual\n\n${filler}\n\n## Dredging\n\nSilt gathers behind the breakwater.\n\n${filler}`);
  expect((await sandbox.run("rh", ["ingest", manual, "--wait"])).code).toBe(0);

  await openHole(sandbox, page);
  await page.keyboard.press("Control+k");
  await button(page, "All holes").click();
  await page.keyboard.type("breakwater");
  const passage = page.getByRole("option").filter({ hasText: "manual.md" }).first();
  await shows(passage, "Dredging");
  await passage.click();
  const reader = page.getByRole("region", { name: "Source" });
  const scrolled = () => reader.evaluate((element) => element.scrollTop);
  await expect.poll(scrolled).toBeGreaterThan(5000);

  await reader.evaluate((element) => element.scrollTo(0, 0));
  await page.getByRole("link", { name: "All holes" }).click();
  await page.getByRole("link", { name: "Harbour manual" }).click();
  await shows(reader, "Part 0");
  expect(await scrolled()).toBe(0);

  await page.getByRole("link", { name: "All holes" }).click();
  await page.getByRole("searchbox").fill("breakwater");
  await page.getByRole("region", { name: "Library" }).getByRole("button").first().click();
  await expect.poll(scrolled).toBeGreaterThan(5000);
});

test("a browser without the CSS Highlight API still shows cards and pins", async ({ sandbox, page }) => {
  await page.addInitScript("delete window.Highlight; delete CSS.highlights");
  const { id, root } = await openHole(sandbox, page);
  expect(await page.evaluate("typeof Highlight")).toBe("undefined");
  await addCard(sandbox, id, "Hashes", { selected_text: "several hashes" });
  await button(root, "Branch: Hashes").click();
  await shows(page, "All about Hashes.");
});
