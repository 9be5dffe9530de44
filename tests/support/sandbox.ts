// One user's machine: an empty home, a state directory, and the real binaries in an emptied environment.

import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Agent, type AgentOptions } from "./agent.ts";
import { request, type RequestOptions } from "./http.ts";
import { daemonsIn } from "./processes.ts";

export const repository = resolve(import.meta.dirname, "../..");
export const binaries = process.env.RABBITHOLE_BIN_DIR ?? join(repository, "target/debug");
export const fixture = (path: string) => join(repository, "tests/fixtures", path);

export interface RunOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  /** A folder of other binaries. */
  binaries?: string;
}

/** TOML keys with their values, as in `library.download`. */
const dotted = (table: object, prefix = ""): [string, unknown][] =>
  Object.entries(table).flatMap(([key, value]) => (value?.constructor === Object ? dotted(value, `${prefix}${key}.`) : [[prefix + key, value]]));

export class Sandbox {
  static readonly living = new Set<Sandbox>();
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "rh-")));
  readonly agents: Agent[] = [];
  readonly env: Record<string, string>;
  /** Run first on disposal, newest first. */
  readonly cleanups: (() => unknown)[] = [];
  dir = join(this.home, ".rabbithole");
  private socket?: string;
  private readonly settings = new Map<string, unknown>();

  constructor() {
    Sandbox.living.add(this);
    this.env = { HOME: this.home, PATH: process.env.PATH ?? "", RABBITHOLE_NO_BROWSER: "1" };
    if (process.env.RABBITHOLE_WEB_DIR) this.env.RABBITHOLE_WEB_DIR = process.env.RABBITHOLE_WEB_DIR;
  }

  /** Writes a file under the home folder and returns its path. */
  write(name: string, content: string | Buffer, mode?: number) {
    const path = resolve(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
    return path;
  }

  /** Writes `config.toml` with these settings and those of earlier calls. `undefined` takes one away. */
  configure(settings: object) {
    for (const [key, value] of dotted(settings)) this.settings.set(key, value);
    const lines = [...this.settings].map(([key, value]) => (value === undefined ? "" : `${key} = ${JSON.stringify(value)}\n`));
    this.write(join(this.dir, "config.toml"), lines.join(""));
  }

  log() {
    return readFileSync(join(this.dir, "daemon.log"), "utf8");
  }

  spawn(program: string, args: string[], options: RunOptions = {}) {
    const env = { ...this.env, ...options.env };
    const child = spawn(join(options.binaries ?? binaries, program), args, { cwd: this.home, env });
    this.cleanups.push(() => child.kill("SIGKILL"));
    return child;
  }

  run(program: string, args: string[], options: RunOptions = {}) {
    const child = this.spawn(program, args, options);
    let [stdout, stderr] = ["", ""];
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
    child.stdin.on("error", () => {}).end(options.input);
    return new Promise<{ code: number | null; stdout: string; stderr: string }>((done, fail) => {
      child.on("error", fail).on("close", (code) => done({ code, stdout, stderr }));
    });
  }

  /** Runs `rabbitholectl --json` and returns what it printed, or throws what it complained of. */
  ctl(...args: string[]) {
    return this.ctlWith({}, ...args);
  }

  async ctlWith(options: RunOptions, ...args: string[]) {
    const { code, stdout, stderr } = await this.run("rabbitholectl", ["--json", ...args], options);
    if (code !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  /** A request on the socket, whatever its status. The first one starts the daemon. */
  async request(method: string, route: string, options: RequestOptions = {}) {
    this.socket ??= (await this.ctl("start")).socket;
    return request({ socketPath: this.socket }, method, `/api/v1${route}`, options);
  }

  /** A request on the socket that must succeed. Returns its JSON. */
  async api(method: string, route: string, body?: unknown) {
    const response = await this.request(method, route, { body });
    if (response.status >= 300) throw new Error(`${response.status}: ${response.json?.error}`);
    return response.json;
  }

  /** Makes a hole through the API. Returns `{hole_id, root_id, …}`. */
  hole(content = "A Bloom filter never gives a false negative.", title = "Bloom filters", more = {}) {
    return this.api("POST", "/holes", { title, content, ...more });
  }

  ask(holeId: string, question: string, more = {}) {
    return this.api("POST", `/holes/${holeId}/asks`, { question, ...more });
  }

  /** A card as the outline has it, with its `markdown`. */
  async card(holeId: string, nodeId: string) {
    const { nodes } = await this.api("GET", `/holes/${holeId}`);
    const { bodies } = await this.api("POST", `/holes/${holeId}/bodies`, { ids: [nodeId] });
    return { ...nodes.find((node: { id: string }) => node.id === nodeId), markdown: bodies[nodeId] };
  }

  async versions(holeId: string, nodeId: string) {
    return (await this.api("GET", `/holes/${holeId}/nodes/${nodeId}/versions`)).versions;
  }

  /** A fresh sign-in link, to a hole or the home page. */
  async link(holeId?: string): Promise<string> {
    return (await this.api("POST", "/links", { hole_id: holeId })).url;
  }

  /** The official MCP client on a real shim. */
  async agent(options: AgentOptions = {}) {
    const agent = await Agent.connect(this, join(options.binaries ?? binaries, "rabbithole-mcp"), options);
    this.agents.push(agent);
    return agent;
  }

  /** Signals the daemon and resolves once it has gone. A waiting shim may start another at once. */
  async killDaemon(signal: NodeJS.Signals = "SIGKILL") {
    const { pid } = await this.ctl("status");
    process.kill(pid, signal);
    while ((await this.ctl("status")).pid === pid);
    return pid as number;
  }

  async dispose() {
    for (const cleanup of this.cleanups.toReversed()) await cleanup();
    await Promise.all(this.agents.map((agent) => agent.kill()));
    await this.run("rabbitholectl", ["--dir", this.dir, "stop"]);
    this.remove();
  }

  /** `dispose` for a process that is exiting, and so can await nothing. */
  abandon() {
    for (const cleanup of this.cleanups.toReversed()) cleanup();
    for (const agent of this.agents) void agent.kill();
    this.remove();
  }

  private remove() {
    Sandbox.living.delete(this);
    // A shim may have been killed just as it started a daemon, which was not yet there to stop.
    for (const { pid } of daemonsIn(this.dir)) spawnSync("kill", ["-KILL", `${pid}`]);
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}
