// The job-processor's routes, and who is let in.

import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { rh } from "../support/rh.ts";
import { fixture } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";
import { Barrier, embedder, link, Member, upload } from "./support.ts";

const keys = (object) => Object.keys(object).join(" ");
const answer = ({ status, json }) => [status, json];

test("what the Node rh sends gets the answers that it expects", async ({ sandbox }) => {
  const member = await Member.start(sandbox);
  // Through Node's own `fetch`, with no credentials, and a doubled slash as from an address that ends in one.
  const ask = (path: string, init?: RequestInit) => fetch(`${member.origin}/${path}`, init);
  const pdf = readFileSync(fixture("sources/token-buckets.pdf"));
  const { jobId, request } = upload(pdf, "paper", randomUUID(), "application/octet-stream");
  const body = JSON.stringify({ jobId, request: { ...request, workspaceId: "team", requestedBy: "rh", metadata: { tags: [1] } } });
  const accepted = await ask("ingest", { method: "POST", headers: { "Content-Type": "application/json" }, body });
  expect([accepted.status, await accepted.text()]).toEqual([202, `{"success":true,"jobId":"${jobId}","sidequestId":1,"queue":"media-ingestion"}`]);
  expect((await ask(`ingest/${jobId}/status`)).status).toBe(200);

  await member.ended(jobId);
  expect(keys(await member.get(`/ingest/${jobId}/status`))).toMatch(/^jobId status category textLength artifactsCount error updatedAt/);
  const { status, result } = await member.get(`/ingest/${jobId}/result`);
  expect([status, keys(result), result.metadata.mediaType]).toEqual(["completed", "text metadata artifacts category", "application/pdf"]);
  expect(keys((await member.get("/ingest")).jobs[0])).toMatch(/^jobId status category error createdAt updatedAt/);
  const found = await (await ask("/search?q=+token+bucket&topK=1")).json();
  expect(found).toMatchObject({ query: "token bucket", count: 1, hits: [{ documentId: jobId, source: "paper" }] });
  expect(keys(found.hits[0])).toMatch(/^documentId source chunkIndex content score metadata/);
  expect((await member.get("/search?q=token&topK=abc")).count).toBeGreaterThan(1);
  expect((await member.get("/search?q=token&topK=-4")).count).toBe(1);
  expect(await member.get("/health")).toEqual({ status: "healthy", timestamp: expect.stringMatching(/\.\d{3}Z$/) });
});

test("errors have the service's shapes, and no route leads to holes", async ({ sandbox }) => {
  const member = await Member.start(sandbox);
  const missing = [400, { error: "Missing required fields: jobId, request" }];
  for (const body of ["", "{", '{"jobId":"a"} x', '{"request":{"source":{"bufferBase64":"QUJD']) {
    expect(answer(await member.post(Buffer.from(body)))).toEqual([400, { error: "Invalid JSON body" }]);
  }
  for (const body of [{}, [], { jobId: "a" }, { request: {} }, { jobId: "a", request: null }]) expect(answer(await member.post(body))).toEqual(missing);
  const garbled = await member.post({ jobId: "a", request: { source: { type: "file", bufferBase64: "data:text/plain,hello" } } });
  expect(answer(garbled)).toEqual([400, { error: expect.stringContaining("not base64") }]);
  expect(answer(await member.call("GET", "/ingest/a/status"))).toEqual([404, { jobId: "a", status: "unknown" }]);
  expect(answer(await member.call("GET", "/ingest/a/result"))).toEqual([404, { jobId: "a", status: "unknown", result: null }]);
  expect(await member.ended("a")).toEqual({ type: "status", jobId: "a", status: "unknown" });
  expect(answer(await member.call("GET", "/search?q=+"))).toEqual([400, { error: "missing required query param: q" }]);
  expect((await member.call("OPTIONS", "/anything")).status).toBe(200);
  for (const [method, path] of [["GET", "/"], ["GET", "/api/v1/holes"], ["POST", "/forget"], ["DELETE", "/ingest"]]) {
    expect(answer(await member.call(method, path))).toEqual([404, { error: "Not found" }]);
  }
});

