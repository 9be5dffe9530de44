import {
  askBox,
  button,
  card,
  followUp,
  nodesOf,
  openHole,
  presenceIs,
  select,
  shows,
  visit,
  addCard,
} from "../support/canvas.ts";
import { expect, test } from "../support/test.ts";

const questions = (nodes) => nodes.filter((node) => node.kind === "answer").map((node) => node.origin.question);

test("an answer completes on the page when the daemon is killed in the middle of it", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page);
  const agent = await sandbox.agent();
  await followUp(root, "Count");
  const request = await agent.listen(id);
  await agent.chunk(request, "One, ");
  await shows(page, "One,");
  await sandbox.killDaemon();
  await agent.chunk(request, "two, ");
  void agent.finish(request, "three.", "Counting");
  await shows(card(page, request.node_id), "Counting");
  await expect.poll(() => card(page, request.node_id).locator(".doc").innerText()).toBe("One, two, three.");
});

test("what is written while the daemon is down is sent once, though its tab has closed", async ({
  sandbox,
  page,
  profile,
}) => {
  const { hole, id, root } = await openHole(sandbox, page);
  const others = [await profile.newPage(), await profile.newPage()];
  await Promise.all(others.map((other) => visit(sandbox, other, hole)));
  await sandbox.ctl("stop");
  await presenceIs(page, "Reconnecting…");

  await followUp(root, "First");
  await followUp(root, "Second");
  await root.getByRole("textbox").fill("A held note");
  await page.keyboard.press("Control+Enter");
  await shows(page, "Held in this browser");
  await shows(others[0]!, "A held note");
  await page.close();

  await sandbox.ctl("start");
  await Promise.all(others.map((other) => shows(other, "Saved. No agent is here.")));
  await expect
    .poll(() => others[0]!.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("outbox"))))
    .toEqual([]);
  const nodes = await nodesOf(sandbox, id);
  expect(questions(nodes)).toEqual(["First", "Second"]);
  expect(nodes.filter((node) => node.kind === "note")).toHaveLength(1);
});

test("an ask is held while the disk is full, across a reload, and is not doubled by a lost reply", async ({
  sandbox,
  page,
}) => {
  const { id, root } = await openHole(sandbox, page);
  await page.route("**/asks", (route) =>
    route.fulfill({ status: 507, json: { code: "storage", error: "The disk is full." } }),
  );
  await followUp(root, "Held");
  await shows(page, "The disk is full.");
  await presenceIs(page, "Changes are not being saved");
  await page.reload();
  await shows(page, "Held in this browser");
  expect(questions(await nodesOf(sandbox, id))).toEqual([]);

  let tries = 0;
  await page.route("**/asks", async (route) => {
    const response = await route.fetch();
    await (++tries === 1 ? route.abort() : route.fulfill({ response }));
  });
  await presenceIs(page, "No agent is here");
  expect(tries).toBe(2);
  expect(questions(await nodesOf(sandbox, id))).toEqual(["Held"]);
});

test("an ask whose parent was deleted meanwhile keeps its words", async ({ sandbox, page }) => {
  const { id } = await openHole(sandbox, page);
  const parent = await addCard(sandbox, id, "Doomed");
  await page.route(
    "**/asks",
    async (route) => {
      await sandbox.api("DELETE", `/holes/${id}/nodes/${parent}`);
      await route.continue();
    },
    { times: 1 },
  );
  await followUp(card(page, parent), "Do not lose me");
  await shows(page, "Not sent.");
  await button(page, "Send without its parent").click();
  await expect.poll(async () => questions(await nodesOf(sandbox, id))).toEqual(["Do not lose me"]);
});

test("an edit of a note that was deleted meanwhile keeps its words", async ({ sandbox, page }) => {
  const { id } = await openHole(sandbox, page);
  const { node_id } = await sandbox.api("POST", `/holes/${id}/nodes`, { content: "A first thought" });
  await card(page, node_id).waitFor({ state: "attached" });
  await page.keyboard.press("f");
  await button(card(page, node_id), "Edit the note").click();
  await card(page, node_id).getByRole("textbox").fill("A better thought");
  await page.route(`**/nodes/${node_id}`, async (route) => {
    await sandbox.request("DELETE", `/holes/${id}/nodes/${node_id}`);
    await route.continue();
  });
  await page.keyboard.press("Enter");
  await shows(page, "kept as a new one");
  await expect.poll(() => nodesOf(sandbox, id)).toHaveLength(2);
  const [, kept] = await nodesOf(sandbox, id);
  expect(await sandbox.card(id, kept.id)).toMatchObject({ kind: "note", markdown: "A better thought" });
  await shows(card(page, kept.id), "A better thought");
});

test("drafts survive a click away and a reload", async ({ sandbox, page }) => {
  const { root } = await openHole(sandbox, page);
  await select(root, "fixed array");
  await page.keyboard.type("Half a thought");
  await page.mouse.click(20, 600);
  await askBox(page).waitFor({ state: "detached" });
  await root.getByRole("textbox").fill("Half a follow-up");

  await page.reload();
  expect(await root.getByRole("textbox").inputValue()).toBe("Half a follow-up");
  await button(root, "Unsent draft").click();
  expect(await askBox(page).getByRole("textbox").inputValue()).toBe("Half a thought");
});
