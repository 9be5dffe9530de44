// How long an ask waits while the daemon has heavy work. Usage: tests/bench/run busy [SHARE OF THE FULL SIZES]

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Sandbox } from "../support/sandbox.ts";
import { holeFile } from "../support/seed.ts";
import { heading, inSandbox, median, percentile, report, timed } from "./support/measure.ts";

const SHARE = Number(process.argv[2] ?? 1);
const CARDS = 50_000 * SHARE;
const PAGE_BYTES = (64 << 20) * SHARE;
const ASK_EVERY_MS = 40;

/** Nearly the most text that a card holds, in the markup that a site wraps around it. */
function largePage() {
  const words = "The basin answers the Moon late, and the wind piles water against the coast. ".repeat(12);
  const part = (index: number) => `<div data-state="${"0123456789".repeat(600)}"><h2>Part ${index}</h2><p>${words}</p></div>\n`;
  const parts = Array.from({ length: Math.floor(PAGE_BYTES / part(99_999).length) - 1 }, (_, index) => part(index));
  return `<!doctype html><title>Tides</title><article>${parts.join("")}</article>`;
}

/** Asks go out at a steady pace, answered or not, so a stall counts for every ask that it would have held up. */
async function asksDuring(sandbox: Sandbox, name: string, work: () => Promise<unknown>) {
  const { hole_id } = await sandbox.hole();
  const asks: Promise<number>[] = [];
  const timer = setInterval(() => asks.push(timed(() => sandbox.ask(hole_id, "Why?"))), ASK_EVERY_MS);
  const took = await timed(work).finally(() => clearInterval(timer));
  const waits = await Promise.all(asks);
  report(name, took / 1000, "s");
  report(`  ${waits.length} asks meanwhile: median`, median(waits), "ms");
  report("  their 99th percentile", percentile(waits, 0.99), "ms", { target: 50 });
  report("  the slowest", Math.max(...waits), "ms");
}

heading("Asks during heavy work");
await inSandbox(async (sandbox) => {
  const hole = sandbox.write("hole.json", JSON.stringify(holeFile(CARDS)));
  const page = sandbox.write("page.html", largePage());
  // Or the system would write these two out in the middle of a measurement.
  execFileSync("sync");
  // A search returns once all cards are indexed.
  const indexed = () => sandbox.api("GET", "/search?query=absent");
  await asksDuring(sandbox, "Nothing else", () => pause(4000));
  await asksDuring(sandbox, `Importing ${CARDS.toLocaleString("en")} cards`, () => sandbox.ctl("import", hole));
  await asksDuring(sandbox, "Indexing them", indexed);
  await asksDuring(sandbox, `Opening and indexing a page of ${PAGE_BYTES / 2 ** 20} MiB`, () => sandbox.ctl("open", page).then(indexed));
  await asksDuring(sandbox, "Backing all of that up", () => sandbox.ctl("backup", join(sandbox.home, "backup")));
});
