import { rmSync } from "node:fs";
import { Tab } from "../support/tab.ts";
import { expect, test } from "../support/test.ts";
import { documents, keywordsOnly, rh } from "../support/rh.ts";
import { serve } from "../support/server.ts";
import { fixture } from "../support/sandbox.ts";

const BUCKETS = "# Limits\n\n## Token buckets\n\nA token bucket refills at a steady rate and allows short bursts.\n\nSet `max_retry_count` to three.\n";
const BREAD = "# Sourdough\n\nFeed the starter with flour and water every morning.\n";

test("ingest, status and recall keep to the contract", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  sandbox.write("limits.md", BUCKETS);
  const { stdout, code } = await sandbox.run("rh", ["ingest", "limits.md", "--wait"]);
  const [enqueued, status] = documents(stdout);
  expect([code, stdout]).toEqual([0, `${JSON.stringify(enqueued, null, 2)}\n${JSON.stringify(status, null, 2)}\n`]);
  expect(Object.entries(enqueued)).toEqual([["success", true], ["jobId", status.jobId], ["sidequestId", 1], ["queue", "media-ingestion"]]);
  expect(Object.keys(status).slice(0, 7)).toEqual(["jobId", "status", "category", "textLength", "artifactsCount", "error", "updatedAt"]);
  expect(status).toMatchObject({ status: "completed", category: "document", error: null });

  const [again, result] = (await sandbox.run("rh", ["status", status.jobId, "--result"])).stdout.split("\n---\n").map((json) => JSON.parse(json));
  expect([again, result]).toMatchObject([status, { status: "completed", result: { text: expect.stringContaining("max_retry_count") } }]);

  const recalled = await sandbox.run("rh", ["recall", "max_retry_count"]);
  expect(recalled.stderr).toMatch(/^rh: .*keyword/i);
  const { hits, count } = JSON.parse(recalled.stdout);
  expect(count).toBe(1);
  expect(Object.keys(hits[0]).slice(0, 6)).toEqual(["documentId", "source", "chunkIndex", "content", "score", "metadata"]);
  expect(hits[0]).toMatchObject({ documentId: status.jobId, source: "limits.md", heading: expect.stringContaining("Limits") });
  expect((await sandbox.run("rh", ["recall", "bursts", "--text", "-k", "many"])).stdout).toMatch(
    /^# Corpus matches for "bursts"\n\n- \*\*limits\.md\*\* \(chunk 0, \d+\.\d%\)\n {2}[^\n]*steady rate[^\n]*…\n\n$/,
  );
  expect(await sandbox.run("rh", ["recall", "zebra", "--text"])).toMatchObject({ code: 0, stdout: 'No corpus matches for "zebra".\n' });
  for (const query of ['"unclosed', "a AND NOT (b", "令牌桶", "*", "x:y & z=1#"]) expect((await rh(sandbox, "recall", query)).query).toBe(query);
});

test("every failure exits with 1 and says why", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  const site = await serve(sandbox, (_, response) => response.writeHead(404).end("<p>Nothing here, sorry.</p>"));
  sandbox.write("broken.pdf", "%PDF-1.7 and nothing more");
  for (const [args, message] of [
    [[], /Usage/],
    [["recall"], /required/],
    [["dance"], /dance/],
    [["ingest", "missing.md"], /missing\.md does not exist/],
    [["ingest", "broken.pdf", "--wait"], /The job failed: .*broken\.pdf/],
    [["ingest", `${site}/page`, "--wait"], /404/],
    [["status", "no-such-job"], /no-such-job/],
    [["forget", "nothing.md"], /nothing\.md/],
  ]) {
    expect(await sandbox.run("rh", args), args.join(" ")).toMatchObject({ code: 1, stderr: expect.stringMatching(new RegExp(`^rh: [^]*${message.source}`)) });
  }
  expect((await rh(sandbox, "list")).total).toBe(0);
  expect(await sandbox.run("rh", ["--version"])).toEqual({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/), stderr: "" });
});

