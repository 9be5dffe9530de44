// What real hosts do to a server, played by a scripted client.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { daemonsIn } from "../support/processes.ts";
import { fixture } from "../support/sandbox.ts";
import { answeringAgent } from "../support/scenes.ts";
import { Tab } from "../support/tab.ts";
import { expect, test } from "../support/test.ts";

/** A shim spoken to line by line. Every line it prints must be JSON-RPC. */
async function rawShim(sandbox, name = "raw") {
  const child = sandbox.spawn("rabbithole-mcp", []);
  const replies = new Map();
  createInterface(child.stdout).on("line", (line) => {
    const message = JSON.parse(line);
    expect(message.jsonrpc).toBe("2.0");
    replies.set(message.id, message);
  });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const reply = async (id) => {
    await expect.poll(() => replies.has(id)).toBe(true);
    return JSON.parse(replies.get(id).result.content[0].text);
  };
  const clientInfo = { name, version: "1" };
  send({ id: 0, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  await expect.poll(() => replies.has(0)).toBe(true);
  send({ method: "notifications/initialized" });
  const call = (id, tool, args) => send({ id, method: "tools/call", params: { name: tool, arguments: args } });
  const cancel = (requestId) => send({ method: "notifications/cancelled", params: { requestId } });
  return { child, call, cancel, reply, replies };
}

for (const modern of [false, true]) {
  test(`the handshake and the tools need no daemon (${modern ? "2026-07-28" : "initialize"})`, async ({ sandbox }) => {
    const { client } = await sandbox.agent({ modern });
    expect(client.getServerVersion().name).toBe("rabbithole");
    expect(client.getInstructions().slice(0, 250)).toMatch(/open_rabbithole.*answer_branch.*session_closed.*not a hang/);
    const { tools } = await client.listTools();
    expect(tools.map((tool) => tool.name)).toEqual(
      expect.arrayContaining(["open_rabbithole", "answer_branch", "list_rabbitholes", "read_rabbithole", "add_to_rabbithole"]),
    );
    for (const tool of tools) {
      expect(Buffer.byteLength(tool.description), tool.name).toBeLessThan(2000);
      expect(tool.annotations).toMatchObject({ destructiveHint: false, openWorldHint: false });
      expect(JSON.stringify(tool.inputSchema)).not.toMatch(/"(\$ref|\$schema|anyOf|oneOf|allOf|format|default)"/);
      for (const field of Object.values(tool.inputSchema.properties)) expect(field.type).toBeTypeOf("string");
    }
    expect(existsSync(sandbox.dir)).toBe(false);
  });
}

test("arguments are read as models send them", async ({ sandbox }) => {
  const agent = await sandbox.agent({ args: ["--max-block-ms", "30"] });
  const assets = JSON.stringify([{ name: "a.png", file_path: fixture("sources/error-curve.png") }]);
  const fillers = { hole_id: 0, file_path: null, base_url: "", url: false, ingest_id: [], focus: "false", wait_for_previous: true };
  const { hole_id } = await agent.open({ title: "T", content: "Text", assets, ...fillers });
  expect(Object.keys((await sandbox.api("GET", `/holes/${hole_id}`)).assets)).toEqual(["a.png"]);
  await sandbox.hole();
  expect((await agent.call("list_rabbitholes", { limit: "1", query: null })).holes).toHaveLength(1);
  expect((await agent.call("list_rabbitholes", { limit: 0, cursor: "" })).holes).toHaveLength(2);

  await sandbox.ask(hole_id, "Q");
  const request = await agent.open({ hole_id, title: "", content: "", assets: [{ name: "", file_path: "" }] });
  expect(await agent.chunk(request, 42, { partial: "true", assets: "[]", title: "" })).toMatchObject({ partial: true });
  expect(await agent.finish(request, "", null, { partial: "false" })).toMatchObject({ status: "keep_listening" });
  expect((await sandbox.card(hole_id, request.node_id)).markdown).toBe("42");
});

test("progress is reported while a call blocks", async ({ sandbox }) => {
  const agent = await sandbox.agent({ env: { RABBITHOLE_PROGRESS_INTERVAL_MS: "10" } });
  const reports = [];
  agent.open({ title: "T", content: "Text" }, { onprogress: (report) => reports.push(report.progress) });
  await expect.poll(() => reports.slice(0, 3)).toEqual([1, 2, 3]);
});

test("a cancelled call stops listening, and one that races a delivery loses no ask", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const tab = await Tab.open(sandbox, hole_id);
  const shim = await rawShim(sandbox);
  shim.call(1, "open_rabbithole", { hole_id });
  await tab.listening();
  shim.cancel(1);
  await tab.listening(0);

  // With the shim paused, the ask and the cancellation are both waiting for it when it wakes.
  shim.call(2, "open_rabbithole", { hole_id });
  await tab.listening();
  shim.child.kill("SIGSTOP");
  const asked = await sandbox.ask(hole_id, "Raced");
  expect((await sandbox.card(hole_id, asked.node_id)).ask.state).toBe("claimed");
  shim.cancel(2);
  shim.child.kill("SIGCONT");
  await expect.poll(async () => shim.replies.has(2) || (await sandbox.card(hole_id, asked.node_id)).ask.state === "queued").toBe(true);
  shim.call(3, "open_rabbithole", { hole_id });
  expect(await shim.reply(3)).toMatchObject({ ...asked, rehydration: {} });
});

test("cancelling a call after it succeeded changes nothing", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  await sandbox.ask(hole_id, "Q");
  const shim = await rawShim(sandbox, "opencode");
  shim.call(1, "open_rabbithole", { hole_id });
  const { session_id, request_id, node_id } = await shim.reply(1);
  for (const id of [2, 3]) {
    shim.cancel(id - 1);
    shim.call(id, "answer_branch", { session_id, request_id, content: `${id}`, partial: true });
    expect(await shim.reply(id)).not.toHaveProperty("cancelled");
  }
  expect((await sandbox.card(hole_id, node_id)).markdown).toBe("23");
});

