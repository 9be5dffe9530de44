// A real shim driven with bare JSON-RPC, so that figures hold none of an MCP library's own time.

import { connect } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import type { Sandbox } from "../../support/sandbox.ts";
import { Tab } from "../../support/tab.ts";
import { medianOf, timed } from "./measure.ts";

export async function startShim(sandbox: Sandbox) {
  const child = sandbox.spawn("rabbithole-mcp", ["--max-block-ms", "3600000"]);
  child.stderr.resume();
  const waiting = new Map();
  createInterface(child.stdout).on("line", (line) => {
    const { id, result } = JSON.parse(line);
    waiting.get(id)?.(result);
  });
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const request = (method: string, params: object) =>
    new Promise<any>((done) => {
      send({ id: waiting.size, method, params });
      waiting.set(waiting.size, done);
    });
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } });
  send({ method: "notifications/initialized" });

  const call = async (name: string, args: object) => JSON.parse((await request("tools/call", { name, arguments: args })).content[0].text);
  const answer = ({ session_id, request_id }, content: string, partial: boolean) => call("answer_branch", { session_id, request_id, content, partial });
  return {
    child,
    call,
    listen: (hole_id: string) => call("open_rabbithole", { hole_id }),
    chunk: (asked, content: string) => answer(asked, content, true),
    finish: (asked, content: string) => answer(asked, content, false),
  };
}

/** The median time from sending an ask to a waiting agent having it. */
export async function askToAgent(sandbox: Sandbox, holeId: string, question: string) {
  const [tab, shim] = [await Tab.open(sandbox, holeId), await startShim(sandbox)];
  // One connection that stays open, as a browser keeps one.
  const connection = connect((await sandbox.api("GET", "/status")).socket).resume();
  const body = JSON.stringify({ question });
  const ask = `POST /api/v1/holes/${holeId}/asks HTTP/1.1\r\nhost: localhost\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
  let event = shim.listen(holeId);
  const untilListening = async () => {
    do await pause(50);
    while (tab.agents[0]?.activity !== "listening");
  };
  const time = await medianOf(41, async () => {
    await untilListening();
    const took = await timed(() => Promise.all([connection.write(ask), event]));
    event = shim.finish(await event, "An answer.");
    return took;
  });
  // Or the last ask would go to the next caller's agent.
  await untilListening();
  connection.end();
  shim.child.kill();
  return time;
}
