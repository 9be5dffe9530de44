// A scripted OpenAI-compatible endpoint.

import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { Sandbox } from "./sandbox.ts";
import { json, serve } from "./server.ts";

/** One request to `/chat/completions`, and the ways to answer it. */
export class Turn {
  constructor(
    readonly body: any,
    readonly headers: IncomingHttpHeaders,
    readonly response: ServerResponse,
  ) {}

  /** The text of all its messages. */
  get prompt(): string {
    return this.body.messages.map(({ content }) => (typeof content === "string" ? content : content[0].text)).join("\n");
  }

  event(data: unknown) {
    if (!this.response.headersSent) this.response.writeHead(200, { "content-type": "text/event-stream" });
    this.response.write(`data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`);
    return this;
  }

  say(...pieces: string[]) {
    for (const content of pieces) this.event({ choices: [{ delta: { content } }] });
    return this;
  }

  end(reason = "stop") {
    this.event({ choices: [{ delta: {}, finish_reason: reason }] }).event("[DONE]");
    this.response.end();
  }

  json(status: number, body: unknown, headers = {}) {
    json(status, body, headers)(this.response);
  }
}

/** `script` answers each turn. Without one, the test takes turns with `next`. */
export async function scriptedModel(sandbox: Sandbox, script?: (turn: Turn, index: number) => unknown) {
  const turns: Turn[] = [];
  /** What Ollama's own list of models holds. */
  const tags: { name: string; remote_host?: string }[] = [];
  let [taken, arrived] = [0, () => {}];
  const origin = await serve(sandbox, async (request, response) => {
    if (request.url === "/v1/models") return response.end(JSON.stringify({ data: [{ id: "tiny" }] }));
    if (request.url === "/api/tags") return response.end(JSON.stringify({ models: tags }));
    const turn = new Turn(JSON.parse(await text(request)), request.headers, response);
    turns.push(turn);
    arrived();
    script?.(turn, turns.length - 1);
  });
  async function next() {
    if (turns.length <= taken) await new Promise<void>((done) => (arrived = done));
    return turns[taken++];
  }
  return { url: `${origin}/v1`, turns, tags, next };
}
