// A card that is asked again still counts with the text that it has: in search, in exports and for agents.

import type { Agent } from "../support/agent.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { answeringAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";

const CODEX = { name: "codex-mcp-client" };
const CLAUDE = { name: "claude-code" };
const GOOD = "Hashes set bits, quokka.";

/** A card that an agent has answered. `next` is that agent's next event. */
async function answered(sandbox: Sandbox) {
  const scene = await answeringAgent(sandbox, CODEX);
  const next = scene.agent.finish(scene.request, GOOD, "Good");
  await sandbox.api("GET", `${scene.route}/settled`);
  return { ...scene, next };
}

async function leave(sandbox: Sandbox, agent: Agent) {
  const before = (await sandbox.ctl("status")).agents;
  await agent.kill();
  await expect.poll(async () => (await sandbox.ctl("status")).agents).toBe(before - 1);
}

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
