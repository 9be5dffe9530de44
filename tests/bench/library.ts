// `rh` as a whole process. Usage: tests/bench/run library [CHUNKS…]
// The generated libraries are kept in target/bench. The first size is also copied into Postgres.

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { binaries, type Sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { example, inPostgres, keptFolder } from "./support/libraries.ts";
import { fromProc, heading, inSandbox, medianOf, report, residentMegabytes, timed } from "./support/measure.ts";
import { askToAgent } from "./support/shim.ts";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 1_000_000];
const TARGETS = { 100_000: 60, 1_000_000: 300 };
const RUNS = 21;
const IDLE_SECONDS = 5;
/** The seeded words follow Zipf's law, and these run from the rarest to the commonest. */
const QUERIES = {
  "rare words": "zafudi dudino",
  "a question": "is the error of dula karu in giki vifola",
  "middling words": "luga zoma mora nifi",
  "one common word": "system",
  "common words": "system data model memory error",
  "stop words": "the of and",
};

const rh = (sandbox: Sandbox, ...args: string[]) => execFileSync(join(binaries, "rh"), args, { env: sandbox.env, encoding: "utf8" });

/** Started from a shell, since Node takes 3 ms to start even a program that does nothing. */
async function timeOfVersion(sandbox: Sandbox, starts = 50) {
  const script = '"$0" --version\n'.repeat(starts);
  return (await timed(() => execFileSync("sh", ["-ec", script, join(binaries, "rh")], { env: sandbox.env }))) / starts;
}

/** The peak is read as the last byte arrives, while `rh` is still waiting for the reply. */
async function peakOfUpload(sandbox: Sandbox, mebibytes: number) {
  let peak = 0;
  const origin = await serve(sandbox, (request, response) =>
    request.resume().on("end", () => {
      peak = (fromProc(upload.pid!, "status", "VmHWM") * 1024) / 1e6;
      response.end("{}");
    }),
  );
  const upload = sandbox.spawn("rh", ["ingest", sandbox.write("large.bin", randomBytes(mebibytes << 20)), "--job-processor-url", origin]);
  await once(upload, "exit");
  return peak;
}

function measureRecall(name: string, folder: string, env: object, target?: number) {
  return inSandbox(async (sandbox) => {
    Object.assign(sandbox.env, env, { RABBITHOLE_DIR: (sandbox.dir = folder) });
    sandbox.configure({ library: { idle_seconds: IDLE_SECONDS } });
    const recall = (query: string) => {
      const { count, notice } = JSON.parse(rh(sandbox, "recall", query));
      if (count === 0 || notice) throw new Error(notice ?? "There were no hits.");
    };
    report(`${name}: recall, with the daemon stopped`, await timed(() => recall(QUERIES["a question"])), "ms");
    for (const [kind, query] of Object.entries(QUERIES)) {
      report(`${name}: recall of ${kind}`, await medianOf(RUNS, () => timed(() => recall(query))), "ms", { target });
    }
    report(`${name}: ask to agent, with related passages`, await askToAgent(sandbox, (await sandbox.hole()).hole_id, QUERIES["a question"]), "ms");
    const { pid } = await sandbox.ctl("status");
    report(`${name}: daemon in use`, residentMegabytes(pid), "MB");
    await pause((IDLE_SECONDS * 2 + 2) * 1000);
    report(`${name}: daemon when idle`, residentMegabytes(pid), "MB");
  });
}

heading("The library");
await inSandbox(async (sandbox) => {
  report("rh --version", await medianOf(RUNS, () => timeOfVersion(sandbox)), "ms", { target: 5, node: 119 });
  report("Peak memory of a 100 MiB upload", await peakOfUpload(sandbox, 100), "MB", { target: 50, node: 791 });
  report("Peak memory of a 1,000 MiB upload", await peakOfUpload(sandbox, 1000), "MB");
});
for (const chunks of SIZES) {
  const folder = keptFolder(`${chunks}-chunks`);
  example("scale", [folder, `${chunks}`]);
  await measureRecall(`${chunks.toLocaleString("en")} chunks`, folder, {}, TARGETS[chunks]);
}
const first = keptFolder(`${SIZES[0]}-chunks`);
await inPostgres(first, (env) => measureRecall(`${SIZES[0].toLocaleString("en")} in Postgres`, first, env));
