import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const text = async (sandbox, ...args) => (await sandbox.run("rabbitholectl", args)).stdout;

test("status never starts the daemon; start and stop can be repeated", async ({ sandbox }) => {
  expect(await sandbox.ctl("status")).toMatchObject({ running: false, pid: null });
  expect(await sandbox.ctl("stop")).toMatchObject({ stopped: false });
  expect(existsSync(sandbox.dir)).toBe(false);
  const status = await sandbox.ctl("start");
  expect(status).toEqual({
    running: true,
    pid: expect.any(Number),
    version: expect.stringMatching(/^\d+\.\d+\.\d+$/),
    url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/),
    socket: `${sandbox.dir}/daemon.sock`,
    agents: 0,
    saved_asks: 0,
  });
  expect(await sandbox.ctl("start")).toEqual(status);
  expect(await sandbox.ctl("stop")).toMatchObject({ stopped: true });
});

test("open, ask, resume and show", async ({ sandbox }) => {
  sandbox.write("bloom.md", "A filter has **no** false negatives.");
  const { hole_id, url } = await sandbox.ctl("open", "bloom.md", "--title", "Bloom");
  expect(url).toContain(`/h/${hole_id}#code=`);
  const asked = await sandbox.ctl("ask", "bloom", "Why not?", "--quote", "no false", "--lens", "deeper");
  expect(Object.keys(asked)).toEqual(["node_id", "request_id"]);
  expect(await text(sandbox, "resume")).toMatch(new RegExp(`1 ask waiting[^]*${hole_id}`));
  const shown = await sandbox.ctl("show", hole_id.slice(0, 6));
  expect(shown).toMatchObject({
    hole_id,
    title: "Bloom",
    nodes: [
      { id: shown.root_id, parent_id: null, markdown: "A filter has **no** false negatives.", status: "answered" },
      { id: asked.node_id, parent_id: shown.root_id, title: "Why not?", markdown: "", status: "pending" },
    ],
  });
  expect(await text(sandbox, "list")).toMatch(/ID +UPDATED.*\n\w{8} .* 2 +1 +Bloom\n$/);

  const piped = await sandbox.run("rabbitholectl", ["open", "-"], { input: "# From a pipe\n\nText" });
  expect(piped.stdout).toMatch(/^From a pipe\n/);
});

test("ask --wait prints the answer, also across a crash", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const waiting = sandbox.run("rabbitholectl", ["ask", hole_id, "Why?", "--wait"]);
  const agent = await sandbox.agent();
  const request = await agent.listen(hole_id);
  await sandbox.killDaemon();
  agent.finish(request, "Because.\u001b[2J");
  expect(await waiting).toEqual({ code: 0, stdout: "Because.[2J\n", stderr: "" });
});

test("a name that fits no hole, or several, says so", async ({ sandbox }) => {
  const twins = [await sandbox.hole("A", "Twin"), await sandbox.hole("B", "Twin")];
  await expect(sandbox.ctl("show", "Nothing")).rejects.toThrow(/No hole.*rabbitholectl list/);
  await expect(sandbox.ctl("delete", "")).rejects.toThrow(/No hole/);
  await expect(sandbox.ctl("show", "twin")).rejects.toThrow(new RegExp(`fits 2 holes[^]*${twins[0].hole_id.slice(0, 8)}`));
});

test("rename, delete and restore", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  await sandbox.ask(hole_id, "Kept?");
  await sandbox.ctl("rename", "Bloom filters", "50% of 'it' & more");
  await sandbox.ctl("delete", "50% of 'it' & more");
  expect((await sandbox.ctl("list")).holes).toEqual([]);
  expect((await sandbox.ctl("search", "negative")).hits).toEqual([]);
  expect((await sandbox.ctl("list", "--trash")).holes).toMatchObject([{ hole_id }]);
  await sandbox.ctl("restore", hole_id);
  expect((await sandbox.ctl("list")).holes).toMatchObject([{ title: "50% of 'it' & more", saved_asks: 1 }]);
});

test("search ignores case and accents, takes any text, and follows edits", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole("# Notes\n\nUn **café** crème, then max_retry_count.\n\n布隆过滤器很快。", "Mixed");
  await sandbox.hole("Another cafe.", "Other");
  const hits = async (query) => (await sandbox.ctl("search", "--hole", "Mixed", "--", query)).hits;
  expect(await hits("CAFE CREME")).toMatchObject([{ node_id: root_id, before: "Notes Un ", matched: "café crème", line: 2 }]);
  for (const [query, matched] of [["过滤", "过滤"], ["max_retry", "max_retry"], ['"crè', "crè"], ["mixed", "Mixed"]]) {
    expect(await hits(query)).toMatchObject([{ matched }]);
  }
  for (const query of ["NOT OR AND", "*", "title:x (", "-"]) expect(await hits(query)).toEqual([]);
  expect((await sandbox.ctl("search", "cafe")).hits).toHaveLength(2);

  const { node_id } = await sandbox.api("POST", `/holes/${hole_id}/nodes`, { content: "before" });
  expect(await hits("before")).toHaveLength(1);
  await sandbox.api("PATCH", `/holes/${hole_id}/nodes/${node_id}`, { content: "latter" });
  expect([await hits("before"), await hits("latter")]).toMatchObject([[], [{ node_id }]]);
});

test("search finds words that only a block or a line break keeps apart", async ({ sandbox }) => {
  const item = (word, block) => `- ${word}\n  ${block.replaceAll("\n", "\n  ")}\n`;
  const items = [item("fruit", "- apple"), item("said", "> quoted"), item("run", "```\nmake\n```"), item("above", "***\nbelow")];
  const { root_id } = await sandbox.hole(`${items.join("")}\n| cell<br>broken<BR />again |\n|---|\n\nSee![chart](x.png) un*believ*able.`);
  for (const word of ["apple", "quoted", "make", "below", "broken", "again", "chart", "unbelievable"]) {
    expect((await sandbox.ctl("search", word)).hits, word).toMatchObject([{ node_id: root_id, matched: word }]);
  }
});

test("the tour opens, and its rich blocks draw no warnings", async ({ sandbox }) => {
  const tour = readFileSync(join(repository, "docs/tour.md"), "utf8");
  const { stdout } = await sandbox.run("rabbitholectl", ["open", "-", "--json"], { input: tour });
  const { hole_id } = JSON.parse(stdout);
  expect(await sandbox.ctl("resume", "A tour of Rabbithole")).toMatchObject({ hole_id });
  expect(await sandbox.api("POST", `/holes/${hole_id}/nodes`, { content: tour })).not.toHaveProperty("warnings");
});

test("a closed pipe is no error", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole("line\n".repeat(200_000));
  const child = sandbox.spawn("rabbitholectl", ["show", hole_id]);
  child.stdout.destroy();
  const [stderr, exit] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect([stderr, exit]).toEqual([[], [0, null]]);
});
