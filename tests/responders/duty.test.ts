import { once } from "node:events";
import { scriptedModel, type Turn } from "../support/model.ts";
import { fixture } from "../support/sandbox.ts";
import { answeringAgent } from "../support/scenes.ts";
import { Tab } from "../support/tab.ts";
import { expect, test } from "../support/test.ts";
import { giveTo, outcome, shows, withResponder } from "./support.ts";

const answers = (turn: Turn) => turn.say(`By ${turn.body.model}.`).end();
const questions = (turns: Turn[]) => turns.map((turn) => turn.prompt.split("\n").at(-1));

test("an attached agent comes first, unless the responder is named or the agent leaves", async ({ sandbox }) => {
  const { model, hole } = await withResponder(sandbox, answers);
  const tab = await Tab.open(sandbox, hole);
  const agent = await sandbox.agent();
  const request = agent.listen(hole);
  await tab.listening(2);
  const held = await sandbox.ask(hole, "Held?");
  const behind = await sandbox.ask(hole, "Behind?");
  await request;
  await sandbox.ctl("restart");
  expect((await sandbox.ctl("ask", hole, "Named?", "--responder", "local", "--wait")).markdown).toBe("By tiny.");
  expect(questions(model.turns)).toEqual(["Named?"]);

  await agent.chunk(await request, "Back again.");
  await agent.kill();
  for (const asked of [held, behind]) expect((await outcome(sandbox, hole, asked)).markdown).toBe("By tiny.");
  await expect(sandbox.ctl("ask", hole, "Who?", "--responder", "nobody")).rejects.toThrow('"nobody"');
});

test("a backlog is not spent on until the person says", async ({ sandbox }) => {
  const { hole_id: hole, agent } = await answeringAgent(sandbox);
  await agent.kill();
  const saved = await sandbox.ask(hole, "Saved?");
  const { model } = await withResponder(sandbox, answers);

  const left = await sandbox.hole();
  const second = await sandbox.agent();
  const taken = second.listen(left.hole_id);
  await expect.poll(async () => (await sandbox.ctl("status")).agents).toBe(1);
  await sandbox.ask(left.hole_id, "Under way?");
  await taken;
  await sandbox.ask(left.hole_id, "Left at Done?");
  await sandbox.ctl("done", left.hole_id);

  // Asks are taken oldest first, so this one shows that the others were passed over.
  await outcome(sandbox, hole, await sandbox.ask(hole, "New?"));
  await giveTo(sandbox, hole, saved, "responder:local");
  await outcome(sandbox, hole, saved);
  expect(questions(model.turns)).toEqual(["New?", "Saved?"]);
});

test("what waits when a responder is removed, the hole is deleted or the daemon is stopped becomes backlog", async ({ sandbox }) => {
  const { url, turns } = await scriptedModel(sandbox, (turn) => turn.prompt.endsWith("New?") && answers(turn));
  const add = (name) => sandbox.ctl("responder", "add", name, "--url", url, "--model", name, "--at-once", "1");
  const partings = [
    (hole) => sandbox.ctl("delete", hole).then(() => sandbox.ctl("restore", hole)),
    () => sandbox.ctl("stop").then(() => sandbox.ctl("start")),
    // Last, because "second" then takes the held ask and leaves "first" free for the addressed one.
    () => add("second").then(() => sandbox.ctl("responder", "remove", "first")).then(() => add("first")),
  ];
  await add("first");
  for (const part of partings) {
    const { hole_id: hole } = await sandbox.hole();
    await sandbox.ask(hole, "Held?");
    await expect.poll(() => turns.length).toBe(1);
    await sandbox.ask(hole, "Addressed?", { agent_id: "first" });
    await part(hole);
    await outcome(sandbox, hole, await sandbox.ask(hole, "New?"));
    expect(questions(turns.splice(0))).toEqual(["Held?", "New?"]);
  }
});

