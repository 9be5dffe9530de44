// What an ask keeps when it is asked again: its addressee, and the text that its card already has.

import type { Agent } from "../support/agent.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { answeringAgent, listeningAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";

const CODEX = { name: "codex-mcp-client" };
const CLAUDE = { name: "claude-code" };
const GOOD = "Hashes set bits, quokka.";

/** A card that an agent has answered. `next` is that agent's next event. */
async function answered(sandbox: Sandbox, options = CODEX) {
  const scene = await answeringAgent(sandbox, options);
  const next = scene.agent.finish(scene.request, GOOD, "Good");
  await sandbox.api("GET", `${scene.route}/settled`);
  return { ...scene, next };
}

/** An agent that takes the oldest ask that it may. A new one is asked, so getting that shows that it may take no other. */
async function expectPassedOver(sandbox: Sandbox, holeId: string, agent: Agent) {
  const { node_id } = await sandbox.ask(holeId, "For anyone?");
  expect(await agent.listen(holeId)).toMatchObject({ node_id });
}

async function leave(sandbox: Sandbox, agent: Agent) {
  const before = (await sandbox.ctl("status")).agents;
  await agent.kill();
  await expect.poll(async () => (await sandbox.ctl("status")).agents).toBe(before - 1);
}

test("an ask goes to its addressee again after a stop or an answer, also once that has come back", async ({ sandbox }) => {
  const { hole_id, tab, agent: codex, event } = await listeningAgent(sandbox, CODEX);
  const [{ id: agent_id }] = tab.agents;
  const { node_id } = await sandbox.ask(hole_id, "Private?", { agent_id });
  const route = `/holes/${hole_id}/nodes/${node_id}`;
  await event;
  await sandbox.api("POST", `${route}/stop`);
  await sandbox.api("POST", `${route}/ask`);
  await expectPassedOver(sandbox, hole_id, await sandbox.agent(CLAUDE));
  codex.finish(await codex.listen(hole_id), "Yes.");
  await sandbox.api("GET", `${route}/settled`);

  await leave(sandbox, codex);
  const back = (await sandbox.agent(CODEX)).listen(hole_id);
  await tab.listening();
  await sandbox.api("POST", `${route}/ask`);
  expect(await back).toMatchObject({ node_id, question: "Private?" });
  // A draft may still name the one that left.
  const late = await sandbox.ask(hole_id, "From a draft?", { agent_id });
  const heir = (await sandbox.card(hole_id, node_id)).ask.addressed_to;
  expect([heir.name, heir.id === agent_id]).toEqual(["Codex", false]);
  expect((await sandbox.card(hole_id, late.node_id)).ask.addressed_to).toEqual(heir);
});

test.for(["its hole", "every hole"])("an ask saved for an agent that left is given to it when it returns to %s", async (where, { sandbox }) => {
  const { hole_id, tab, agent: first } = await listeningAgent(sandbox, CODEX);
  const second = await sandbox.agent(CODEX);
  second.listen(hole_id);
  await tab.listening(2);
  const agent_id = tab.agents.find(({ name }) => name === "Codex 2")!.id;
  await leave(sandbox, second);
  const saved = await sandbox.ask(hole_id, "For the second?", { agent_id });

  // One that was here all along is another agent, and so is one of another host.
  await expectPassedOver(sandbox, hole_id, first);
  await expectPassedOver(sandbox, hole_id, await sandbox.agent(CLAUDE));
  await sandbox.ctl("restart");
  expect(await (await sandbox.agent(CODEX)).listen(where === "its hole" ? hole_id : "*")).toMatchObject(saved);
});

test("a second opinion never goes to the first author, when asked again or when that comes back", async ({ sandbox }) => {
  const { hole_id, node_id, agent } = await answered(sandbox);
  const second = await sandbox.ask(hole_id, "", { second_opinion_of: node_id });
  const route = `/holes/${hole_id}/nodes/${second.node_id}`;
  await sandbox.api("POST", `${route}/stop`);
  await sandbox.api("POST", `${route}/ask`);
  expect((await sandbox.card(hole_id, second.node_id)).ask).toMatchObject({ state: "queued", not_for: { name: "Codex" } });
  await leave(sandbox, agent);
  await expectPassedOver(sandbox, hole_id, await sandbox.agent(CODEX));
  expect(await (await sandbox.agent(CLAUDE)).listen(hole_id)).toMatchObject({ node_id: second.node_id });
});

