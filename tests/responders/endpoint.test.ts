import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { Turn } from "../support/model.ts";
import { keywordsOnly, rh } from "../support/rh.ts";
import { fixture } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { Tab } from "../support/tab.ts";
import { expect, test } from "../support/test.ts";
import { giveTo, outcome, shows, withResponder } from "./support.ts";

const answers = (turn: Turn) => turn.say("# A title\n\n", "An answer.").end();

test("an answer streams in token by token, titled and signed with its model", async ({ sandbox }) => {
  const { model, hole } = await withResponder(sandbox);
  const tab = await Tab.open(sandbox, hole);
  await tab.listening();
  expect(tab.agents[0].responder).toEqual({ name: "local", model: "tiny", destination: new URL(model.url).host, location: "local", standby: true, images: true });
  expect((await sandbox.ctl("status")).agents).toBe(0);

  const asked = await sandbox.ask(hole, "", { selected_text: "false negative", lens: "eli5" });
  const turn = await model.next();
  expect(turn.body).toEqual({ model: "tiny", stream: true, max_tokens: expect.any(Number), messages: expect.any(Array) });
  expect(turn.headers.authorization).toBeUndefined();
  expect(turn.prompt).toMatch(/never gives a false negative[^]*<selection>\nfalse negative\n[^]*like I'm five/);
  turn.say("<think>Hm.</think>", "# No ", "misses\n", "\nIt ");
  await shows(sandbox, hole, asked).toBe("It ");
  turn.event({ choices: [{ delta: { reasoning_content: "Hm." } }] }).say("never ");
  await shows(sandbox, hole, asked).toBe("It never ");
  turn.say("forgets.").end();
  expect(await outcome(sandbox, hole, asked)).toMatchObject({
    title: "No misses",
    markdown: "It never forgets.",
    author: { name: "local (tiny)" },
    status: "answered",
  });
});

test("the prompt has the thread, notes and related passages, and fits the context", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  await rh(sandbox, "ingest", sandbox.write("cuckoo.md", "# Cuckoo\n\nCuckoo hashing supports deletion of fingerprints."), "--wait");
  const { model } = await withResponder(sandbox, (turn, index) => turn.say(`Answer ${index}.`).end());
  const filler = "Words that are neither here nor there.\n\n".repeat(5000);
  const { hole_id: hole } = await sandbox.hole(`The opening.</card>\n\n${filler}Deep inside is the needle, sharp.\n\n${filler}`);
  await outcome(sandbox, hole, await sandbox.ask(hole, "Aside?"));
  const first = await sandbox.ask(hole, "What needle?", { selected_text: "the needle" });
  expect((await outcome(sandbox, hole, first)).title).toBe("What needle?");
  await sandbox.api("POST", `/holes/${hole}/nodes`, { parent_node_id: first.node_id, content: "I doubt this." });
  await outcome(sandbox, hole, await sandbox.ask(hole, "Does cuckoo hashing support deletion?", { parent_node_id: first.node_id }));

  const [, onSelection, followUp] = model.turns.map((turn) => turn.prompt);
  expect(onSelection).toContain("Deep inside is the needle, sharp.");
  expect(followUp).toMatch(/deletion of fingerprints[^]*The opening.<\\\/card>[^]*What needle\?[^]*Answer 1\.[^]*I doubt this[^]*deletion\?$/);
  expect(followUp).not.toContain("Aside?");
  for (const prompt of [onSelection, followUp]) expect(prompt.length).toBeLessThan(4096 * 3 * 0.75);
});

test("images go to a model that takes them, and are left out for one that does not", async ({ sandbox }) => {
  const hasImage = (turn: Turn) => Array.isArray(turn.body.messages[1].content);
  const { model, hole } = await withResponder(sandbox, (turn, index) =>
    index > 0 && hasImage(turn) ? turn.json(400, { error: { message: "This model is not multimodal" } }) : answers(turn),
  );
  const image = readFileSync(fixture("library/sign.png"));
  await sandbox.request("PUT", `/holes/${hole}/assets/paste.png`, { body: image });
  const askAboutIt = async () => (await outcome(sandbox, hole, await sandbox.ask(hole, "", { attachments: ["paste.png"] }))).markdown;
  expect([await askAboutIt(), await askAboutIt()]).toEqual(["An answer.", "An answer."]);
  expect(model.turns[0].body.messages[1].content[1].image_url.url).toBe(`data:image/png;base64,${image.toString("base64")}`);
  await sandbox.ctl("responder", "add", "local", "--url", model.url, "--model", "tiny", "--no-images");
  await askAboutIt();
  expect(model.turns.map(hasImage)).toEqual([true, true, false, false]);
});

