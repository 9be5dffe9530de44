// From the first page to the first answer, and the pages around the holes, with no terminal.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { saying } from "../research/support.ts";
import { audit } from "../support/audit.ts";
import { button, card, followUp, openHole, shows } from "../support/canvas.ts";
import { scriptedModel } from "../support/model.ts";
import { keywordsOnly } from "../support/rh.ts";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";

test("the tour comes with checked answers, and a running model answers the first ask in two clicks", async ({ sandbox, page }) => {
  const model = await scriptedModel(sandbox, saying("It is a lookup."));
  model.tags.push({ name: "gemma3" });
  sandbox.configure({ discover_urls: [model.url] });
  await page.goto(await sandbox.link());
  await button(page, "See an example").click();
  await expect.poll(() => card(page, "tour-why").locator('.doc-cite[data-state="verified"]').count()).toBe(2);
  expect((await sandbox.ctl("show", "tour")).nodes.flatMap(({ citations }) => citations.map(({ verified }) => verified))).toEqual([true, true, true]);

  await followUp(card(page, "tour"), "What is a hash?");
  await button(page, "Choose who answers").click();
  await shows(page, `Your text goes to the program at ${new URL(model.url).host}`);
  await audit(page, "choosing who answers");
  await button(page, "Use Ollama").click();
  await shows(page, "It is a lookup.");
  expect((await sandbox.ctl("tour")).hole_id).toBe("tour");
  expect((await sandbox.ctl("list")).holes).toMatchObject([{ node_count: 4 }]);
});

test("a wrong key is explained and adds nothing, and a host is registered only after its change is shown", async ({ sandbox, page }) => {
  const model = await scriptedModel(sandbox, (turn) => (turn.headers.authorization === "Bearer right" ? turn.say("At last.").end() : turn.json(401, { error: "Bad key" })));
  sandbox.configure({ discover_urls: [] });
  const hosts = sandbox.write(".cursor/mcp.json", "{}");
  const { root } = await openHole(sandbox, page);
  await followUp(root, "Why?");
  await button(page, "Choose who answers").click();
  await button(page, "Connect Cursor…").click();
  await shows(page, "rabbithole-mcp");
  expect(readFileSync(hosts, "utf8")).toBe("{}");
  await button(page, "Make this change").click();
  await shows(page, "It knows Rabbithole");
  expect(readFileSync(hosts, "utf8")).toContain("rabbithole-mcp");

  await page.getByRole("combobox", { name: "Provider" }).selectOption("Other");
  for (const [name, text] of [["Address", model.url], ["Model", "tiny"], ["Key", "wrong"]]) await page.getByLabel(name, { exact: true }).fill(text);
  await button(page, "Try it and use it").click();
  await shows(page.getByRole("alert"), /key/);
  expect((await sandbox.ctl("responder", "list")).responders).toEqual([]);
  await page.getByLabel("Key", { exact: true }).fill("right");
  await button(page, "Try it and use it").click();
  await shows(page, "At last.");
});

test("an agent in another hole is let follow", async ({ sandbox, page }) => {
  const agent = await sandbox.agent({ name: "claude-code" });
  const request = agent.open({ title: "Elsewhere", content: "Text." });
  await expect.poll(async () => (await sandbox.ctl("status")).agents).toBe(1);
  const { root } = await openHole(sandbox, page);
  await followUp(root, "Why?");
  await shows(page, "It is in “Elsewhere”");
  await button(page, "Let Claude Code follow you").click();
  void agent.finish(await request, "I came along.");
  await shows(page, "I came along.");
});

test.for(["light", "dark"] as const)("the library is filled, researched with the responder and emptied, in the %s theme", async (colorScheme, { sandbox, page }) => {
  keywordsOnly(sandbox);
  const model = await scriptedModel(sandbox, (turn) => turn.say(turn.prompt.includes("<source>") ? "Otters wrap kelp around them to sleep [1]." : '["otters sleep"]').end());
  await sandbox.ctl("responder", "add", "local", "--url", model.url, "--model", "tiny");
  const stalled = await serve(sandbox, () => {});
  const go = (name: string) => page.getByRole("navigation").getByRole("link", { name }).click();
  await page.emulateMedia({ colorScheme });
  await page.goto(await sandbox.link());
  await go("Library");
  await page.getByLabel("Address").fill(stalled);
  await button(page, "Add").click();
  await page.locator("[webkitdirectory]").setInputFiles(join(sandbox.write("notes/otters.md", "# Otters\n\nOtters wrap kelp around them to sleep."), ".."));
  await shows(page, "1 document");
  await audit(page, "the library");
  await button(page.getByRole("listitem").filter({ hasText: stalled }), "Cancel").click();
  await page.getByRole("region", { name: "Jobs" }).waitFor({ state: "detached" });

  await go("Research");
  await page.getByLabel("Topic", { exact: true }).fill("--how do otters sleep");
  await button(page, "Research").click();
  await page.getByRole("link", { name: "Read the report" }).waitFor();
  await audit(page, "research");
  await page.getByRole("link", { name: "Read the report" }).click();
  await page.locator('.doc-cite[data-state="verified"]').waitFor();

  await page.getByRole("link", { name: "All holes" }).click();
  await go("Settings");
  await page.getByLabel("SearXNG address").fill(model.url);
  await button(page.getByRole("form", { name: "Web search" }), "Save").click();
  await shows(page, "Saved.");
  expect(JSON.parse((await sandbox.run("rh", ["config"])).stdout).searxng_endpoint).toBe(model.url);
  await shows(page.getByRole("region", { name: "Health" }), "Responder local");
  await audit(page, "settings");
  await button(page, "Remove local").click();
  await shows(page, "Only an agent that you bring");

  await go("Library");
  await page.getByRole("searchbox").fill("kelp");
  await shows(page.locator(".hit"), "kelp");
  await page.getByRole("searchbox").fill("");
  await button(page, "Forget Otters").click();
  await button(page, "Forget").click();
  await shows(page, "0 documents");
});

test("the home page cancels a slow address, keeps a query for Back, and drops results with their hole", async ({ sandbox, page }) => {
  const { hole_id } = await sandbox.hole();
  await page.goto(await sandbox.link());
  await page.getByRole("textbox", { name: "A question, or text to read" }).fill(`${new URL(await serve(sandbox, () => {})).host}/slow`);
  await page.keyboard.press("Enter");
  await button(page, "Cancel").click();
  await button(page, "Open").waitFor();

  await page.getByRole("searchbox").fill("negative");
  await page.locator("a.hit").click();
  await page.getByRole("main", { name: "Canvas" }).waitFor();
  await page.goBack();
  await page.locator("a.hit").waitFor();
  await sandbox.ctl("delete", hole_id);
  await shows(page, "Nothing matches.");
  await page.getByRole("searchbox").fill("x".repeat(1001));
  await shows(page.getByRole("alert"), /1,?000/);
});