test("the earlier answer stays while a card is asked again, and when that is cut short", async ({ sandbox }) => {
  const { hole_id, node_id, route, agent, next } = await answered(sandbox);
  const reader = await sandbox.agent(CLAUDE);
  const earlier = { markdown: GOOD, title: "Good", version: 1, author: { name: "Codex" } };
  async function expectReachable() {
    expect((await sandbox.ctl("search", "quokka")).hits).toMatchObject([{ node_id, matched: "quokka" }]);
    expect((await reader.call("read_rabbithole", { hole_id, node_id })).node.markdown).toBe(GOOD);
    for (const format of ["markdown", "rabbithole"]) {
      expect((await sandbox.request("GET", `/holes/${hole_id}/export?format=${format}`)).bytes.toString()).toContain(GOOD);
    }
  }

  await sandbox.api("POST", `${route}/ask`);
  const request = await next;
  expect(await sandbox.card(hole_id, node_id)).toMatchObject({ ...earlier, status: "pending", version_count: 1 });
  await expectReachable();

  await agent.chunk(request, "Half");
  expect(await sandbox.card(hole_id, node_id)).toMatchObject({ markdown: "Half", version: 2 });
  await expect(sandbox.api("PATCH", route, { version: 1 })).rejects.toThrow("Stop it first");
  await expectReachable();

  await leave(sandbox, agent);
  await expect.poll(() => sandbox.card(hole_id, node_id)).toMatchObject({ ...earlier, status: "pending", version_count: 2 });
  await expectReachable();
  await sandbox.api("PATCH", route, { version: 2 });
  expect(await sandbox.card(hole_id, node_id)).toMatchObject({ markdown: "Half", status: "pending" });

  const retry = await reader.listen(hole_id);
  expect(retry.rehydration.nodes.map(({ id }) => id)).not.toContain(node_id);
  await reader.chunk(retry, "Another half");
  await sandbox.api("POST", `${route}/stop`);
  expect(await sandbox.card(hole_id, node_id)).toMatchObject({ ...earlier, status: "answered", version_count: 3 });
  expect((await sandbox.versions(hole_id, node_id)).map(({ markdown, author }) => [markdown, author.name])).toEqual([
    [GOOD, "Codex"],
    ["Half", "Codex"],
    ["Another half", "Claude Code"],
  ]);
});

test("a try that is cut short gives way to the version that the person had chosen", async ({ sandbox }) => {
  const { hole_id, node_id, route, agent, next } = await answered(sandbox);
  await sandbox.api("POST", `${route}/ask`);
  const third = agent.finish(await next, `${GOOD} And more.`);
  expect((await sandbox.api("GET", `${route}/settled`)).markdown).toBe(`${GOOD} And more.`);
  await sandbox.api("PATCH", route, { version: 1 });
  await sandbox.api("POST", `${route}/ask`);
  await agent.chunk(await third, "Half");
  await sandbox.api("POST", `${route}/stop`);
  expect(await sandbox.card(hole_id, node_id)).toMatchObject({ markdown: GOOD, version: 1, version_count: 3 });
});

test("a synthesis has its cards' notes and quiz results, and is never its own source", async ({ sandbox }) => {
  const { hole_id, node_id, route, agent, next } = await answered(sandbox);
  const add = async (card: object) => (await sandbox.api("POST", `/holes/${hole_id}/nodes`, card)).node_id;
  const other = await add({ title: "Other", content: "Not chosen.", agent: { shim_id: "seed", name: "Seed" } });
  await add({ parent_node_id: node_id, content: "On the chosen." });
  await add({ parent_node_id: other, content: "On the other." });
  const checks = { q: { attempts: 2, option: 0, correct: false, revealed: true, question: "Which?", chosen: "This" } };
  for (const id of [node_id, other]) await sandbox.api("PATCH", `/holes/${hole_id}/nodes/${id}`, { checks });

  const synthesis = await sandbox.ask(hole_id, "", { synthesis: [node_id] });
  expect(await next).toMatchObject({ sources: [{ id: node_id }], notes: [{ content: "On the chosen." }], checks: [{ node_id, question: "Which?" }] });
  await sandbox.api("DELETE", `/holes/${hole_id}/nodes/${synthesis.node_id}`);

  const whole = await sandbox.ask(hole_id, "", { synthesis: [] });
  const again = agent.finish(await agent.listen(hole_id), "All told.");
  await sandbox.api("GET", `/holes/${hole_id}/nodes/${whole.node_id}/settled`);
  await sandbox.api("POST", `/holes/${hole_id}/nodes/${whole.node_id}/ask`);
  const { sources, checks: results } = await again;
  expect(sources.map(({ markdown }) => markdown).slice(1)).toEqual([GOOD, "Not chosen.", "On the chosen.", "On the other."]);
  expect(results).toMatchObject([{ node_id }, { node_id: other }]);

  // A source that waits to be answered again counts with the text that it has.
  await sandbox.api("POST", `${route}/ask`, { agent_id: (await sandbox.card(hole_id, node_id)).author.id });
  await sandbox.ask(hole_id, "", { synthesis: [node_id] });
  const latest = await (await sandbox.agent(CLAUDE)).listen(hole_id);
  expect(latest.sources).toMatchObject([{ markdown: GOOD }]);
  expect(latest.rehydration.nodes).toContainEqual(expect.objectContaining({ id: node_id, markdown: GOOD }));
});

test("no part of an ask, or of what goes with it, is without a limit", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole();
  const quad = [[0, 1], [1, 1], [1, 0], [0, 0]];
  for (const [more, refusal] of [
    [{ synthesis: Array.from({ length: 1001 }, (_, index) => `${index}`) }, /413.*1000 cards/],
    [{ synthesis: ["x".repeat(201)] }, /413.*`synthesis` is over 200/],
    [{ anchor: { pdf: { kind: "text", fragments: [{ page: 1, quads: Array.from({ length: 20_001 }, () => quad) }] } } }, /413.*20000/],
  ] as const) {
    await expect(sandbox.ask(hole_id, "Why?", more)).rejects.toThrow(refusal);
  }
  expect((await sandbox.ctl("show", hole_id)).nodes).toHaveLength(1);

  const result = { attempts: 1, option: 0, correct: true, revealed: true, question: "x".repeat(600_000) };
  const record = (id: string) => sandbox.api("PATCH", `/holes/${hole_id}/nodes/${root_id}`, { checks: { [id]: result } });
  await record("first");
  await expect(record("second")).rejects.toThrow(/413.*quiz results/);
  expect(Object.keys((await sandbox.card(hole_id, root_id)).checks)).toEqual(["first"]);
});
