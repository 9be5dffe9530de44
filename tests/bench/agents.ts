// What an agent costs and how long it waits. Usage: tests/bench/run agents

import { once } from "node:events";
import { closeSync, fsyncSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { plural } from "../../web/src/ui/plural.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { seedHole } from "../support/seed.ts";
import { Tab } from "../support/tab.ts";
import { heading, inSandbox, median, medianOf, report, residentMegabytes, timed } from "./support/measure.ts";
import { askToAgent, startShim } from "./support/shim.ts";

const CHUNK = `${"Each probe sets one bit of the array. ".repeat(3).slice(0, 99)} `;
const KILLS = 20;

/** Appending 32 KB in the daemon's folder and syncing it, at the pace of the asks. */
async function fsyncTime(sandbox: Sandbox) {
  const file = openSync(join(sandbox.dir, "probe"), "a");
  const time = await medianOf(41, async () => {
    await pause(50);
    writeSync(file, Buffer.alloc(32 << 10));
    return timed(() => fsyncSync(file));
  });
  closeSync(file);
  return time;
}

async function holdingAnAsk(sandbox: Sandbox, holeId: string) {
  const shim = await startShim(sandbox);
  await sandbox.ask(holeId, "Why?");
  return { shim, request: await shim.listen(holeId) };
}

async function measureStreaming(sandbox: Sandbox, chunks: number, { node, target, ofChunk }: Record<string, number | undefined>) {
  const { hole_id } = await sandbox.hole();
  const tab = await Tab.open(sandbox, hole_id);
  const { shim, request } = await holdingAnAsk(sandbox, hole_id);
  await pause(100);
  const times = [];
  while (times.length < chunks) times.push(await timed(() => Promise.all([once(tab.socket, "message"), shim.chunk(request, CHUNK)])));
  void shim.finish(request, "");
  await pause(200);
  const answer = `a ${chunks / 10} KB answer in ${chunks} chunks`;
  report(`Bytes to the tab for ${answer}`, tab.bytes, "B", { node, target });
  report(`Chunk to tab, in ${answer}`, median(times), "ms", { node: ofChunk });
  report(`Memory for each agent, after ${answer}`, residentMegabytes(shim.child.pid!), "MB", { node: 75, target: 8 });
}

/** The daemon and the shim are killed as soon as the write is acknowledged. */
async function measureLosses(sandbox: Sandbox) {
  const lost = { "an ask": 0, "a chunk": 0, "a finished answer": 0 };
  const says = async (holeId, nodeId, text) => {
    const versions = await sandbox.versions(holeId, nodeId);
    return [await sandbox.card(holeId, nodeId), ...versions].some(({ markdown }) => markdown === text);
  };
  for (let kill = 0; kill < KILLS * 3; kill++) {
    const what = Object.keys(lost)[kill % 3];
    const [{ hole_id }, { pid }, shim] = [await sandbox.hole(), await sandbox.api("GET", "/status"), await startShim(sandbox)];
    const { node_id } = await sandbox.ask(hole_id, "Why?");
    if (what === "a chunk") await shim.chunk(await shim.listen(hole_id), CHUNK);
    if (what === "a finished answer") {
      await sandbox.ask(hole_id, "And then?");
      await shim.finish(await shim.listen(hole_id), CHUNK);
    }
    for (const victim of [pid, shim.child.pid]) process.kill(victim, "SIGKILL");
    await sandbox.ctl("start");
    lost[what] += Number(!(await says(hole_id, node_id, what === "an ask" ? "" : CHUNK)));
  }
  for (const [index, [what, count]] of Object.entries(lost).entries()) {
    report(`Lost of ${KILLS} when killed just after ${what}`, count, "", { target: 0, node: [0, 20, 19][index] });
  }
}

heading("Agents");
await inSandbox(async (sandbox) => {
  const handshake = async () => {
    const began = performance.now();
    const { child } = await startShim(sandbox);
    const took = performance.now() - began;
    child.stdin.end();
    await once(child, "exit");
    return took;
  };
  report("Shim spawn to handshake", await medianOf(41, handshake), "ms", { target: 10, node: 581 });
  await measureStreaming(sandbox, 200, { node: 2_058_319, target: 50_000, ofChunk: 2.1 });
  await measureStreaming(sandbox, 2000, {});
});

await inSandbox(async (sandbox) => {
  await sandbox.ctl("start");
  const fsync = await fsyncTime(sandbox);
  report("One fsync", fsync, "ms");
  for (const [cards, node] of [[1, 2.5], [1000, 25], [10_000], [100_000]]) {
    const time = await askToAgent(sandbox, await seedHole(sandbox, cards), "Why?");
    report(`Ask to agent at ${plural(cards, "card")}`, time, "ms", { target: 5 + fsync, node });
  }
  for (const [cards, node] of [[200, 451], [2000]]) {
    const { request } = await holdingAnAsk(sandbox, await seedHole(sandbox, cards));
    report(`Rehydration of ${cards} cards`, Buffer.byteLength(JSON.stringify(request)) / 1000, "KB", { target: 24, node });
  }
});

await inSandbox(measureLosses);
