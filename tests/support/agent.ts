// An agent: the official TypeScript MCP client, driving a real shim.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Sandbox } from "./sandbox.ts";

export interface AgentOptions {
  /** The client's name, which tells the shim what host this is: `claude-code`, `codex-mcp-client`… */
  name?: string;
  /** Speak 2026-07-28 instead of the `initialize` handshake. */
  modern?: boolean;
  env?: Record<string, string>;
  args?: string[];
  binaries?: string;
}

interface CallOptions {
  signal?: AbortSignal;
  onprogress?: (progress: { progress: number; message?: string }) => void;
  meta?: Record<string, unknown>;
}

interface Request {
  session_id: string;
  request_id: string;
}

const NO_TIMEOUT = 24 * 60 * 60 * 1000;

export class Agent {
  stderr = "";
  /** The bytes of the last result's text. */
  lastSize = 0;
  private readonly closed: Promise<void>;

  private constructor(
    readonly client: Client,
    readonly transport: StdioClientTransport,
  ) {
    transport.stderr?.on("data", (text) => (this.stderr += text));
    // oxlint-disable-next-line prefer-add-event-listener
    this.closed = new Promise((done) => (client.onclose = done));
  }

  static async connect(sandbox: Sandbox, command: string, options: AgentOptions) {
    const env = { ...sandbox.env, ...options.env };
    const transport = new StdioClientTransport({ command, args: options.args, env, cwd: sandbox.home, stderr: "pipe" });
    const versionNegotiation = { mode: options.modern ? { pin: "2026-07-28" } : ("legacy" as const) };
    const client = new Client({ name: options.name ?? "test-host", version: "1.0.0" }, { versionNegotiation });
    const agent = new Agent(client, transport);
    await client.connect(transport);
    return agent;
  }

  /** Resolves to the result's JSON, or rejects with the text of an error result. */
  call(name: string, args: object = {}, { meta, ...options }: CallOptions = {}) {
    const called = this.client.callTool({ name, arguments: { ...args }, _meta: meta }, { timeout: NO_TIMEOUT, ...options });
    const result = called.then(({ content, isError }) => {
      if (content.length !== 1 || content[0]?.type !== "text") throw new Error("A result is one text block");
      this.lastSize = Buffer.byteLength(content[0].text);
      if (isError) throw new Error(content[0].text);
      return JSON.parse(content[0].text);
    });
    // A test may end with a call still blocked.
    result.catch(() => {});
    return result;
  }

  /** Blocks until the next event. */
  open(args: object, options?: CallOptions) {
    return this.call("open_rabbithole", args, options);
  }

  /** Blocks until the next event. */
  listen(holeId: string, options?: CallOptions) {
    return this.open({ hole_id: holeId }, options);
  }

  /** Returns at once. */
  chunk({ session_id, request_id }: Request, content: string, more = {}) {
    return this.call("answer_branch", { session_id, request_id, content, partial: true, ...more });
  }

  /** Blocks until the next event. */
  finish({ session_id, request_id }: Request, content: string, title?: string, more = {}, options?: CallOptions) {
    return this.call("answer_branch", { session_id, request_id, content, title, ...more }, options);
  }

  kill(signal: NodeJS.Signals = "SIGKILL") {
    const { pid } = this.transport;
    try {
      if (pid) process.kill(pid, signal);
    } catch {
      // It has exited, and the transport is about to notice.
    }
    return this.closed;
  }
}
