// A small model writes poorly, and differently on each machine. What must hold is what our code promises.

import { text } from "node:stream/consumers";
import { answering, article, scriptedSearch, site, startProgram } from "../research/support.ts";
import { keywordsOnly } from "../support/rh.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";

const PAGES = {
  "/basics": article(
    "How a Bloom filter works",
    "A Bloom filter is an array of bits and several hash functions. To insert a key, each hash picks one bit and sets it.",
    "A lookup checks the same bits. If any is clear the key was never inserted, so there are no false negatives.",
  ),
  "/errors": article(
    "False positives in Bloom filters",
    "A false positive happens when other keys have already set all of a key's bits. It grows likelier as the filter fills.",
    "About 9.6 bits for each key and seven hash functions give a false positive rate of one percent.",
  ),
};

/** Passes requests on to the model, and keeps what was asked and what it answered. */
async function overhear(sandbox: Sandbox, model: string) {
  const turns: { asked: string; answered: string }[] = [];
  const origin = await serve(sandbox, async (request, response) => {
    const asked = await text(request);
    // A model this small can ramble until its context is full, and a request's limit outranks the server's.
    const post = asked ? { method: "POST", body: JSON.stringify({ ...JSON.parse(asked), max_tokens: 60 }) } : {};
    const reply = await fetch(model + request.url, post);
    const body = await reply.text();
    const pieces = [...body.matchAll(/^data: (\{.*)$/gm)].map(([, event]) => JSON.parse(event).choices[0]?.delta.content);
    turns.push({ asked, answered: pieces.join("") });
    response.writeHead(reply.status, { "content-type": reply.headers.get("content-type")! }).end(body);
  });
  return { origin, turns };
}

function startModel(sandbox: Sandbox, mostTokens: number) {
  const options = ["--ctx-size", "4096", "--parallel", "1", "--threads", "1", "--n-predict", `${mostTokens}`, "--seed", "1", "--temp", "0.3"];
  return startProgram(sandbox, "/health", (port) => ({
    command: ["llama-server", "--model", process.env.LLAMA_MODEL!, "--alias", "small", "--port", `${port}`, ...options],
  }));
}

test("only quotes that are in the source verify, however many it writes", async ({ sandbox }) => {
  const heard = await overhear(sandbox, await startModel(sandbox, 60));
  await sandbox.ctl("responder", "add", "small", "--url", `${heard.origin}/v1`, "--model", "small", "--context-tokens", "4096");
  const source = "A lookup checks the same bits, so there are no false negatives. About 9.6 bits for each key give a false positive rate of one percent.";
  const { hole_id } = await sandbox.hole(source, "Bloom filters");
  const citations = [];
  for (const question of ["Are there false negatives?", "How many bits does a key need?", "What does a lookup check?", "What is the error rate?"]) {
    const { node_id } = await sandbox.ctl("ask", hole_id, question, "--wait");
    citations.push(...((await sandbox.card(hole_id, node_id)).citations ?? []));
  }
  const verified = citations.filter((citation) => citation.verified);
  console.log(`${heard.turns.map(({ answered }) => answered).join("\n---\n")}\n\n${verified.length} of ${citations.length} quotes verify.`);
  expect(heard.turns.at(-1)!.asked).toContain("cite:");
  for (const { quote } of verified) expect(source.toLowerCase()).toContain(quote.toLowerCase());
});

test("research, then a responder's answer about one of its sources", async ({ sandbox }) => {
  const llama = await startModel(sandbox, 400);
  const { origin } = await site(sandbox, PAGES);
  const searxng = await scriptedSearch(sandbox, answering([...Object.keys(PAGES), "/gone"].map((path) => origin + path)));
  keywordsOnly(sandbox);

  const env = { RH_SEARXNG_ENDPOINT: searxng.url, RH_LLM_BASE_URL: `${llama}/v1`, RH_LLM_MODEL: "small", RH_ALLOW_PRIVATE_PAGES: "127.0.0.1" };
  const run = await sandbox.run("rh", ["research", "Why do Bloom filters give false positives?", "--json", "--open"], { env });
  console.log(run.stderr);
  expect(run.code).toBe(0);
  const { report, sources, holeId } = JSON.parse(run.stdout);
  console.log(report);
  expect(sources.map(({ url }) => url)).toEqual([`${origin}/basics`, `${origin}/errors`]);
  const cited = [...report.matchAll(/\[([1-9]\d{0,2})\]/g)].map(([, number]) => Number(number));
  expect(cited.filter((number) => number > sources.length)).toEqual([]);
  expect(run.stderr.includes("cites none")).toBe(cited.length === 0);
  expect(report.split("## Sources")[0]).toMatch(/bits?|hash/i);

  const heard = await overhear(sandbox, llama);
  await sandbox.ctl("responder", "add", "small", "--url", `${heard.origin}/v1`, "--model", "small", "--context-tokens", "4096");
  const question = ["How many bits does each key need?", "--node", "source-2", "--quote", "a false positive rate of one percent"];
  const { node_id } = await sandbox.ctl("ask", holeId, ...question, "--wait");
  const card = await sandbox.card(holeId, node_id);
  console.log(`\nThe responder's card, “${card.title}”:\n\n${card.markdown}`);
  expect(card).toMatchObject({ status: "answered", parent_id: "source-2", markdown: expect.stringMatching(/bits?/i) });
  const { asked, answered } = heard.turns.at(-1)!;
  expect(asked).toContain("9.6 bits for each key");
  expect(card.markdown).toContain(answered.trim().split("\n").findLast((line) => /\w/.test(line))!.trim());
});
