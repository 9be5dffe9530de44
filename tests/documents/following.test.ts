import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { processes } from "../support/processes.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { Tab } from "../support/tab.ts";
import { expect, test } from "../support/test.ts";
import { holes, holeTitled, sample, whole } from "./helpers.ts";

const FILE = "project/notes/tides.md";
const draft = (n: number) => `The Moon pulls unevenly on the sea, says draft ${n} of this paragraph.\n`;

/** Looks at a hole without fetching its outline, which would itself make the daemon check the file. */
function observe(sandbox: Sandbox, { hole_id, root_id }: { hole_id: string; root_id: string }) {
  const text = async () => (await sandbox.api("POST", `/holes/${hole_id}/bodies`, { ids: [root_id] })).bodies[root_id];
  const file = async () => (await holes(sandbox)).find((hole) => hole.hole_id === hole_id).file;
  return {
    hole_id,
    root_id,
    text,
    file,
    shows: (expected: string) => expect.poll(text).toBe(expected),
    complains: (cause: string) => expect.poll(async () => (await file()).problem ?? "").toContain(cause),
    history: async () => (await sandbox.versions(hole_id, root_id)).map(({ markdown }) => markdown),
  };
}

const follow = async (sandbox: Sandbox, text = draft(1), name = FILE) =>
  observe(sandbox, await sandbox.api("POST", "/holes", { file_path: sandbox.write(name, text) }));

/** Resolves once the daemon has dealt with every change made so far. */
async function caughtUp(sandbox: Sandbox) {
  const witness = await follow(sandbox, draft(1), "witness.md");
  sandbox.write("witness.md", draft(2));
  await witness.shows(draft(2));
}

test("each save is a version: in place, by rename, and while the daemon is down", async ({ sandbox }) => {
  const hole = await follow(sandbox);
  const { node_id } = await sandbox.ask(hole.hole_id, "Which?", { selected_text: "draft 1" });
  const tab = await Tab.open(sandbox, hole.hole_id);
  sandbox.write(FILE, draft(2));
  await expect.poll(() => tab.changes.map((change) => change.node?.version)).toContain(2);
  for (const n of [3, 4]) {
    renameSync(sandbox.write(`${FILE}.tmp`, draft(n)), join(sandbox.home, FILE));
    await hole.shows(draft(n));
  }
  await sandbox.ctl("stop");
  sandbox.write(FILE, draft(5));
  await sandbox.ctl("start");
  await hole.shows(draft(5));
  expect(await hole.history()).toEqual([1, 2, 3, 4, 5].map(draft));
  expect((await sandbox.card(hole.hole_id, node_id)).origin.selected_text).toBe("draft 1");

  sandbox.write("project/notes/chart.png", sample("documents/chart.png"));
  sandbox.write(FILE, "![Chart](chart.png)");
  await expect.poll(hole.text).toContain("asset:chart-");
  expect(Object.keys((await whole(sandbox, hole.hole_id)).assets)).toHaveLength(1);
});

test("a file that is emptied or deleted, or whose folder goes, loses nothing", async ({ sandbox }) => {
  const hole = await follow(sandbox);
  const remove = (path: string) => rmSync(join(sandbox.home, path), { recursive: true });
  const mishaps: [() => unknown, string][] = [
    [() => sandbox.write(FILE, ""), "is empty"],
    [() => remove(FILE), "no file"],
    [() => remove("project"), "no file"],
    [() => renameSync(join(sandbox.home, "project/notes"), join(sandbox.home, "old")), "no file"],
  ];
  for (const [index, [mishap, cause]] of mishaps.entries()) {
    mishap();
    await hole.complains(cause);
    expect(await hole.text()).toBe(draft(index + 1));
    sandbox.write(FILE, draft(index + 2));
    await hole.shows(draft(index + 2));
    expect((await hole.file()).problem).toBeUndefined();
  }
  expect(await hole.history()).toEqual([1, 2, 3, 4, 5].map(draft));
});

test("a folder swapped far above the file is noticed on opening, and watched from then on", async ({ sandbox }) => {
  const hole = await follow(sandbox);
  await caughtUp(sandbox);
  await sandbox.ctl("delete", "witness");
  await whole(sandbox, hole.hole_id);
  renameSync(join(sandbox.home, "project"), join(sandbox.home, "old"));
  sandbox.write(FILE, draft(2));
  await whole(sandbox, hole.hole_id);
  await hole.shows(draft(2));
  sandbox.write(FILE, draft(3));
  await hole.shows(draft(3));
});

test("a restored version stays until the text changes, and following can stop", async ({ sandbox }) => {
  const hole = await follow(sandbox);
  sandbox.write(FILE, draft(2));
  await hole.shows(draft(2));
  await sandbox.api("PATCH", `/holes/${hole.hole_id}/nodes/${hole.root_id}`, { version: 1 });
  sandbox.write(FILE, draft(2));
  await caughtUp(sandbox);
  expect(await hole.text()).toBe(draft(1));

  await sandbox.api("PATCH", `/holes/${hole.hole_id}`, { following: false });
  sandbox.write(FILE, draft(3));
  await caughtUp(sandbox);
  expect(await hole.history()).toEqual([1, 2].map(draft));
  await sandbox.api("PATCH", `/holes/${hole.hole_id}`, { following: true });
  await hole.shows(draft(3));
});

