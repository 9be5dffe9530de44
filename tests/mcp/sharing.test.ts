import { answeringAgent, listeningAgent } from "../support/scenes.ts";
import { Tab } from "../support/tab.ts";
import { expect, test } from "../support/test.ts";

test("agents answer different asks at once, and every tab sees who does what", async ({ sandbox }) => {
  const { hole_id, tab, agent: claude, event } = await listeningAgent(sandbox, { name: "claude-code" });
  const otherTab = await Tab.open(sandbox, hole_id);
  const twin = await sandbox.agent({ name: "claude-code" });
  const twinEvent = twin.listen(hole_id);
  await tab.listening(2);
  const asks = [await sandbox.ask(hole_id, "One?"), await sandbox.ask(hole_id, "Two?")];
  const requests = await Promise.all([event, twinEvent]);
  expect(requests).toMatchObject(asks);
  expect(requests[0]).not.toHaveProperty("saved");
  expect((await sandbox.ctl("status")).agents).toBe(2);
  await expect.poll(() => otherTab.agents).toMatchObject([
    { name: "Claude Code", activity: "answering", node_id: asks[0].node_id },
    { name: "Claude Code 2", activity: "answering", node_id: asks[1].node_id },
  ]);

  const stolen = await twin.chunk({ ...requests[1], request_id: requests[0].request_id }, "Not mine.");
  expect(stolen).toMatchObject({ cancelled: true });
  twin.finish(requests[1], "Two.");
  await tab.listening();
  const next = claude.finish(requests[0], "One.");
  await tab.listening(2);
  expect(await sandbox.card(hole_id, asks[0].node_id)).toMatchObject({ markdown: "One.", author: { name: "Claude Code" } });
  await expect.poll(() => otherTab.changes).toEqual(tab.changes);

  // The twin has waited longer, but the parent's author comes first.
  const child = await sandbox.ask(hole_id, "More?", { parent_node_id: asks[0].node_id });
  expect(await next).toMatchObject(child);
});

test("an addressed ask waits for its agent, until the person offers it to anyone", async ({ sandbox }) => {
  const { hole_id, tab, agent: codex } = await answeringAgent(sandbox, { name: "codex-mcp-client" });
  const [{ id }] = tab.agents;
  const other = await sandbox.agent();
  const event = other.listen(hole_id);
  await tab.listening();
  const addressed = await sandbox.ask(hole_id, "For Codex", { agent_id: id });
  const route = `/holes/${hole_id}/nodes/${addressed.node_id}`;
  expect((await sandbox.card(hole_id, addressed.node_id)).ask).toMatchObject({ state: "queued", addressed_to: { name: "Codex" } });

  await codex.kill();
  const inherited = await event;
  expect(inherited.question).toBe("Why?");
  const next = other.finish(inherited, "Because.");
  await tab.listening();
  expect((await sandbox.card(hole_id, addressed.node_id)).ask.state).toBe("queued");
  await sandbox.api("POST", `${route}/readdress`, {});
  expect(await next).toMatchObject(addressed);
});

test("stopping keeps the text so far, and asking again keeps it as a version", async ({ sandbox }) => {
  const { hole_id, node_id, route, agent, request } = await answeringAgent(sandbox);
  await agent.chunk(request, "Half an ");
  await sandbox.api("POST", `${route}/stop`);
  const cancelled = { ok: true, cancelled: true, instruction: expect.stringContaining(hole_id) };
  expect(await agent.chunk(request, "answer")).toMatchObject({ ...cancelled, partial: true });
  expect(await agent.finish(request, "answer")).toMatchObject(cancelled);
  expect(await sandbox.card(hole_id, node_id)).toMatchObject({ status: "stopped", markdown: "Half an " });

  const again = await sandbox.api("POST", `${route}/ask`, { id: "retry" });
  expect(await sandbox.api("POST", `${route}/ask`, { id: "retry" })).toEqual(again);
  const second = await agent.listen(hole_id);
  expect(second).toMatchObject({ node_id, request_id: "retry" });
  expect(await agent.chunk(request, "late")).toMatchObject(cancelled);
  agent.finish(second, "A whole answer.", "Whole");
  await sandbox.api("GET", `${route}/settled`);
  expect(await sandbox.versions(hole_id, node_id)).toMatchObject([
    { version: 1, markdown: "Half an ", interrupted: true },
    { version: 2, markdown: "A whole answer.", title: "Whole", interrupted: false },
  ]);
  await sandbox.api("PATCH", route, { version: 1 });
  expect(await sandbox.card(hole_id, node_id)).toMatchObject({ markdown: "Half an ", version: 1, version_count: 2 });
});

test("a deleted card drops its answer, and comes back with its ask", async ({ sandbox }) => {
  const { hole_id, node_id, route, agent, request } = await answeringAgent(sandbox);
  await agent.chunk(request, "Start");
  await sandbox.api("DELETE", route);
  expect(await agent.chunk(request, " more")).toMatchObject({ node_id: null, cancelled: true });
  expect((await sandbox.ctl("show", hole_id)).nodes).toHaveLength(1);
  const event = agent.listen(hole_id);
  await sandbox.api("POST", `${route}/restore`);
  expect(await event).toMatchObject({ node_id, question: "Why?" });

  await sandbox.ctl("delete", hole_id);
  expect(await agent.listen(hole_id)).toMatchObject({ status: "session_closed", reason: "deleted" });
  await expect(agent.listen(hole_id)).rejects.toThrow(/trash.*restore/);
});

test('"*" serves every hole, oldest ask first, and outlasts Done', async ({ sandbox }) => {
  const [a, b] = [await sandbox.hole("A", "A"), await sandbox.hole("B", "B")];
  const asks = [await sandbox.ask(b.hole_id, "1"), await sandbox.ask(a.hole_id, "2"), await sandbox.ask(b.hole_id, "3")];
  const agent = await sandbox.agent();
  const first = await agent.listen("*");
  const second = await agent.finish(first, "1");
  const third = await agent.finish(second, "2");
  expect([first, second, third]).toMatchObject(asks);
  expect([first, second, third].map((request) => request.rehydration?.title)).toEqual(["B", "A", undefined]);

  const next = agent.finish(third, "3");
  await sandbox.ctl("done", b.hole_id);
  const late = await sandbox.hole("C", "C");
  expect(await Promise.all([sandbox.ask(late.hole_id, "4"), next])).toMatchObject([{}, { hole_id: late.hole_id }]);
});

test("two chats through one shim are two agents", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const tab = await Tab.open(sandbox, hole_id);
  const codex = await sandbox.agent({ name: "codex-mcp-client", modern: true });
  const events = ["a", "b"].map((threadId) => codex.listen(hole_id, { meta: { threadId } }));
  await tab.listening(2);
  await sandbox.ask(hole_id, "One?");
  await sandbox.ask(hole_id, "Two?");
  expect((await Promise.all(events)).map((request) => request.question).toSorted()).toEqual(["One?", "Two?"]);
});