test("the stream reports progress until the job ends", async ({ sandbox }) => {
  const model = await embedder(sandbox);
  const member = await Member.start(sandbox, model.settings());
  model.barrier.close();
  await member.post(upload("# One\n\nWalrus.\n\n# Two\n\nOtter.", "a.md", "job", "text/markdown"));
  const events = [];
  for await (const event of member.events("job")) {
    events.push(event);
    if (event.stage === "embedding") model.barrier.open();
  }
  expect(events[0]).toEqual({ type: "connected" });
  expect(events).toContainEqual(expect.objectContaining({ status: "processing", progress: { done: 0, total: 2 } }));
  expect(events.at(-1)).toMatchObject({ type: "status", jobId: "job", status: "completed" });
});

test("a file's name is only a label, and a reused job id replaces its document", async ({ sandbox }) => {
  const member = await Member.start(sandbox);
  const own = member.write("notes.txt", "walrus at home");
  await rh(member, "ingest", own, "--wait");
  await member.ingest(upload("walrus one", own, "first"));
  await member.ingest(upload("walrus two", own));
  const inLines = upload("walrus three, in base64 that was wrapped???", "notes.txt", "first");
  inLines.request.source.bufferBase64 = inLines.request.source.bufferBase64.replace(/.{10}/g, "$&\r\n").replaceAll("=", "");
  await member.ingest(inLines);
  const { hits } = await member.search("walrus");
  expect(hits.map(({ content }) => content.split(/\W/)[1]).toSorted()).toEqual(["at", "three", "two"]);
  expect(hits.map(({ source, path }) => [source, path])).toEqual(hits.map(() => ["notes.txt", undefined]));
});

test("pages, foreign hosts, local paths and oversized bodies are refused", async ({ sandbox }) => {
  const member = await Member.start(sandbox, { listener: { max_upload_mib: 1, hosts: ["library.example"] } });
  for (const [headers, status] of [
    [{ origin: member.origin }, 403],
    [{ "sec-fetch-site": "cross-site" }, 403],
    [{ host: "other.example:8680" }, 403],
    [{ host: "Library.Example:8680" }, 200],
    [{ host: "job-processor:8680" }, 200],
  ] as const) {
    expect((await member.call("GET", "/ingest", { headers })).status).toBe(status);
  }
  const path = member.write("private.txt", "walrus");
  for (const source of [{ type: "path", path }, { type: "file", path }, { type: "upload", spooled: path }, { type: "url", url: `file://${path}` }]) {
    expect((await member.post({ jobId: "a", request: { source } })).status).toBe(400);
  }
  const megabyte = "otter ".repeat(2 ** 20).slice(0, 2 ** 20);
  expect((await member.post(upload(`${megabyte}!`))).status).toBe(413);
  const undeclared = { body: { jobId: "a", request: { metadata: megabyte.repeat(3) } }, headers: { "transfer-encoding": "chunked" } };
  expect((await member.call("POST", "/ingest", undeclared)).status).toBe(413);
  sandbox.env.RH_JOB_PROCESSOR_URL = member.origin;
  await expect(rh(sandbox, "ingest", sandbox.write("large.txt", megabyte.repeat(8)))).rejects.toThrow(/413.*max_upload_mib/);
  expect([(await member.get("/ingest")).jobs, readdirSync(join(member.dir, "library/spool"))]).toEqual([[], []]);
  expect((await member.post(upload(Buffer.alloc(2 ** 20)))).status).toBe(202);
});