test("an accepted job outlives its file and the daemon", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  let requests = 0;
  const site = await serve(sandbox, (_, response) => requests++ > 0 && response.end(BREAD));
  const waiting = sandbox.run("rh", ["ingest", `${site}/bread.md`, "--wait"]);
  await expect.poll(() => requests).toBe(1);
  const path = sandbox.write("limits.md", BUCKETS);
  const { jobId } = await rh(sandbox, "ingest", path);
  rmSync(path);
  await sandbox.killDaemon();
  expect((await waiting).code).toBe(0);
  expect(await rh(sandbox, "status", jobId, "--wait")).toMatchObject({ status: "completed" });
  expect((await rh(sandbox, "recall", "bursts starter")).count).toBe(2);
});

test("the same source replaces, one name twice stays two, and forget removes", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  const ingest = (name, text) => sandbox.run("rh", ["ingest", sandbox.write(name, text), "--wait"]);
  await ingest("a/notes.md", "The first draft mentions walruses.");
  await ingest("a/notes.md", BUCKETS);
  await ingest("b/notes.md", BREAD);
  expect((await rh(sandbox, "recall", "walruses")).count).toBe(0);
  expect((await sandbox.run("rh", ["list", "--text"])).stdout).toMatch(/b\/notes\.md\n.*a\/notes\.md\n$/);
  expect(await rh(sandbox, "forget", "a/notes.md")).toMatchObject({ documents: 1 });
  expect((await rh(sandbox, "list")).documents).toMatchObject([{ title: "Sourdough" }]);

  const { path } = await sandbox.ctl("backup");
  sandbox.cleanups.push(() => sandbox.ctl("--dir", path, "stop"));
  expect((await rh(sandbox, "--dir", path, "recall", "starter")).count).toBe(1);
});

test("a watched folder stays current", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  sandbox.write("notes/limits.md", BUCKETS);
  expect((await sandbox.run("rh", ["ingest", "notes", "--watch", "--wait"])).code).toBe(0);
  sandbox.write("notes/bread.md", BREAD);
  await expect.poll(async () => (await rh(sandbox, "recall", "starter")).count).toBe(1);
  expect(await rh(sandbox, "forget", "notes")).toMatchObject({ documents: 2, unwatchedFolders: [`${sandbox.home}/notes`] });
});

test("holes and the library are one memory", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  for (const path of [sandbox.write("limits.md", BUCKETS), sandbox.write("bread.md", BREAD), fixture("sources/doc.md")]) {
    await sandbox.run("rh", ["ingest", path, "--wait"]);
  }
  const { hole_id, root_id } = await sandbox.hole("Servers shed load with a token bucket.", "Load");
  const agent = await sandbox.agent();
  const found = await agent.call("search_rabbitholes", { query: "How does a token bucket handle bursts?" });
  expect(found.cards).toMatchObject([{ hole_id, node_id: root_id, content: expect.stringContaining("shed load") }]);
  expect(found.library[0]).toMatchObject({ source: "limits.md", content: expect.stringContaining("steady rate") });
  expect(await agent.call("search_rabbitholes", { query: "bucket", hole_id })).toMatchObject({ cards: [{ hole_id }], library: [] });

  const ask = (question, selected_text) => sandbox.ask(hole_id, question, { selected_text });
  await ask("Does it allow bursts?", "token bucket");
  await ask("Who painted the chapel ceiling?");
  const first = await agent.listen(hole_id);
  expect(first.related).toMatchObject([{ source: "limits.md" }]);
  const second = await agent.finish(first, "Yes.");
  expect(second).not.toHaveProperty("related");

  sandbox.configure({ library: { related: false } });
  await expect.poll(() => sandbox.log()).toContain("settings have changed");
  await ask("Does it allow bursts?", "token bucket");
  expect(await agent.finish(second, "Not here.")).not.toHaveProperty("related");

  const { passage_id } = found.library[0];
  const opened = await sandbox.api("POST", `/library/passages/${encodeURIComponent(passage_id)}/hole`);
  expect((await sandbox.api("GET", `/holes/${opened.hole_id}`)).view.reveal).toMatchObject({ line: expect.any(Number) });
  expect((await sandbox.card(opened.hole_id, opened.root_id)).markdown).toBe(BUCKETS);
  const tab = await Tab.open(sandbox, opened.hole_id);
  agent.open({ passage_id });
  await tab.listening();
});
