// `rh research` against the ways that models and their servers misbehave.

import type { Turn } from "../support/model.ts";
import { expect, test } from "../support/test.ts";
import { saying, world } from "./support.ts";

const KEY = "sk-secret";
const refusing = (status: number, error: object, headers = {}) => (turn: Turn) => turn.json(status, { error }, headers);
const good = saying("Good [1].");

function keepingAlive(turn: Turn) {
  const timer = setInterval(() => turn.say("").response.write(": ping\n\n"), 20);
  turn.response.on("close", () => clearInterval(timer));
}

/** Each answers one turn, and the last all the rest. */
function inOrder(...scripts: ((turn: Turn) => unknown)[]) {
  return (turn: Turn) => (scripts.length > 1 ? scripts.shift()! : scripts[0])(turn);
}

test.for([
  ["a busy server", inOrder(refusing(429, {}, { "retry-after": "0" }), refusing(503, {}, { "retry-after-ms": "1" }), good)],
  ["a dropped connection", inOrder((turn) => turn.response.destroy(), good)],
  ["thinking with no opening tag", (turn: Turn) => turn.say("Perhaps [2]?</th", "ink>\n", "Good [1].").end()],
  ["thinking in its own field", (turn: Turn) => good(turn.event({ choices: [{ delta: { reasoning_content: "Hm [2]" } }] }))],
  ["thinking that takes every token", (turn: Turn) => (turn.body.reasoning_effort ? good(turn) : turn.say("<think>Hm").end("length"))],
  ["an echo of the prompt's tags", saying("<source>\n\nGood [1].\n</source>")],
  ["a proxy that does not stream", (turn: Turn) => turn.json(200, { choices: [{ message: { content: "Good [1]." } }] })],
  [
    "a reasoning model's parameters",
    (turn: Turn) =>
      ("max_tokens" in turn.body || "temperature" in turn.body || !turn.body.max_completion_tokens
        ? refusing(400, { param: "max_tokens", code: "unsupported_parameter" })
        : good)(turn),
  ],
] as const)("%s is ridden out", async ([, write], { sandbox }) => {
  const { research } = await world(sandbox, { write });
  expect(await research(["-d", "0"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Good \[1\]\.\n\n## Sources/) });
});

test.for([
  ["null content", (turn: Turn) => turn.json(200, { choices: [{ message: { content: null } }] }), /empty answer/, 1],
  ["thinking alone", (turn: Turn) => turn.say("<think>Hm").end("length"), /all its tokens on thinking/, 3],
  ["a list of sources alone", saying("Sources:\n[1] Bits"), /wrote no report/, 1],
  ["a stream that breaks", (turn: Turn) => turn.say("Half").response.end(), /broke off/, 1],
  ["a stream that stalls", (turn: Turn) => turn.say("Half"), /did not answer in time/, 1],
  ["a stream that stalls behind keep-alives", keepingAlive, /did not answer in time/, 1],
  ["an error in the stream", (turn: Turn) => turn.event({ error: { message: `No: ${KEY}` } }).end(), /No: \[hidden\]/, 1],
  ["a spent quota", refusing(429, { code: "insufficient_quota" }), /quota/, 1],
  ["an hour's wait", refusing(429, {}, { "retry-after": "3600" }), /Try again later/, 1],
  ["a server that stays down", refusing(500, { message: "Out of memory" }, { "retry-after": "0" }), /Out of memory/, 3],
] as const)("%s gives the reason and no report", async ([name, write, reason, tries], { sandbox }) => {
  const { research, model } = await world(sandbox, { write });
  const run = await research(["-d", "0"], { OPENAI_API_KEY: KEY, RH_LLM_TIMEOUT_SECONDS: name.includes("stalls") ? "2" : "" });
  expect(run).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(reason) });
  expect(run.stderr).not.toContain(KEY);
  expect(model.turns.map(({ headers }) => headers.authorization)).toEqual(Array(tries).fill(`Bearer ${KEY}`));
});

test.for([
  ["prose", saying("I would search for [things].")],
  ["nothing", saying("")],
  ["an error", refusing(400, {})],
] as const)("a plan that is %s leaves the topic as the only query", async ([, plan], { sandbox }) => {
  const { research, queries } = await world(sandbox, { plan });
  expect(await research()).toMatchObject({ code: 0, stderr: expect.stringContaining("The topic is the only query") });
  expect(queries()).toEqual(["Bloom filters"]);
});

test("a refused key ends the run before any search is paid for", async ({ sandbox }) => {
  const { research, queries } = await world(sandbox, { plan: refusing(401, { message: "Bad key sk-sec***" }) });
  expect(await research([], { RH_LLM_KEY: KEY })).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(/401 Unauthorized\. Check llm_key\.\n$/) });
  expect(queries()).toEqual([]);
});

const page = Array.from({ length: 40 }, (_, index) => `Bloom filter ${index} has its own bits. `.repeat(12)).join("\n\n");

test.for([
  ["LM Studio's error event", (turn: Turn) => turn.event({ error: { message: "Context size has been exceeded." } }).response.end()],
  ["SGLang's", (turn: Turn) => turn.event({ object: "error", message: "The input is longer than the model's context length" }).end()],
  ["a stream with no deltas", (turn: Turn) => turn.end()],
  ["a stream with no events", (turn: Turn) => turn.event("").response.end()],
  ["Gemini's array", (turn: Turn) => turn.json(400, [{ error: { message: "The input token count (9000) exceeds the maximum" } }])],
] as const)("an overflow that comes as %s shortens the prompt", async ([, overflow], { sandbox }) => {
  let first = 0;
  const write = (turn: Turn) => (turn.prompt.length === (first ||= turn.prompt.length) ? overflow : good)(turn);
  const { research } = await world(sandbox, { pages: { "/long.md": (response) => response.end(page) }, write });
  expect(await research(["-d", "0"])).toMatchObject({ code: 0, stderr: expect.stringContaining("too much for the model") });
});

test("a prompt that is too long is halved, and a report cut short says so", async ({ sandbox }) => {
  const tooLong = refusing(400, { message: "the request exceeds the available context size" });
  const { research, model } = await world(sandbox, {
    pages: { "/long.md": (response) => response.end(page) },
    write: inOrder(tooLong, tooLong, (turn) => turn.say("Like this:\n\n```\nlet bits").end("length")),
  });
  const { stdout, stderr } = await research(["-d", "0"]);
  // The second try only drops the cap on tokens.
  expect(model.turns[2].prompt.length).toBeLessThan(model.turns[0].prompt.length * 0.6);
  expect(stdout).toContain("let bits\n```\n\n## Sources");
  expect(stderr).toMatch(/too much for the model[^]*cites none[^]*cut short/);
});