test("a private address is refused, also behind a redirect, unless it is allowed", async ({ sandbox }) => {
  const asked = [];
  const site = await serve(sandbox, (request, response) => {
    asked.push(request.url);
    if (request.url === "/moved") response.writeHead(302, { location: `${site}/hidden` });
    response.end("The walrus dives.");
  });
  const byName = site.replace("127.0.0.1", "localhost");
  const [strict, lenient] = await Promise.all([Member.start(sandbox), Member.start(sandbox, {}, { RABBITHOLE_LIBRARY_ALLOW_PRIVATE: "localhost" })]);
  for (const url of [site, byName]) expect(answer(await strict.post(link(url)))).toEqual([403, { error: expect.stringContaining("allow_private") }]);
  expect(await lenient.ingest(link(`${byName}/page`))).toMatchObject({ status: "completed" });
  expect(await lenient.ingest(link(`${byName}/moved`))).toMatchObject({ status: "failed", error: expect.stringContaining("private address") });
  expect(asked).toEqual(["/page", "/moved"]);
});

test("a full queue answers 429, and rh waits its turn", async ({ sandbox }) => {
  const barrier = new Barrier().close();
  const site = await serve(sandbox, (_, response) => barrier.passed.then(() => response.end("The walrus dives.")));
  const member = await Member.start(sandbox, { listener: { max_queue: 1, allow_private: true } });
  await member.post(link(site));
  const refused = await member.post(upload("otter"));
  expect([refused.status, refused.headers["retry-after"]]).toEqual([429, "5"]);
  const waiting = sandbox.spawn("rh", ["ingest", sandbox.write("a.txt", "otter"), "--wait"], { env: { RH_JOB_PROCESSOR_URL: member.origin } });
  waiting.stderr.once("data", () => barrier.open());
  expect(await new Promise((done) => waiting.on("exit", done))).toBe(0);
  expect((await member.search("otter")).count).toBe(1);
});

test("off loopback there must be a token or a waiver", async ({ sandbox }) => {
  const everywhere = ["--library-listen", "0.0.0.0:0"];
  await expect(Member.start(sandbox, {}, {}, everywhere)).rejects.toThrow(/no token.*--library-no-token/);
  const open = await Member.start(sandbox, {}, {}, [...everywhere, "--library-no-token"]);
  expect((await open.call("GET", "/ingest")).status).toBe(200);
  await open.kill();

  const member = await Member.start(sandbox, { listener: { token: "open-sesame" } }, {}, everywhere);
  expect((await member.call("GET", "/health")).status).toBe(200);
  Object.assign(sandbox.env, { RH_JOB_PROCESSOR_URL: member.origin, RH_JOB_PROCESSOR_TOKEN: "open-sesam" });
  await expect(rh(sandbox, "recall", "walrus")).rejects.toThrow(/401.*RH_JOB_PROCESSOR_TOKEN/);
  sandbox.env.RH_JOB_PROCESSOR_TOKEN = "open-sesame";
  await rh(sandbox, "ingest", sandbox.write("a.txt", "walrus"), "--wait");
  expect([(await rh(sandbox, "recall", "walrus")).count, existsSync(sandbox.dir)]).toEqual([1, false]);
  for (const text of ["narwhal one", "narwhal two"]) await rh(sandbox, "ingest", sandbox.write("b.txt", text), "--job-id", "mine", "--wait");
  expect((await rh(sandbox, "recall", "narwhal")).hits).toMatchObject([{ content: "narwhal two" }]);
  expect(member.log()).not.toContain("sesam");

  member.configure({ library: { listener: { token: undefined } } });
  await expect.poll(() => sandbox.run("rh", ["recall", "walrus"])).toMatchObject({ stderr: expect.stringContaining("401") });
  expect((await member.call("GET", "/ingest")).status).toBe(401);
});

test("a daemon that starts by itself listens only if config.toml says so", async ({ sandbox }) => {
  await sandbox.ctl("start");
  expect(sandbox.log()).not.toContain("library is served");
  for (const [address, said] of [["0.0.0.0:0", "there is no token"], ["127.0.0.1:0", "library is served at"]]) {
    await sandbox.ctl("stop");
    sandbox.write(".rabbithole/config.toml", `[library.listener]\naddress = "${address}"\n`);
    await sandbox.ctl("start");
    expect(sandbox.log()).toContain(said);
  }
  expect((await fetch(`${/library is served at (\S+)/.exec(sandbox.log())?.[1]}/health`)).status).toBe(200);
});
