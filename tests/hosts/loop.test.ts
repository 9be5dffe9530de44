import { expect, test } from "./support/test.ts";
import { gemini } from "./drivers/gemini.ts";
import { drivers } from "./drivers/index.ts";
import { startHost } from "./support/host.ts";
import { nextEvent, pollAgain } from "./support/listening.ts";

const DOCUMENT = "# Bloom filters\n\nA filter sets **k bits** for each key.\n\nIt never gives a false negative.";
const CHUNKS = ['One bit is "too few"', "\n\n", "  so $\\frac{m}{n} \\ln 2$\tare set: <k> & 兔子 🐇 "];
const LAST_CHUNK = "\n\n```js\nconst k = `${7}`;\n```\n";
const SHORT_BLOCKS = ["--max-block-ms=200"];
/** More than the five like calls that Gemini CLI takes for a loop. */
const IDLE_ROUNDS = 8;

for (const driver of drivers) {
  test(`${driver.title} completes the loop, and the daemon outlives it`, async ({ sandbox }) => {
    expect(await sandbox.ctl("status")).toMatchObject({ running: false });
    const { model, ended } = await startHost(sandbox, driver, SHORT_BLOCKS);
    // The skill is on offer, by its description or, in Codex, by its path.
    expect(JSON.stringify(await model.prompt())).toMatch(/Use the rh and rabbitholectl commands|rabbithole\/SKILL\.md/);

    let idle = await model.call("open_rabbithole", { title: "Bloom filters", content: DOCUMENT });
    const { hole_id, session_id } = idle;
    expect(idle).toMatchObject({ status: "keep_listening", url: expect.stringContaining(`/h/${hole_id}#code=`) });
    // `status` starts nothing, so this daemon is the shim's.
    const { pid } = await sandbox.ctl("status");
    expect(pid).toEqual(expect.any(Number));
    for (let round = 0; round < IDLE_ROUNDS; round++) {
      idle = await pollAgain(model, idle);
      expect(idle).toMatchObject({ status: "keep_listening", hole_id, session_id });
    }

    const [request, asked] = await Promise.all([
      nextEvent(model, idle),
      sandbox.ask(hole_id, "Why k?", { selected_text: "sets k bits" }),
    ]);
    expect(request).toMatchObject({ status: "branch_request", ...asked, question: "Why k?", context: DOCUMENT });

    const ids = { session_id: request.session_id, request_id: request.request_id };
    let written = "";
    for (const content of [`[It says](cite:${request.parent_node_id} "never gives a `, 'false negative"). ', ...CHUNKS]) {
      expect(await model.call("answer_branch", { ...ids, content, partial: true })).toMatchObject({ ok: true, partial: true });
      written += content;
      expect(await sandbox.card(hole_id, asked.node_id)).toMatchObject({ status: "pending", markdown: written });
    }
    const [closed] = await Promise.all([
      nextEvent(model, model.call("answer_branch", { ...ids, content: LAST_CHUNK, title: "Why several bits" })),
      sandbox.api("GET", `/holes/${hole_id}/nodes/${asked.node_id}/settled`).then(() => sandbox.ctl("done", hole_id)),
    ]);
    expect(closed).toMatchObject({ status: "session_closed", reason: "done", hole_id, session_id });

    await model.say("The session is over.");
    expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining("The session is over.") });
    expect(await sandbox.ctl("status")).toMatchObject({ pid, agents: 0 });
    expect((await sandbox.api("GET", "/holes")).holes).toHaveLength(1);
    expect(await sandbox.card(hole_id, asked.node_id)).toMatchObject({
      status: "answered",
      title: "Why several bits",
      markdown: written + LAST_CHUNK,
      author: { name: driver.author },
      citations: [{ quote: "never gives a false negative", verified: true }],
    });
  });
}

test("without the cursor, Gemini CLI takes the same polling for a loop", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const { model } = await startHost(sandbox, gemini, SHORT_BLOCKS);
  const pollAlike = async () => {
    for (let round = 0; round < IDLE_ROUNDS; round++) await model.call("open_rabbithole", { hole_id });
  };
  await expect(pollAlike()).rejects.toThrow(/loop detected/i);
});