test("stdin closing in mid-call ends the shim cleanly and leaves asks saved", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const tab = await Tab.open(sandbox, hole_id);
  const shim = await rawShim(sandbox);
  shim.call(1, "open_rabbithole", { hole_id });
  await tab.listening();
  const exit = once(shim.child, "exit");
  shim.child.stdin.end();
  expect(await shim.reply(1)).toMatchObject({ status: "cancelled" });
  expect(await exit).toEqual([0, null]);
  await expect.poll(() => tab.agents).toEqual([]);
  const { node_id } = await sandbox.ask(hole_id, "Anyone?");
  expect((await sandbox.card(hole_id, node_id)).ask).toMatchObject({ state: "queued", saved: true });
  expect(await sandbox.run("rabbithole-mcp", [])).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("a killed shim's ask goes at once to another agent, with the old text kept apart", async ({ sandbox }) => {
  const { hole_id, node_id, route, tab, agent, request } = await answeringAgent(sandbox);
  await agent.chunk(request, "First attempt");
  const heir = await sandbox.agent();
  const event = heir.listen(hole_id);
  await tab.listening();
  await agent.kill();
  heir.finish(await event, "Second attempt");
  expect(await sandbox.api("GET", `${route}/settled`)).toMatchObject({ markdown: "Second attempt", node: { id: node_id, version: 2 } });
});

test("with a stripped environment --dir works, and the daemon is outside the shim's process tree", async ({ sandbox }) => {
  sandbox.dir = join(sandbox.home, "elsewhere");
  const agent = await sandbox.agent({ args: ["--dir", sandbox.dir], env: { PATH: "", HOME: "" } });
  await agent.call("list_rabbitholes");
  const [daemon] = daemonsIn(sandbox.dir);
  expect(daemon.parent).not.toBe(agent.transport.pid);
  expect(daemon.group).toBe(daemon.pid);
  await agent.kill();
  expect(await sandbox.ctl("--dir", sandbox.dir, "status")).toMatchObject({ running: true, pid: daemon.pid });
});
