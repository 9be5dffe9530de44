import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { binaries } from "../support/sandbox.ts";
import { listeningAgent } from "../support/scenes.ts";
import { Tab } from "../support/tab.ts";
import { expect, test } from "../support/test.ts";

const briefly = { env: { RABBITHOLE_MAX_BLOCK_MS: "30" } };

test("keep_listening has a fresh cursor, and repeating a create gives the same hole", async ({ sandbox }) => {
  const agent = await sandbox.agent(briefly);
  const document = { title: "T", content: "Text" };
  const first = await agent.open(document);
  const { hole_id, session_id } = first;
  expect(first).toMatchObject({ status: "keep_listening", url: expect.any(String), instruction: expect.stringContaining(hole_id) });
  const second = await agent.open({ hole_id, cursor: first.cursor });
  expect(second).toMatchObject({ status: "keep_listening", session_id });
  expect(second.cursor).not.toBe(first.cursor);
  expect(await agent.open(document)).toMatchObject({ hole_id, session_id });

  await sandbox.ask(hole_id, "Between calls?");
  const request = await agent.listen(hole_id);
  expect(request).not.toHaveProperty("rehydration");
  expect(request).not.toHaveProperty("saved");
  expect((await (await sandbox.agent(briefly)).open(document)).hole_id).not.toBe(hole_id);
});

test("a second call takes over from the first", async ({ sandbox }) => {
  const { hole_id, agent, event } = await listeningAgent(sandbox);
  const second = agent.listen(hole_id);
  expect(await event).toMatchObject({ status: "already_listening", hole_id, instruction: expect.stringMatching(/Do not call again/) });
  const asked = await sandbox.ask(hole_id, "Who?");
  expect(await second).toMatchObject(asked);
});

test("a close between two calls arrives once, and the next open is a resume", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const agent = await sandbox.agent(briefly);
  const { session_id } = await agent.listen(hole_id);
  await sandbox.ctl("done", hole_id);
  await sandbox.ask(hole_id, "After Done");
  expect(await agent.listen(hole_id)).toMatchObject({ status: "session_closed", reason: "done", session_id });
  const resumed = await agent.listen(hole_id);
  expect(resumed).toMatchObject({ question: "After Done", saved: true, rehydration: {}, url: expect.any(String) });
  expect(resumed.session_id).not.toBe(session_id);
});

test("closing the last tab ends a session, but a dropped connection or another tab does not", async ({ sandbox }) => {
  sandbox.configure({ tab_grace_seconds: 0.1 });
  const scenes = [];
  for (let count = 0; count < 3; count++) scenes.push(await listeningAgent(sandbox));
  const [asleep, twoTabs, closed] = scenes;
  asleep.tab.socket.terminate();
  await Tab.open(sandbox, twoTabs.hole_id);
  await twoTabs.tab.close();
  await closed.tab.close();
  expect(await closed.event).toMatchObject({ status: "session_closed", reason: "disconnected" });
  for (const { hole_id, event } of [asleep, twoTabs]) {
    await sandbox.ask(hole_id, "Still there?");
    expect(await event).toMatchObject({ status: "branch_request" });
  }
});

/** A browser that writes down its display and its address. */
function recordingBrowser(sandbox) {
  const path = sandbox.write("my browser", '#!/bin/sh\necho "$DISPLAY $1" >> "$HOME/opened"\n', 0o755);
  const log = join(sandbox.home, "opened");
  return { path, opened: () => (existsSync(log) ? readFileSync(log, "utf8").trimEnd().split("\n") : []) };
}

test("the browser opens for a new session with no tab, or on focus, and never on a re-poll", async ({ sandbox }) => {
  const { path, opened } = recordingBrowser(sandbox);
  const options = { env: { ...briefly.env, RABBITHOLE_NO_BROWSER: "", BROWSER: path } };
  const agent = await sandbox.agent(options);
  const { hole_id, url } = await agent.open({ title: "T", content: "Text" });
  await expect.poll(opened).toEqual([expect.stringContaining(`/h/${hole_id}#code=`)]);
  expect(opened()[0]).not.toContain(url);

  await agent.listen(hole_id);
  await Tab.open(sandbox, hole_id);
  await (await sandbox.agent(options)).listen(hole_id);
  expect(opened()).toHaveLength(1);
  await agent.open({ hole_id, focus: true });
  await expect.poll(opened).toHaveLength(2);
});

test("when no browser opens, the link comes back at once", async ({ sandbox }) => {
  const agent = await sandbox.agent({ name: "Code - OSS", env: { RABBITHOLE_NO_BROWSER: "", BROWSER: "false:no-such-browser %s" } });
  expect(await agent.open({ title: "T", content: "Text" })).toMatchObject({
    status: "keep_listening",
    url: expect.stringContaining("#code="),
    instruction: expect.stringContaining("Show the person"),
  });
});

test.runIf(process.platform === "linux")("a display that the host stripped is recovered", async ({ sandbox }) => {
  const { path, opened } = recordingBrowser(sandbox);
  const script = `#!/bin/sh\nenv -i HOME="$HOME" "${binaries}/rabbithole-mcp" --max-block-ms 30\nexit\n`;
  sandbox.write("host/rabbithole-mcp", script, 0o755);
  const agent = await sandbox.agent({ binaries: join(sandbox.home, "host"), env: { DISPLAY: ":77", BROWSER: path } });
  sandbox.cleanups.push(() => agent.client.close());
  await agent.open({ title: "T", content: "Text" });
  await expect.poll(opened).toEqual([expect.stringMatching(/^:77 http/)]);
});
