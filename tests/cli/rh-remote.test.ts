// `rh` against a scripted job-processor, and its configuration.

import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { json } from "node:stream/consumers";
import { documents, rh } from "../support/rh.ts";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";

/** Answers each path with its replies in turn, repeating the last. */
async function jobProcessor(sandbox, replies) {
  const requests = [];
  const origin = await serve(sandbox, async (request, response) => {
    requests.push({ url: request.url, body: request.method === "POST" ? await json(request) : undefined });
    const queue = replies[request.url.replace(/\?.*/, "").replace(/[\da-f-]{36}/, "JOB")] ?? [];
    const reply = queue.length > 1 ? queue.shift() : queue[0];
    response.writeHead(reply ? 200 : 404).end(JSON.stringify(reply ?? { error: "Not found" }));
  });
  sandbox.env.RH_JOB_PROCESSOR_URL = `${origin}/`;
  return requests;
}

test("files and URLs go as the service expects, with no local daemon", async ({ sandbox }) => {
  const [accepted, done] = [{ success: true, extra: 1 }, { status: "completed", textLength: "odd" }];
  const requests = await jobProcessor(sandbox, { "/ingest": [accepted], "/ingest/JOB/status": [{ status: "queued" }, done] });
  const content = randomBytes(500_000);
  const { code, stdout } = await sandbox.run("rh", ["ingest", sandbox.write('deep/"Paper".PDF', content), "--wait"]);
  expect([code, documents(stdout)]).toEqual([0, [accepted, done]]);
  const { jobId, request } = requests[0].body;
  expect(request.source).toEqual({ type: "file", mediaType: "application/pdf", fileName: '"Paper".PDF', bufferBase64: content.toString("base64") });
  expect(requests.slice(1).map(({ url }) => url)).toEqual([1, 2].map(() => `/ingest/${jobId}/status`));

  for (const [args, mediaType] of [
    [["https://example.com/a.pdf#page=2"], "application/pdf"],
    [["https://example.com/post"], "text/html"],
    [[sandbox.write("talk.m4a", "x")], "audio/mp4"],
    [[sandbox.write("notes.md", "x")], "text/markdown"],
    [[sandbox.write("talk.wav", "x")], "audio/wav"],
    [[sandbox.write("talk.mkv", "x")], "video/x-matroska"],
    [[sandbox.write("main.rs", "x")], "application/octet-stream"],
    [["main.rs", "-m", "text/plain"], "text/plain"],
  ]) {
    await rh(sandbox, "ingest", ...args);
    expect(requests.at(-1).body.request.source.mediaType).toBe(mediaType);
  }
  await expect(rh(sandbox, "ingest", "deep")).rejects.toThrow(/folder works only on this machine/);
  expect(existsSync(sandbox.dir)).toBe(false);
});

test("recall prints the service's own answer, and failures exit with 1", async ({ sandbox }) => {
  const found = { query: "q", count: 1, hits: [{ source: "a.md", chunkIndex: 3, content: `One\n\ntwo ${"x".repeat(300)}`, score: 0.8123 }] };
  const requests = await jobProcessor(sandbox, { "/search": [found], "/ingest/bad/status": [{ status: "failed", error: "No text" }] });
  expect((await sandbox.run("rh", ["recall", "a&b c", "-k", "3"])).stdout).toBe(`${JSON.stringify(found, null, 2)}\n`);
  expect((await sandbox.run("rh", ["recall", "q", "-k", "0", "--text"])).stdout).toBe(
    `# Corpus matches for "q"\n\n- **a.md** (chunk 3, 81.2%)\n  One two ${"x".repeat(231)}…\n\n`,
  );
  expect(requests.map(({ url }) => url)).toEqual(["/search?q=a%26b+c&topK=3", "/search?q=q"]);
  expect(await sandbox.run("rh", ["status", "bad"])).toMatchObject({ code: 1, stdout: expect.stringContaining('"failed"') });
  await expect(rh(sandbox, "status", "unknown")).rejects.toThrow(/^rh: .*404/);
});

test("a flag outranks a variable, which outranks its second name, the file and the default", async ({ sandbox }) => {
  const config = async (env, ...args) => JSON.parse((await sandbox.run("rh", ["config", ...args], { env })).stdout);
  expect(await config({})).toMatchObject({ job_processor_url: null, searxng_endpoint: null, llm_base_url: null });
  expect(await config({ RH_DEFAULTS: "docker" })).toMatchObject({
    job_processor_url: "http://job-processor:8680",
    searxng_endpoint: "http://searxng:8080",
    llm_base_url: "http://gateway:4000/v1",
  });
  sandbox.write(".config/rh/config.yaml", "\uFEFF# Mine\r\nllm_base_url: file\r\nllm_key: secret\r\n");
  const both = { RH_LLM_BASE_URL: "first", OPENAI_BASE_URL: "second" };
  expect(await config({ RH_LLM_BASE_URL: "" })).toMatchObject({ llm_base_url: "file", llm_key: "(set)" });
  expect((await config({ OPENAI_BASE_URL: "second" })).llm_base_url).toBe("second");
  expect((await config(both)).llm_base_url).toBe("first");
  expect((await config(both, "--llm-base-url", "flag")).llm_base_url).toBe("flag");

  const broken = await sandbox.run("rh", ["config"], { env: { RH_CONFIG_PATH: sandbox.write("bad.yaml", "llm_key: [secret") } });
  expect(broken).toMatchObject({ code: 0, stderr: expect.stringMatching(/^rh: .*bad\.yaml was ignored/) });
  expect(broken.stderr).not.toContain("secret");
  expect(await sandbox.run("rh", ["config", "--config", sandbox.write("empty.yaml", "# Nothing\n")])).toMatchObject({ stderr: "" });
});
