// How often an ask's request holds the passage that answers it, for a host of 24,000 bytes and one of 11,000.
// Usage: PAPERS=FOLDER COLLECTION=FOLDER [MODEL=FOLDER] tests/bench/run passages [--tuning]
// Every second question is held out. Change the ranking only by what --tuning shows.

import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import type { Sandbox } from "../support/sandbox.ts";
import { inSandbox } from "./support/measure.ts";
import { cranfield, letters, papers, type Trial } from "./support/trials.ts";

const HOSTS = [
  { name: "bench", bytes: 24_000, target: 90 },
  { name: "codex-mcp-client", bytes: 11_000, target: 85 },
];
const { PAPERS, COLLECTION, MODEL } = process.env;
const isTuning = process.argv.includes("--tuning");

/** The API does not say when a hole has its vectors, but the daemon then falls idle. */
async function untilEmbedded(sandbox: Sandbox) {
  const { pid } = await sandbox.api("GET", "/status");
  const ticks = () => readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15).join();
  for (let before = ""; before !== ticks(); await pause(10_000)) before = ticks();
}

async function measure(sandbox: Sandbox, { title, documents: [root, ...others], questions }: Trial) {
  if (MODEL) sandbox.configure({ library: { model_folder: MODEL, idle_seconds: 3600 } });
  const { hole_id } = await sandbox.hole(root.content, root.title);
  for (const document of others) await sandbox.api("POST", `/holes/${hole_id}/documents`, document);
  if (MODEL) await untilEmbedded(sandbox);

  for (const { name, bytes, target } of HOSTS) {
    const [agent, tallies, asked] = [await sandbox.agent({ name }), new Map<string, boolean[]>(), [] as string[]];
    let request;
    for (const { question, answers, style, isHeldOut } of questions.filter(({ isHeldOut }) => !(isTuning && isHeldOut))) {
      // Earlier answers stay in the hole and compete with the documents, as they do in use.
      asked.push((await sandbox.ask(hole_id, question, { whole_hole: others.length > 0 })).node_id);
      request = await (request ? agent.finish(request, "That is hard to say.") : agent.listen(hole_id));
      if (agent.lastSize > bytes) throw new Error(`A request took ${agent.lastSize} bytes of ${bytes}.`);
      const texts = [request.context, request.parent?.markdown, ...(request.passages ?? []).map(({ text }) => text)];
      const told = letters(texts.join(" "));
      const isThere = answers.some((answer) => told.includes(answer));
      const group = `${style}, ${isHeldOut ? "held out" : "tuning"}`;
      tallies.set(group, [...(tallies.get(group) ?? []), isThere]);
      if (isTuning && !isThere) console.log(`  missed: ${question}`);
    }
    for (const node_id of asked) await sandbox.api("DELETE", `/holes/${hole_id}/nodes/${node_id}`);
    await agent.kill();
    for (const [group, outcomes] of [...tallies].toSorted(([a], [b]) => a.localeCompare(b))) {
      const share = (100 * outcomes.filter(Boolean).length) / outcomes.length;
      const figure = `${share.toFixed(0)}% of ${outcomes.length}`.padStart(14) + `${target}%`.padStart(14);
      console.log(`${title}, ${bytes.toLocaleString("en")} bytes: ${group}`.padEnd(70) + figure + (share < target ? "  MISSED" : ""));
    }
  }
}

console.log(`\n${"THE ANSWERING PASSAGE IS IN THE REQUEST".padEnd(70)}${"Result".padStart(14)}${"Target".padStart(14)}`);
const trials = [...(PAPERS ? await papers(PAPERS) : []), ...(COLLECTION ? cranfield(COLLECTION) : [])];
if (trials.length === 0) console.log("Skipped. Set PAPERS or COLLECTION, as docs/performance.md describes.");
for (const trial of trials) await inSandbox((sandbox) => measure(sandbox, trial));
