// Responders against servers that behave as Ollama, LM Studio, SGLang and Gemini are known to.

import { once } from "node:events";
import { scriptedModel, type Turn } from "../support/model.ts";
import { Tab } from "../support/tab.ts";
import { expect, test } from "../support/test.ts";
import { outcome, withResponder } from "./support.ts";

const delta = (turn: Turn, fields: object) => turn.event({ choices: [{ delta: fields }] });
const thinksToTheEnd = (turn: Turn) => delta(turn, { content: "", reasoning: "Hm, well." }).end("length");
const answers = (turn: Turn) => turn.say("An answer.").end();

/** Until the client hangs up. */
function repeat(turn: Turn, send: (turn: Turn) => unknown) {
  turn.event("");
  const timer = setInterval(send, 20, turn);
  turn.response.on("close", () => clearInterval(timer));
}

test.for([
  ["comments", (turn: Turn) => turn.response.write(": PROCESSING\n\n")],
  ["empty deltas", (turn: Turn) => delta(turn, { role: "assistant", content: "", reasoning: null })],
  ["blanks", (turn: Turn) => turn.say(" \n")],
  ["pings", (turn: Turn) => turn.event({ type: "ping", choices: [] })],
] as const)("an endpoint that sends only %s times out, and the next hole is answered", async ([, keepAlive], { sandbox }) => {
  const { model, hole } = await withResponder(sandbox, (turn, index) => index > 0 && answers(turn), "--timeout", "1");
  const stuck = await sandbox.ask(hole, "Why?");
  const turn = await model.next();
  const hungUp = once(turn.response, "close");
  repeat(turn, keepAlive);
  const { hole_id: other } = await sandbox.hole();
  expect((await outcome(sandbox, other, await sandbox.ask(other, "And here?"))).markdown).toBe("An answer.");
  expect((await outcome(sandbox, hole, stuck)).ask.problem).toMatch(/did not answer in time.*timeout_seconds/);
  await hungUp;
});

test("thinking may outlast the time-out, and an answer that is finished counts though its stream stays open", async ({ sandbox }) => {
  const thoughts = [{ reasoning: "Hm" }, { reasoning_content: "Hm" }, { reasoning_details: [{ text: "Hm" }] }].flatMap((fields) => Array(60).fill(fields));
  const script = (turn: Turn) =>
    repeat(turn, () => {
      const thought = thoughts.shift();
      if (thought && thoughts.length === 0) turn.say("An answer.").event({ choices: [{ delta: {}, finish_reason: "stop" }] });
      else delta(turn, thought ?? {});
    });
  const { hole } = await withResponder(sandbox, script, "--timeout", "1");
  expect((await sandbox.ctl("ask", hole, "Why?", "--wait")).markdown).toBe("An answer.");
});

const refusesEffort = (turn: Turn) => turn.json(400, { error: { message: "Unsupported value" } });

test.for([
  ["stops when told", "qwen3", { none: answers }, ["none"]],
  ["goes no lower than low", "gpt-oss:20b", { low: answers }, ["low"]],
  ["ignores none", "renamed", { low: answers }, ["none", "low"]],
  ["refuses none", "o4-mini", { none: refusesEffort, low: answers }, ["none", "low"]],
  ["refuses any effort", "other", { none: refusesEffort, low: refusesEffort }, ["none", "low"]],
] as const)("a model that spends all its tokens on thinking and %s", async ([, name, scripts, efforts], { sandbox }) => {
  const model = await scriptedModel(sandbox, (turn) => (scripts[turn.body.reasoning_effort] ?? thinksToTheEnd)(turn));
  await sandbox.ctl("responder", "add", "local", "--url", model.url, "--model", name);
  const { hole_id: hole } = await sandbox.hole();
  const card = await outcome(sandbox, hole, await sandbox.ask(hole, "Why?"));
  if (Object.values(scripts).includes(answers)) expect(card).toMatchObject({ markdown: "An answer.", version_count: 1 });
  else expect(card.ask.problem).toMatch(/all its tokens on thinking/);
  expect(model.turns.map(({ body }) => body.reasoning_effort)).toEqual([undefined, ...efforts]);
});

test("a refusal is read wherever the server puts it", async ({ sandbox }) => {
  const gemini = [{ error: { code: 400, message: "API key not valid", status: "INVALID_ARGUMENT" } }];
  const overflow = { error: { message: "The input is longer than the model's context length" } };
  const cases: [(turn: Turn) => unknown, RegExp, number][] = [
    [(turn) => turn.json(400, gemini), /400 Bad Request \(API key not valid\)/, 1],
    [(turn) => turn.json(200, gemini), /API key not valid/, 1],
    [(turn) => turn.event(overflow).end(), /too long \(The input is longer.*lower `context_tokens`/, 2],
    [(turn) => turn.json(400, overflow), /The input is longer.*lower `context_tokens`/, 2],
    [(turn) => turn.end(), /empty answer.*lower `context_tokens`/, 1],
    [(turn) => turn.say("Half").event(overflow).end(), /The input is longer/, 1],
  ];
  let script = answers;
  const { model, hole } = await withResponder(sandbox, (turn) => script(turn));
  for (const [refusal, reason, tries] of cases) {
    script = refusal;
    expect((await outcome(sandbox, hole, await sandbox.ask(hole, "Why?"))).ask.problem).toMatch(reason);
    expect(model.turns.splice(0)).toHaveLength(tries);
  }
  // SGLang counts the cap against the context.
  script = (turn) => (turn.body.max_tokens ? turn.event(overflow).end() : answers(turn));
  expect((await outcome(sandbox, hole, await sandbox.ask(hole, "Why?"))).markdown).toBe("An answer.");
});

test("a model that Ollama forwards is said to be at that host, by its tag or by Ollama's list", async ({ sandbox }) => {
  const { url, tags } = await scriptedModel(sandbox);
  tags.push({ name: "tutor:latest", remote_host: "https://ollama.com:443" }, { name: "gemma3:latest" });
  const add = (model: string) => sandbox.ctl("responder", "add", model, "--url", url, "--model", model);
  const [cloud, here] = [{ location: "remote", destination: "ollama.com" }, { location: "local", destination: new URL(url).host }];
  expect([await add("gpt-oss:120b-cloud"), await add("tutor"), await add("gemma3")]).toMatchObject([cloud, cloud, here]);

  await sandbox.ctl("restart");
  const tab = await Tab.open(sandbox, (await sandbox.hole()).hole_id);
  const shown = () => tab.agents.map(({ responder }) => responder);
  await expect.poll(shown).toMatchObject([cloud, cloud, here]);
  tags[1].remote_host = "https://ollama.com:443";
  expect((await sandbox.ctl("responder", "list")).responders).toMatchObject([cloud, cloud, cloud]);
  await expect.poll(shown).toMatchObject([cloud, cloud, cloud]);
});