test("the first on standby answers, the next gives a second opinion, and one waits to be named", async ({ sandbox }) => {
  const { url } = await scriptedModel(sandbox, answers);
  const add = (name, ...flags) => sandbox.ctl("responder", "add", name, "--url", url, "--model", name, ...flags);
  const { hole_id: hole } = await sandbox.hole();
  await add("dear", "--only-when-named");
  const early = await sandbox.ask(hole, "Anyone?");
  await add("first");
  await add("second");
  const asked = await sandbox.ask(hole, "Why?");
  expect((await outcome(sandbox, hole, asked)).markdown).toBe("By first.");
  expect((await outcome(sandbox, hole, await sandbox.ask(hole, "", { second_opinion_of: asked.node_id }))).markdown).toBe("By second.");
  expect((await sandbox.card(hole, early.node_id)).ask).toEqual({ state: "queued", saved: true });
  await giveTo(sandbox, hole, early, "dear");
  expect(await outcome(sandbox, hole, early)).toMatchObject({ markdown: "By dear.", author: { name: "dear" } });
});

test("an answer that a crash or a removal interrupts is kept, and the ask is not lost", async ({ sandbox }) => {
  const { model, hole } = await withResponder(sandbox);
  const asked = await sandbox.ask(hole, "Why?");
  (await model.next()).say("First try");
  await shows(sandbox, hole, asked).toBe("First try");
  await sandbox.killDaemon();
  await sandbox.ctl("start");
  const hungUp = once((await model.next()).say("Second try").response, "close");
  await shows(sandbox, hole, asked).toBe("Second try");
  await sandbox.ctl("responder", "remove", "local");
  await hungUp;
  const versions = await sandbox.versions(hole, asked.node_id);
  expect(versions.map((version) => version.markdown)).toEqual(["First try", "Second try"]);
  expect((await (await sandbox.agent()).listen(hole)).question).toBe("Why?");
});

test("a responder answers a few asks at once", async ({ sandbox }) => {
  const { model, hole } = await withResponder(sandbox, undefined, "--at-once", "2");
  const asks = [await sandbox.ask(hole, "One?"), await sandbox.ask(hole, "Two?"), await sandbox.ask(hole, "Three?")];
  const held = [await model.next(), await model.next()];
  expect((await sandbox.card(hole, asks[2].node_id)).ask.state).toBe("queued");
  for (const turn of held) turn.say(`On ${questions([turn])}`).end();
  (await model.next()).say("On Three?").end();
  const outcomes = await Promise.all(asks.map((asked) => outcome(sandbox, hole, asked)));
  expect(outcomes.map(({ markdown }) => markdown)).toEqual(["On One?", "On Two?", "On Three?"]);
});

test("a responder is shown a region of a PDF, and transcribes one page by page unless it refuses images", async ({ sandbox }) => {
  let isBlind = false;
  const { model } = await withResponder(sandbox, (turn, index) => (isBlind ? turn.json(400, { error: "No image input" }) : turn.say(`Words ${index}.`).end()));
  const { hole_id: hole } = await sandbox.ctl("open", fixture("documents/paper.pdf"));
  const { root_id } = await sandbox.ctl("show", hole);
  const transcribe = async () => outcome(sandbox, hole, await sandbox.api("POST", `/holes/${hole}/nodes/${root_id}/ask`));
  const pdf = { kind: "region", fragments: [{ page: 1, quads: [[[50, 700], [300, 700], [300, 500], [50, 500]]] }] };
  await outcome(sandbox, hole, await sandbox.ask(hole, "What is here?", { anchor: { pdf } }));
  const done = await transcribe();
  expect(done).toMatchObject({ pdf: { text: "transcribed" }, markdown: [1, 2, 3].map((page) => `<!-- page ${page} -->\n\nWords ${page}.\n\n`).join("") });
  expect(model.turns.map((turn) => turn.body.messages[1].content[1].image_url.url.slice(0, 15))).toEqual(Array(4).fill("data:image/png;"));

  isBlind = true;
  expect(await transcribe()).toMatchObject({ ask: { problem: expect.stringContaining("No image input") }, markdown: done.markdown });
});
