// Three daemons on one database take in documents while they are killed at random, and Postgres crashes once.
// The seed fixes every choice; the operating system still decides how they interleave.

import { setTimeout as pause } from "node:timers/promises";
import { generator } from "../support/random.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { embedder, Member, type Postgres, upload } from "./support.ts";

interface KillPlan {
  seed: number;
  documents: number;
  kills: number;
}

const SENDERS = 6;
const word = (number: number) => `zq${number}x`;

export async function runKills(sandbox: Sandbox, postgres: Postgres, plan: KillPlan) {
  const [random, url, model] = [generator(plan.seed), await postgres.newDatabase(), await embedder(sandbox)];
  const settings = { ...model.settings(), lease_seconds: 3 };
  const members = await Promise.all([1, 2, 3].map(() => Member.start(sandbox, settings, { RABBITHOLE_LIBRARY_DATABASE_URL: url })));
  const count = async (rows: string) => Number(await postgres.sql(url, `SELECT count(*) FROM ${rows}`));
  const faults: string[] = [];

  /** A sender that hears no answer tries the next daemon, with the same job id. */
  async function send(number: number) {
    const body = upload(`Field note ${word(number)} is about ${word(number)} and the tide.`, "note.txt", `job-${number}`);
    for (let turn = number; (await members[turn % 3].post(body).catch(() => undefined))?.status !== 202; turn++) await pause(20);
  }

  async function inTurns(from: number, to: number, work: (number: number) => Promise<void>) {
    let next = from;
    await Promise.all(Array.from({ length: SENDERS }, async () => {
      while (next < to) await work(next++);
    }));
  }

  // Each kill falls in a round of its own, while that round's documents are being sent and read.
  const share = (round: number) => Math.floor((plan.documents * round) / plan.kills);
  for (let round = 0; round < plan.kills; round++) {
    const [victim, delay] = [members[random(3)], random(300)];
    const sending = inTurns(share(round), share(round + 1), send);
    await pause(delay);
    if (round === plan.kills >> 1) await postgres.crash().then(postgres.start);
    await victim.kill();
    await sending;
    // The last one stays dead, so the others have to finish what it held.
    if (round < plan.kills - 1) await victim.boot();
    else members.splice(members.indexOf(victim), 1);
  }

  await inTurns(0, plan.documents, async (number) => {
    const job = await members[number % 2].ended(`job-${number}`);
    if (job.status !== "completed" || job.notices) faults.push(`job ${number} ended as ${JSON.stringify(job)}`);
  });
  await inTurns(0, plan.documents, async (number) => {
    const { hits, notice } = await members[number % 2].search(word(number));
    const found = hits.filter(({ content }) => content.includes(word(number))).map(({ documentId }) => documentId);
    if (notice || found.join() !== `job-${number}`) faults.push(`document ${number} was recalled as [${found}] ${notice ?? ""}`);
  });
  for (const table of ["documents", "chunks", "keywords", "vectors"]) {
    if ((await count(table)) !== plan.documents) faults.push(`${table} has ${await count(table)} rows`);
  }
  if ((await count(`corpus JOIN terms USING (chunks) WHERE term = 'tide' AND chunks = ${plan.documents}`)) !== 1) faults.push("the counts are off");
  if ((await count("uploads")) > 0) faults.push("uploads were left behind");
  return { faults, jobsResumed: await count("jobs WHERE abandoned > 0"), workers: await count("(SELECT DISTINCT worker FROM jobs) AS workers") };
}
