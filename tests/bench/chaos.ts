// The long chaos run. Usage: tests/bench/run chaos [SEED]

import { runChaos } from "../support/chaos.ts";
import { inSandbox, reportRun } from "./support/measure.ts";

const plan = { seed: Number(process.argv[2] ?? 1), agents: 8, asks: 10_000, kills: 500 };
await inSandbox(async (sandbox) => {
  const result = await runChaos(sandbox, plan);
  reportRun("Nothing lost", { ...plan, ...result });
  if (result.answers !== plan.asks) process.exitCode = 1;
});
