// The ways in which a responder could come to an ask that the person did not mean for it.

import { readFileSync } from "node:fs";
import { scriptedModel, type Turn } from "../support/model.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { answeringAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";
import { outcome, shows, withResponder } from "./support.ts";

const answersNew = (turn: Turn) => turn.prompt.endsWith("New?") && turn.say("Done.").end();
const questions = (turns: Turn[]) => turns.map((turn) => turn.prompt.split("\n").at(-1));

/** Asks are taken oldest first, so the answer to a new one shows that the others were passed over. */
async function askedSoFar(sandbox: Sandbox, turns: Turn[]) {
  const { hole_id } = await sandbox.hole();
  await outcome(sandbox, hole_id, await sandbox.ask(hole_id, "New?"));
  return questions(turns).slice(0, -1);
}

const askOf = (sandbox: Sandbox, hole: string, nodeId: string) => expect.poll(async () => (await sandbox.card(hole, nodeId)).ask);

test.for(["its hole", "every hole"])("when a session on %s times out, what it held and what waited is a backlog", async (where, { sandbox }) => {
  const { model, hole } = await withResponder(sandbox, answersNew);
  const agent = await sandbox.agent();
  const request = agent.listen(where === "its hole" ? hole : "*");
  await expect.poll(async () => (await sandbox.ctl("status")).agents).toBe(1);
  const held = await sandbox.ask(hole, "Held?");
  await request;
  const behind = await sandbox.ask(hole, "Behind?");
  const config = `${sandbox.dir}/config.toml`;
  sandbox.write(config, `session_timeout_seconds = 0.1\n${readFileSync(config, "utf8")}`);
  await askOf(sandbox, hole, behind.node_id).toEqual({ state: "queued", saved: true });
  await agent.kill();
  await askOf(sandbox, hole, held.node_id).toEqual({ state: "queued", saved: true });
  expect(await askedSoFar(sandbox, model.turns)).toEqual([]);
});

test("an ask that an agent lets go of after Done is a backlog", async ({ sandbox }) => {
  const { model } = await withResponder(sandbox, answersNew);
  const { hole_id } = await sandbox.hole();
  const agent = await sandbox.agent();
  const request = agent.listen(hole_id);
  await expect.poll(async () => (await sandbox.ctl("status")).agents).toBe(1);
  await sandbox.ask(hole_id, "Held?");
  await request;
  await sandbox.ctl("done", hole_id);
  expect(await agent.listen(hole_id)).toMatchObject({ reason: "done" });
  expect(await askedSoFar(sandbox, model.turns)).toEqual([]);
});

test("an ask that an agent held before there was a responder is a backlog", async ({ sandbox }) => {
  const { hole_id, node_id, agent } = await answeringAgent(sandbox);
  const { model } = await withResponder(sandbox, answersNew);
  await agent.kill();
  await askOf(sandbox, hole_id, node_id).toEqual({ state: "queued", saved: true });
  expect(await askedSoFar(sandbox, model.turns)).toEqual([]);
});

test("a card that comes back from the trash is not answered a second time", async ({ sandbox }) => {
  const { model, hole } = await withResponder(sandbox, answersNew);
  const route = `/holes/${hole}/nodes/${(await sandbox.ask(hole, "Held?")).node_id}`;
  await model.next();
  await sandbox.api("DELETE", route);
  await sandbox.api("POST", `${route}/restore`);
  expect(await askedSoFar(sandbox, model.turns)).toEqual(["Held?"]);
});

test.for([
  ["its responder has another model", (config: string) => config.replace("tiny", "dear")],
  ["it has outlasted a session's time-out", (config: string) => `session_timeout_seconds = 0\n${config}`],
] as const)("after a crash, an ask is a backlog if %s", async ([, edit], { sandbox }) => {
  const { model, hole } = await withResponder(sandbox, answersNew);
  await sandbox.ask(hole, "Held?");
  await model.next();
  await sandbox.ask(hole, "Addressed?", { agent_id: "local" });
  await sandbox.killDaemon();
  const config = `${sandbox.dir}/config.toml`;
  sandbox.write(config, edit(readFileSync(config, "utf8")));
  await sandbox.ctl("start");
  await expect.poll(async () => (await sandbox.api("GET", `/holes/${hole}`)).nodes.slice(1).map(({ ask }) => ask.saved)).toEqual([true, true]);
  expect(await askedSoFar(sandbox, model.turns)).toEqual(["Held?"]);
});

test("an ask for a private model stays with it after a stop, a failure, an answer and its removal", async ({ sandbox }) => {
  const paid = await scriptedModel(sandbox, answersNew);
  await sandbox.ctl("responder", "add", "paid", "--url", paid.url, "--model", "large");
  const { model, hole } = await withResponder(sandbox, undefined, "--only-when-named");
  const asked = await sandbox.ask(hole, "Private?", { agent_id: "local" });
  const route = `/holes/${hole}/nodes/${asked.node_id}`;
  await model.next();
  await sandbox.api("POST", `${route}/stop`);

  await sandbox.api("POST", `${route}/ask`);
  const broken = (await model.next()).say("Half an ans");
  await shows(sandbox, hole, asked).toBe("Half an ans");
  broken.response.end();
  expect(await outcome(sandbox, hole, asked)).toMatchObject({ markdown: "Half an ans", ask: { problem: expect.stringContaining("broke off") } });

  await sandbox.api("POST", `${route}/ask`);
  (await model.next()).say("Whole.").end();
  expect((await outcome(sandbox, hole, asked)).markdown).toBe("Whole.");

  await sandbox.api("POST", `${route}/ask`);
  const thinking = (await model.next()).say("Thinking with no opening tag");
  await shows(sandbox, hole, asked).toContain("Thinking");
  thinking.say("</think>\n").response.end();
  expect(await outcome(sandbox, hole, asked)).toMatchObject({ markdown: "Whole.", version: 2, version_count: 2, status: "pending" });

  await sandbox.ctl("responder", "remove", "local");
  await sandbox.api("POST", `${route}/ask`);
  expect(await askedSoFar(sandbox, paid.turns)).toEqual([]);
  expect((await sandbox.card(hole, asked.node_id)).ask).toMatchObject({ state: "queued", addressed_to: { id: "responder:local" } });
});