for (const noticed of [true, false]) {
  test(`a scratch file that an agent reuses ${noticed ? "later" : "at once"} leaves the old hole its text`, async ({ sandbox }) => {
    const agent = await sandbox.agent();
    agent.open({ title: "Tides", file_path: sandbox.write(FILE, draft(1)) });
    const old = observe(sandbox, await holeTitled(sandbox, "Tides"));
    const other = "Bloom filters never give a false negative.\n";
    sandbox.write(FILE, other);
    if (noticed) await old.shows(other);
    agent.open({ title: "Filters", file_path: FILE });
    const fresh = observe(sandbox, await holeTitled(sandbox, "Filters"));
    sandbox.write(FILE, `${other}More.\n`);
    await fresh.shows(`${other}More.\n`);
    expect(await old.text()).toBe(draft(1));
    expect(await old.file()).toMatchObject({ following: false, problem: expect.stringContaining("opened as a new hole") });
  });
}

test("opening a rewritten file says what became of its first hole", async ({ sandbox }) => {
  const first = await follow(sandbox);
  const rewrite = "Something else altogether, written from nothing.\n";
  sandbox.write(FILE, rewrite);
  await first.shows(rewrite);
  const { stderr } = await sandbox.run("rabbitholectl", ["open", FILE]);
  expect(stderr).toMatch(/“tides”.*stopped following it and went back to version 1/);
  await first.complains("went back to version 1");
  expect(await first.history()).toEqual([draft(1), rewrite]);
});

test("old saves are thinned, but none that was asked on, noted or restored, and they come in pages", async ({ sandbox }) => {
  const hole = await follow(sandbox);
  const route = `/holes/${hole.hole_id}/nodes/${hole.root_id}`;
  const afterSave = {
    3: () => sandbox.ask(hole.hole_id, "Why?"),
    5: () => sandbox.api("POST", `/holes/${hole.hole_id}/nodes`, { parent_node_id: hole.root_id, content: "Note" }),
    8: () => sandbox.api("PATCH", route, { version: 7 }),
  };
  for (let n = 2; n <= 32; n++) {
    sandbox.write(FILE, draft(n));
    await hole.shows(draft(n));
    await afterSave[n]?.();
  }
  const kept = (await sandbox.versions(hole.hole_id, hole.root_id)).map(({ version }) => version);
  expect(kept).toEqual(expect.arrayContaining([1, 3, 5, 7, ...Array.from({ length: 20 }, (_, back) => 32 - back)]));
  // One more stays if the clock passed a multiple of five minutes.
  expect(kept.length).toBeLessThanOrEqual(25);

  const newest = await sandbox.api("GET", `${route}/versions?limit=20`);
  const rest = await sandbox.api("GET", `${route}/versions?limit=20&cursor=${newest.next_cursor}`);
  expect([...rest.versions, ...newest.versions].map(({ markdown }) => markdown)).toEqual(kept.map(draft));
  expect([newest.versions.length, rest.next_cursor]).toEqual([20, undefined]);
});

test("a file that is slow to read holds up neither other files nor settings", async ({ sandbox }) => {
  const [slow, other] = [await follow(sandbox, "<p>Short</p>", "slow.html"), await follow(sandbox)];
  const { pid } = await sandbox.ctl("status");
  sandbox.write("slow.html", "<p>Words and <b>more</b> words.</p>".repeat(200_000));
  const parser = await vi.waitUntil(() => processes().find(({ parent }) => parent === pid), { interval: 1, timeout: 30_000 });
  process.kill(parser.pid, "SIGSTOP");

  sandbox.write(FILE, draft(2));
  await other.shows(draft(2));
  sandbox.configure({ silence_seconds: 5 });
  await expect.poll(() => sandbox.log()).toContain("the settings have changed");
  expect(await slow.text()).toContain("Short");

  // A save made while it was being read is not missed.
  sandbox.write("slow.html", "<p>Short again</p>");
  process.kill(parser.pid, "SIGKILL");
  await expect.poll(slow.text).toContain("Short again");
});

test("two holes on one edited file both follow it", async ({ sandbox }) => {
  const first = await follow(sandbox);
  const second = await follow(sandbox, draft(2));
  sandbox.write(FILE, draft(3));
  await first.shows(draft(3));
  await second.shows(draft(3));
});

test("a rewrite that the person has asked about is the hole's own", async ({ sandbox }) => {
  const hole = await follow(sandbox);
  const rewrite = "Something else altogether, written from nothing.\n";
  sandbox.write(FILE, rewrite);
  await hole.shows(rewrite);
  await sandbox.ctl("ask", hole.hole_id, "What?", "--quote", "Something else");
  await sandbox.ctl("open", FILE);
  expect([await hole.text(), (await hole.file()).following]).toEqual([rewrite, true]);
});
