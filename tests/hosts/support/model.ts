// A model on loopback whose turns the test takes. It knows only what the host puts in its requests.

import { EventEmitter, on } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import type { Sandbox } from "../../support/sandbox.ts";
import { serve } from "../../support/server.ts";

// oxlint-disable-next-line no-explicit-any
export type Json = any;

interface ToolCall {
  id: string;
  /** Our name for the tool, without the host's prefix. */
  tool: string;
  args: object;
}

/** One vendor's API. */
export interface Dialect {
  /** The reply to a request that is not a turn of the conversation, such as one for a title. */
  aside?(request: Json): Reply | undefined;
  say(text: string): Reply;
  /** The reply that looks a tool up, if the host has not offered it yet. */
  lookUp?(call: ToolCall, request: Json): Reply | undefined;
  call(call: ToolCall, request: Json): Reply;
  /** The tool's text, less the host's wrapping. */
  result(call: ToolCall, request: Json): string;
}

interface Reply {
  type: string;
  body: string;
}

export function eventStream(events: Json[]): Reply {
  const frame = (event: Json) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
  return { type: "text/event-stream", body: events.map(frame).join("") };
}

function send(response: ServerResponse, { type, body }: Reply) {
  response.writeHead(200, { "content-type": type }).end(body);
}

export class Model {
  url = "";
  /** The bytes of the last result's text. */
  lastSize = 0;
  private readonly events = new EventEmitter().on("error", () => {});
  private readonly turns = on(this.events, "turn");
  private current?: { request: Json; response: ServerResponse };
  private calls = 0;

  private constructor(private readonly dialect: Dialect) {}

  static async start(sandbox: Sandbox, dialect: Dialect) {
    const model = new Model(dialect);
    model.url = await serve(sandbox, (request, response) =>
      model.receive(request, response).catch((error) => {
        response.destroy();
        model.fail(error);
      }),
    );
    return model;
  }

  private async receive(incoming: IncomingMessage, response: ServerResponse) {
    if (incoming.method !== "POST") return void response.writeHead(404).end();
    const request = await json(incoming);
    const aside = this.dialect.aside?.(request);
    if (aside) send(response, aside);
    else this.events.emit("turn", { request, response });
  }

  /** Resolves to the request that the host is waiting on. */
  async prompt() {
    this.current ??= (await this.turns.next()).value[0];
    return this.current!.request;
  }

  private async reply(make: (request: Json) => Reply) {
    const reply = make(await this.prompt());
    send(this.current!.response, reply);
    this.current = undefined;
  }

  /** Calls a tool through the host, and resolves to the JSON that the host hands back. */
  async call(tool: string, args: object) {
    const call = { id: `call_${++this.calls}`, tool, args };
    const lookUp = this.dialect.lookUp?.(call, await this.prompt());
    if (lookUp) await this.reply(() => lookUp);
    await this.reply((request) => this.dialect.call(call, request));
    const text = this.dialect.result(call, await this.prompt());
    this.lastSize = Buffer.byteLength(text);
    try {
      return JSON.parse(text);
    } catch {
      throw new Error(`The host did not hand over the result of ${tool} whole:\n${text}`);
    }
  }

  /** Ends the turn. */
  say(text: string) {
    return this.reply(() => this.dialect.say(text));
  }

  /** Rejects whatever is waiting for the host. */
  fail(error: Error) {
    this.events.emit("error", error);
  }
}
