// Daemons that serve the library, a real Postgres for them, and a scripted embedding endpoint.

import { type ChildProcess, execFile, spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { request, type RequestOptions } from "../support/http.ts";
import { keywordsOnly } from "../support/rh.ts";
import { Sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";

const script = join(import.meta.dirname, "postgres");
const programs = spawnSync(script, ["find"], { encoding: "utf8" }).stdout.trim();
const run = async (program: string, ...args: string[]) => (await promisify(execFile)(program, args)).stdout.trim();

export const skipsPostgres = !programs && !(process.env.CI === "true" && process.platform === "linux");

export class Postgres {
  // A short path, since it holds the socket.
  private readonly folder = mkdtempSync("/tmp/rh-pg-");

  start = () => run(script, "start", this.folder);
  /** With no checkpoint, as in a crash. */
  crash = () => run(script, "stop", this.folder, "immediate");
  url = (database: string, user = "postgres") => `postgres://${user}@localhost/${database}?host=${this.folder}`;

  sql(url: string, statement: string) {
    return run(join(programs, "psql"), "-XAtq", url, "-c", "SET search_path = rabbithole, public", "-c", statement);
  }

  async newDatabase(user?: string) {
    const name = `test_${randomUUID().slice(0, 8)}`;
    await this.sql(this.url("postgres"), `CREATE DATABASE ${name} OWNER ${user ?? "postgres"}`);
    return this.url(name, user);
  }

  /** Synchronous, so that an exiting process can do it. */
  dispose() {
    spawnSync(script, ["stop", this.folder, "immediate"]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** The body that the Node `rh` sends for a file. */
export const upload = (content: string | Buffer, fileName = "notes.txt", jobId: string = randomUUID(), mediaType = "text/plain") => ({
  jobId,
  request: { source: { type: "file", bufferBase64: Buffer.from(content).toString("base64"), mediaType, fileName } },
});

export const link = (url: string, jobId: string = randomUUID()) => ({ jobId, request: { source: { type: "url", url, mediaType: "text/html" } } });

/** One machine of the fleet. It goes when `owner` does. */
export class Member extends Sandbox {
  port = 0;
  process!: ChildProcess;

  /** `library` is that table of the settings. */
  static async start(owner: Sandbox, library = {}, env: Record<string, string> = {}, flags?: string[]) {
    const member = new Member();
    owner.cleanups.push(() => member.dispose());
    Object.assign(member.env, env);
    keywordsOnly(member);
    member.configure({ library });
    await member.boot(flags);
    return member;
  }

  get origin() {
    return `http://127.0.0.1:${this.port}`;
  }

  async boot(flags = ["--library-listen", "127.0.0.1:0"]) {
    const child = (this.process = this.spawn("rabbitholed", flags));
    let said = "";
    child.stderr.on("data", (text) => (said += text));
    while (!(existsSync(join(this.dir, "daemon.log")) && this.log().includes(`as process ${child.pid}\n`))) {
      if (child.stderr.closed) throw new Error(said);
      await pause(20);
    }
    this.port = Number([...this.log().matchAll(/library is served at \S+:(\d+)/g)].at(-1)?.[1]);
  }

  async kill() {
    this.process.kill("SIGKILL");
    await once(this.process, "exit");
  }

  call(method: string, path: string, options?: RequestOptions) {
    return request({ host: "127.0.0.1", port: this.port }, method, path, options);
  }

  get = async (path: string) => (await this.call("GET", path)).json;
  post = (body: unknown) => this.call("POST", "/ingest", { body });
  search = (words: string) => this.get(`/search?q=${encodeURIComponent(words)}`);

  /** The events of a job's stream, as they come. */
  async *events(jobId: string) {
    const response = await fetch(`${this.origin}/ingest/${jobId}/stream`);
    let text = "";
    for await (const piece of response.body!.pipeThrough(new TextDecoderStream())) {
      const events = (text + piece).split("\n\n");
      text = events.pop()!;
      for (const event of events) if (event.startsWith("data: ")) yield JSON.parse(event.slice(6));
    }
  }

  async ended(jobId: string) {
    let last;
    for await (last of this.events(jobId));
    return last;
  }

  /** Sends a job and returns its last status. */
  async ingest(body: { jobId: string }) {
    const reply = await this.post(body);
    if (reply.status !== 202) throw new Error(`${reply.status}: ${reply.bytes}`);
    return this.ended(body.jobId);
  }
}

/** Holds back whoever awaits `passed` between `close` and `open`. */
export class Barrier {
  passed = Promise.resolve();
  open = () => {};

  close() {
    this.passed = new Promise((done) => (this.open = done));
    return this;
  }
}

/** Gives each word a direction of its own, so texts are close when they share words. */
export async function embedder(sandbox: Sandbox) {
  const [texts, barrier] = [[] as string[], new Barrier()];
  const embed = (model: string, text: string) => {
    const directions = (text.toLowerCase().match(/\w+/g) ?? []).map((word) => createHash("sha512").update(model + word).digest());
    return Array.from({ length: 64 }, (_, axis) => directions.reduce((sum, direction) => sum + direction.readInt8(axis), 0.5));
  };
  const origin = await serve(sandbox, async (sent, response) => {
    const body = (await json(sent).catch(() => undefined)) as { model: string; input: string[] } | undefined;
    if (!body) return response.end('{"data":[]}');
    texts.push(...body.input);
    await barrier.passed;
    response.end(JSON.stringify({ data: body.input.map((text, index) => ({ index, embedding: embed(body.model, text) })) }));
  });
  return { texts, barrier, settings: (model = "words") => ({ embeddings: { url: `${origin}/v1`, model } }) };
}