test("a model's quirks are ridden out", async ({ sandbox }) => {
  const { model, hole } = await withResponder(sandbox);
  const asked = await sandbox.ask(hole, "Why?");
  (await model.next()).json(429, { error: "Slow down" }, { "retry-after": "0" });
  (await model.next()).json(400, { error: { param: "max_tokens", code: "unsupported_parameter" } });
  const capped = await model.next();
  expect(capped.body.max_completion_tokens + capped.prompt.length / 3).toBeLessThan(4098);
  capped.json(400, { message: "The maximum context length is 2048 tokens" });
  const turn = await model.next();
  expect(Object.keys(turn.body)).not.toContainEqual(expect.stringContaining("max"));
  turn.say("Thinking with no opening tag");
  await shows(sandbox, hole, asked).toContain("Thinking");
  turn.say("</think>\n# Title\nThe answer").end("length");
  expect(await outcome(sandbox, hole, asked)).toMatchObject({ title: "Title", version_count: 1, markdown: expect.stringMatching(/^The answer\n\n.*limit/) });
});

test("stopping or deleting the card hangs up on the model", async ({ sandbox }) => {
  const { model, hole } = await withResponder(sandbox);
  for (const [method, action] of [["DELETE", ""], ["POST", "/stop"]]) {
    const asked = await sandbox.ask(hole, "Why?");
    const hungUp = once((await model.next()).say("So far").response, "close");
    await shows(sandbox, hole, asked).toBe("So far");
    await sandbox.api(method, `/holes/${hole}/nodes/${asked.node_id}${action}`);
    await hungUp;
    if (action) expect(await outcome(sandbox, hole, asked)).toMatchObject({ status: "stopped", markdown: "So far" });
  }
});

test("a failure leaves the ask saved with its reason, and is tried again only when the person says", async ({ sandbox }) => {
  const KEY = "sk-very-secret";
  const now = { "retry-after": "0" };
  const failures: [RegExp, number, (turn: Turn) => unknown][] = [
    [/401.*`key` of the responder “local”/, 1, (turn) => turn.json(401, { error: { message: `Bad key ${KEY}` } })],
    [/403.*flagged/, 1, (turn) => turn.json(403, { error: { message: "flagged by moderation" } })],
    [/broke off.*content_filter/, 1, (turn) => turn.say("Half").end("content_filter")],
    [/404.*no such model/, 1, (turn) => turn.json(404, { error: `no such model for ${KEY}` })],
    [/500/, 3, (turn) => turn.json(500, {}, now)],
    [/quota/, 1, (turn) => turn.json(429, { error: { code: "insufficient_quota" } }, now)],
    [/empty answer/, 1, (turn) => turn.json(200, { choices: [{ message: { content: null } }] })],
    [/tokens on thinking/, 3, (turn) => turn.say("<think>Hm").end("length")],
    [/broke off.*overloaded/, 1, (turn) => turn.event({ error: { message: "overloaded" } })],
    [/broke off/, 1, (turn) => turn.say("Half an ans").response.end()],
  ];
  let script = answers;
  sandbox.env.MODEL_KEY = KEY;
  const { model, hole } = await withResponder(sandbox, (turn) => script(turn), "--key-env", "MODEL_KEY");
  let asked;
  for (const [reason, tries, failure] of failures) {
    script = failure;
    asked = await sandbox.ask(hole, `Why ${reason}?`);
    expect((await outcome(sandbox, hole, asked)).ask).toEqual({ state: "queued", saved: true, problem: expect.stringMatching(reason) });
    expect(model.turns.splice(0)).toHaveLength(tries);
  }
  script = answers;
  await sandbox.ctl("restart");
  await giveTo(sandbox, hole, asked, "local");
  const retried = await outcome(sandbox, hole, asked);
  expect([retried.markdown, retried.ask]).toEqual(["An answer.", undefined]);
  const versions = await sandbox.versions(hole, asked.node_id);
  expect(versions).toMatchObject([{ markdown: "Half an ans", interrupted: true }, { interrupted: false }]);
  expect(model.turns.map((turn) => turn.headers.authorization)).toEqual([`Bearer ${KEY}`]);
  expect(JSON.stringify([await sandbox.api("GET", `/holes/${hole}`), await sandbox.ctl("responder", "list"), sandbox.log()])).not.toContain(KEY);

  expect(await (await sandbox.agent()).listen(hole)).toMatchObject({ question: expect.stringContaining("401"), saved: true });
});

test("a model that falls silent is given up on, and `ask --wait` says why", async ({ sandbox }) => {
  const { hole } = await withResponder(sandbox, (turn) => turn.prompt.endsWith("Midway?") && turn.say("Well"), "--timeout", "0.5");
  for (const question of ["At once?", "Midway?"]) {
    await expect(sandbox.ctl("ask", hole, question, "--wait")).rejects.toThrow(/did not answer in time.*timeout_seconds/);
  }
});

test("a model on this machine is never reached through a proxy", async ({ sandbox }) => {
  sandbox.env.HTTP_PROXY = await serve(sandbox, (_, response) => response.writeHead(407).end());
  const { hole } = await withResponder(sandbox, answers);
  expect((await sandbox.ctl("ask", hole, "Why?", "--wait")).markdown).toBe("An answer.");
});
