// Three daemons, 1,000 documents and random kills. Usage: tests/bench/run fleet [SEED]

import { runKills } from "../fleet/kills.ts";
import { Postgres } from "../fleet/support.ts";
import { inSandbox, reportRun } from "./support/measure.ts";

const plan = { seed: Number(process.argv[2] ?? 1), documents: 1000, kills: 40 };
await inSandbox(async (sandbox) => {
  const postgres = new Postgres();
  sandbox.cleanups.push(() => postgres.dispose());
  await postgres.start();
  reportRun("A fleet", { ...plan, ...(await runKills(sandbox, postgres, plan)) });
});
