import {
  addCard,
  button,
  card,
  chooseFromMenu,
  drag,
  followUp,
  openHole,
  presenceIs,
  shows,
  visit,
} from "../support/canvas.ts";
import { expect, test } from "../support/test.ts";

test("two agents: addressing, authors, a second opinion, and sending to anyone", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page);
  const [claude, codex] = await Promise.all([
    sandbox.agent({ name: "claude-code" }),
    sandbox.agent({ name: "codex-mcp-client" }),
  ]);
  const [forClaude, forCodex] = [claude.listen(id), codex.listen(id)];
  await presenceIs(page, "2 agents, 2 listening");

  await root.getByRole("textbox").focus();
  await root.getByRole("combobox", { name: "Who answers" }).selectOption({ label: "Codex" });
  await followUp(root, "Who invented it?");
  const asked = await forCodex;
  const answer = card(page, asked.node_id);
  await shows(answer, "Codex is answering…");
  await button(page, "2 agents, 1 answering").click();
  await shows(page.getByRole("dialog", { name: "Who is here" }), "Codex is answering Who invented it?");
  await page.keyboard.press("Escape");
  void codex.finish(asked, "Burton Bloom.", "The inventor");
  await shows(answer.locator(".byline"), "Codex");

  await chooseFromMenu(answer, "Get a second opinion");
  const again = await forClaude;
  expect(again.question).toContain("Who invented it?");
  const next = claude.finish(again, "Bloom, in 1970.", "In 1970");
  await shows(card(page, again.node_id), "Second opinion");
  await shows(card(page, again.node_id).locator(".byline"), "Claude Code");

  await codex.kill();
  await presenceIs(page, "Claude Code is listening");
  await followUp(root, "Still there?");
  await shows(page, "Saved for Codex, who has left.");
  await button(page, "Send to anyone").click();
  expect(await next).toMatchObject({ question: "Still there?" });
});

test("stopping keeps the text, and asking again keeps the versions", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page);
  const agent = await sandbox.agent();
  await followUp(root, "Why?");
  const first = await agent.listen(id);
  const answer = card(page, first.node_id);
  await agent.chunk(first, "A false start");
  await shows(answer, "A false start");
  await button(answer, "Stop").click();
  await shows(answer, "Stopped.");
  expect(await agent.chunk(first, " goes on")).toMatchObject({ cancelled: true });

  await button(answer, "Ask again").click();
  const next = agent.finish(await agent.listen(id), "A better answer.", "Better");
  await shows(answer, "Version 2 of 2");
  await expect.poll(() => answer.locator(".doc").innerText()).toBe("A better answer.");
  await button(answer, "Earlier version").click();
  await shows(answer, "A false start");
  await shows(answer, "cut short");
  await button(answer, "Later version").click();
  await shows(answer, "A better answer.");

  await chooseFromMenu(answer, "Get a second opinion");
  await shows(page, "No other agent is here.");
  await button(page, "Send to anyone").click();
  expect((await next).question).toContain("Why?");
});

test("an ask that keeps failing says so, and can be tried again", async ({ sandbox, page }) => {
  const { id, root } = await openHole(sandbox, page);
  await followUp(root, "A poisoned question");
  const crashUntilStopped = async (): Promise<string> => {
    const agent = await sandbox.agent();
    const request = await agent.listen(id);
    await agent.chunk(request, "About to crash");
    await agent.kill();
    await expect.poll(async () => (await sandbox.card(id, request.node_id)).ask.state).not.toBe("claimed");
    return (await sandbox.card(id, request.node_id)).ask.problem ? request.node_id : crashUntilStopped();
  };
  const nodeId = await crashUntilStopped();
  await shows(card(page, nodeId), (await sandbox.card(id, nodeId)).ask.problem);
  await button(card(page, nodeId), "Ask again").click();
  expect(await (await sandbox.agent()).listen(id)).toMatchObject({ node_id: nodeId });
});

test("two tabs stay in step, even if one joins in the middle of an answer", async ({ sandbox, page, profile }) => {
  const { hole, id, root } = await openHole(sandbox, page);
  const agent = await sandbox.agent();
  await followUp(root, "Count to three");
  const request = await agent.listen(id);
  await agent.chunk(request, "One, ");
  const other = await profile.newPage();
  await visit(sandbox, other, hole);
  await agent.chunk(request, "two, ");
  void agent.finish(request, "three.", "Counting");
  const [here, there] = [card(page, request.node_id), card(other, request.node_id)];
  await Promise.all(
    [here, there].map((each) => expect.poll(() => each.locator(".doc").innerText()).toBe("One, two, three.")),
  );

  const place = (each: typeof here) => each.evaluate(({ style }) => style.translate);
  await page.bringToFront();
  const before = await place(here);
  await drag(here.getByRole("heading"), 40, 60);
  expect(await place(here)).not.toBe(before);
  await expect.poll(() => place(there)).toBe(await place(here));

  await other.bringToFront();
  const added = await addCard(sandbox, id, "Unasked");
  await expect.poll(async () => (await sandbox.card(id, added)).rect).toBeDefined();
  await chooseFromMenu(there, "Delete");
  await here.waitFor({ state: "detached" });
});
