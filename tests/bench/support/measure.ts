import { readFileSync } from "node:fs";
import { constants } from "node:os";
import type { Browser } from "playwright-core";
import { launchBrowser } from "../../support/browser.ts";
import { Sandbox } from "../../support/sandbox.ts";

// A daemon outlives whatever started it, so a benchmark that is cut short has to end its own.
process.on("exit", () => Sandbox.living.forEach((sandbox) => sandbox.abandon()));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => process.exit(128 + constants.signals[signal]));

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;

export const median = (values: number[]) => percentile(values, 0.5);

/** In milliseconds. */
export async function timed(run: () => unknown) {
  const began = performance.now();
  await run();
  return performance.now() - began;
}

export async function medianOf(runs: number, measure: () => Promise<number>) {
  const values = [];
  while (values.length < runs) values.push(await measure());
  return median(values);
}

export async function inSandbox(use: (sandbox: Sandbox) => Promise<void>) {
  const sandbox = new Sandbox();
  await use(sandbox).finally(() => sandbox.dispose());
}

export const inBrowser = (use: (browser: Browser, sandbox: Sandbox) => Promise<void>) =>
  inSandbox(async (sandbox) => {
    const browser = await launchBrowser();
    await use(browser, sandbox).finally(() => browser.close());
  });

/** A number from a file of `/proc/PID`. */
export const fromProc = (pid: number, file: string, field: string) =>
  Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/${file}`, "utf8"))?.[1]);

export const residentMegabytes = (pid: number) => (fromProc(pid, "status", "VmRSS") * 1024) / 1e6;

const shown = (value: number | undefined, unit: string) =>
  value === undefined ? "" : `${value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 })} ${unit}`.trim();

const row = (measure: string, cells: string[], remark = "") => console.log(measure.padEnd(70) + cells.map((cell) => cell.padStart(14)).join("") + remark);

export function heading(title: string) {
  console.log();
  row(title.toUpperCase(), ["Result", "Target", "Node"]);
}

/** One figure beside its target, which is an upper bound, and the Node version's. */
export function report(measure: string, value: number, unit: string, { target, node }: { target?: number; node?: number } = {}) {
  row(measure, [value, target, node].map((figure) => shown(figure, unit)), target !== undefined && !(value <= target) ? "  MISSED" : "");
}

/** The counts of a run with random kills, and what went wrong in it. Any fault fails the benchmark. */
export function reportRun(title: string, { faults, ...counts }: { faults: unknown[] }) {
  heading(title);
  for (const [name, count] of Object.entries(counts)) report(name, Number(count), "");
  report("faults", faults.length, "", { target: 0 });
  for (const fault of faults) console.log(fault);
  if (faults.length > 0) process.exitCode = 1;
}
