// Agents that stay: across holes, and through a wait that costs their model nothing.

import { createInterface } from "node:readline";
import { expect, test } from "../support/test.ts";

test("an agent gets the asks of other holes only once the person says, and until Done in any", async ({ sandbox }) => {
  const [home, other] = [await sandbox.hole("One.", "Home"), await sandbox.hole("Two.", "Other")];
  const agent = await sandbox.agent();
  const first = agent.listen(home.hole_id);
  const agents = async () => (await sandbox.api("GET", "/agents")).agents;
  await expect.poll(agents).toMatchObject([{ hole_title: "Home", following: false }]);
  const waiting = await sandbox.ask(other.hole_id, "Saved?");
  expect((await sandbox.card(other.hole_id, waiting.node_id)).ask).toEqual({ state: "queued", saved: true });

  await sandbox.api("PUT", `/agents/${encodeURIComponent((await agents())[0].id)}/following`, { following: true });
  expect(await first).toMatchObject({ hole_id: other.hole_id, question: "Saved?", rehydration: { title: "Other" } });
  const second = agent.finish(await first, "Yes.");
  await sandbox.ctl("restart");
  const third = await sandbox.hole("Three.");
  await sandbox.ask(third.hole_id, "New?");
  const closed = agent.finish(await second, "Too.");
  expect((await second).hole_id).toBe(third.hole_id);
  await sandbox.ctl("done", third.hole_id);
  expect(await closed).toMatchObject({ status: "session_closed", reason: "done" });
});

test("a host with tasks waits in one, and cancelling it leaves the ask for another", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const shim = sandbox.spawn("rabbithole-mcp", []);
  const replies = createInterface(shim.stdout)[Symbol.asyncIterator]();
  const meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": { name: "test-host", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": { extensions: { "io.modelcontextprotocol/tasks": {} } },
  };
  const call = async (method, params) => {
    shim.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: crypto.randomUUID(), method, params: { ...params, _meta: meta } })}\n`);
    return JSON.parse((await replies.next()).value).result;
  };
  const { resultType, taskId } = await call("tools/call", { name: "open_rabbithole", arguments: { hole_id } });
  expect(resultType).toBe("task");
  await sandbox.ask(hole_id, "Why?");
  await expect.poll(async () => (await call("tasks/get", { taskId })).status).toBe("completed");
  const request = JSON.parse((await call("tasks/get", { taskId })).result.content[0].text);
  expect(request.question).toBe("Why?");

  const next = await call("tools/call", { name: "answer_branch", arguments: { session_id: request.session_id, request_id: request.request_id, content: "So." } });
  await call("tasks/cancel", { taskId: next.taskId });
  await expect.poll(async () => (await call("tasks/get", { taskId: next.taskId })).status).toBe("cancelled");
  await sandbox.ask(hole_id, "And then?");
  expect((await (await sandbox.agent()).listen(hole_id)).question).toBe("And then?");
});
