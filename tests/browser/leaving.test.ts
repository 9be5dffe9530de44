import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { addCard, button, card, chooseFromMenu, LESSON, openHole, shows, visit } from "../support/canvas.ts";
import { drawn, fence, tinted } from "../support/document.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

/** Exports a hole and opens the file with no network. Returns what the page complained of or asked for. */
async function openSnapshot(sandbox: Sandbox, page: Page, holeId: string) {
  const path = join(sandbox.home, "snapshot.html");
  await sandbox.ctl("export", holeId, "--format", "html", "-o", path);
  const trouble: string[] = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("request", (request) => /^(?:file|data):/.test(request.url()) || trouble.push(request.url()));
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(path).href);
  await drawn(page.locator(".doc").first());
  return { path, trouble };
}

test("a small snapshot is under 200 KB, and is read offline as a canvas and in the reader", async ({ sandbox, page }) => {
  const hole = await sandbox.hole(`${LESSON}\n\n&copy; &notit; </script> <!--parts-->`, "</title><b>Bloom");
  const branch = await addCard(sandbox, hole.hole_id, "Hashes", { selected_text: "several hashes" });
  const { path, trouble } = await openSnapshot(sandbox, page, hole.hole_id);
  expect(statSync(path).size).toBeLessThanOrEqual(200_000);
  expect(await page.title()).toContain("</title><b>Bloom");
  await shows(page, "© &notit; </script>");
  await shows(card(page, branch), "All about Hashes.");
  await expect.poll(() => tinted(page, "ask")).toEqual(["several hashes"]);
  expect(await page.getByRole("textbox").count()).toBe(0);

  await button(page, "Menu").click();
  await page.getByRole("menuitemradio", { name: /dark/i }).click();
  await page.locator('html[data-theme="dark"]').waitFor({ state: "attached" });
  await button(page, "Reader").click();
  await page.locator(".rail-item").click();
  await shows(page.getByRole("main", { name: "Reader" }), "All about Hashes.");
  await page.goBack();
  await shows(page.getByRole("main", { name: "Reader" }), "fixed array of bits");
  expect(trouble).toEqual([]);
});

test("a snapshot draws maths, code and diagrams", async ({ sandbox, page }) => {
  const hole = await sandbox.hole(["So $e^{x}$.", fence("js", "const a = 1;"), fence("mermaid", "graph LR\n  Key --> Bit")].join("\n\n"));
  const { trouble } = await openSnapshot(sandbox, page, hole.hole_id);
  await page.locator("math msup").waitFor();
  await page.locator(".hljs-keyword").waitFor();
  await shows(page.locator(".doc-diagram svg"), "Bit");
  expect(trouble).toEqual([]);
});

test("the Export menu saves each format, and leaves notes out of a page unless asked", async ({ sandbox, page }) => {
  const { id } = await openHole(sandbox, page);
  await sandbox.api("POST", `/holes/${id}/nodes`, { content: "A private doubt" });
  const save = async (item: string) => {
    await button(page, "Export").click();
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("menuitem", { name: item, exact: true }).click()]);
    return [download.suggestedFilename().replace(/^.*\./, ""), readFileSync(await download.path(), "latin1").includes("A private doubt")];
  };
  await shows(page, "A private doubt");
  expect(await save("Web page")).toEqual(["html", false]);
  expect(await save("Web page, with my notes")).toEqual(["html", true]);
  expect(await save("Markdown")).toEqual(["md", true]);
  expect(await save("Rabbithole file")).toEqual(["rabbithole", true]);
  expect((await save("Obsidian folder"))[0]).toBe("zip");
});

test("a card, or the trail to it, is copied as Markdown", async ({ sandbox, profile, page }) => {
  await profile.grantPermissions(["clipboard-read", "clipboard-write"]);
  const hole = await sandbox.hole("# Bloom filters\n\nIt uses several hashes.");
  const branch = await addCard(sandbox, hole.hole_id, "Why *k*", { selected_text: "several hashes", content: "To **spread** the bits." });
  await visit(sandbox, page, hole);
  const copied = () => page.evaluate(() => navigator.clipboard.readText());

  await chooseFromMenu(card(page, branch), "Copy as Markdown");
  await expect.poll(copied).toBe("# Why \\*k\\*\n\n> several hashes\n\nTo **spread** the bits.\n");
  await chooseFromMenu(card(page, branch), "Copy the trail as Markdown");
  await expect.poll(copied).toBe("# Bloom filters\n\nIt uses several hashes.\n\n---\n\n# Why \\*k\\*\n\n> several hashes\n\nTo **spread** the bits.\n");
});

test("a snapshot tells a stopped answer from an ask that waits", async ({ sandbox, page }) => {
  const [{ hole_id: id }, agent] = [await sandbox.hole(), await sandbox.agent()];
  const [stopped, waiting] = [await sandbox.ask(id, "Why?"), await sandbox.ask(id, "How?")];
  await agent.chunk(await agent.listen(id), "Half of it");
  await sandbox.api("POST", `/holes/${id}/nodes/${stopped.node_id}/stop`);
  await openSnapshot(sandbox, page, id);
  await shows(card(page, stopped.node_id), "Half of it");
  await shows(card(page, stopped.node_id), "Stopped before the end.");
  await shows(card(page, waiting.node_id), "Not answered yet.");
});

test("a snapshot works in a preview pane, which has no address or storage", async ({ sandbox, page }) => {
  const { hole_id: id } = await sandbox.hole(LESSON);
  const { bytes } = await sandbox.request("GET", `/holes/${id}/export?format=html`);
  await page.setContent('<iframe sandbox="allow-scripts" width="1200" height="800"></iframe>');
  await page.locator("iframe").evaluate((frame: HTMLIFrameElement, html) => (frame.srcdoc = html), bytes.toString());
  const pane = page.frameLocator("iframe");
  await pane.getByRole("button", { name: "Reader", exact: true }).click();
  await shows(pane.getByRole("main", { name: "Reader" }), "fixed array of bits");
});
