// The outside world of `rh search` and `rh research`, on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { scriptedModel, type Turn } from "../support/model.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { json, serve } from "../support/server.ts";

type Respond = (response: ServerResponse) => unknown;
type Script = (response: ServerResponse, query: string, index: number) => unknown;

export const answering = (urls: string[]) =>
  json(200, { results: urls.map((url) => ({ title: "From the search", url, content: "Only a snippet" })) });

/** SearXNG or Tavily, which differ in where the query is. */
export async function scriptedSearch(sandbox: Sandbox, script: Script) {
  const requests: { url: URL; query: string; headers: IncomingHttpHeaders; body: any }[] = [];
  const url = await serve(sandbox, async (request, response) => {
    const [address, body] = [new URL(request.url!, "http://127.0.0.1"), JSON.parse((await text(request)) || "{}")];
    const query = address.searchParams.get("q") ?? body.query;
    requests.push({ url: address, query, headers: request.headers, body });
    script(response, query, requests.length - 1);
  });
  return { url, requests };
}

export const article = (title: string, ...paragraphs: string[]) =>
  `<!doctype html><title>${title}</title><article>${paragraphs.map((words) => `<p>${words}</p>`).join("")}</article>`;

export async function site(sandbox: Sandbox, pages: Record<string, string | Respond>) {
  const visits: string[] = [];
  const origin = await serve(sandbox, ({ url }, response) => {
    visits.push(url!);
    const page = pages[url!] ?? json(404, {});
    if (typeof page === "string") response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
    else page(response);
  });
  return { origin, visits };
}

export const PAGES = {
  "/bits": article("Bits", "A Bloom filter sets one bit for each hash of a key."),
  "/errors": article("Errors", "A false positive happens when other keys have set all the same bits."),
};

export const saying = (words: string) => (turn: Turn) => turn.say(words).end();

interface World {
  pages?: Record<string, string | Respond>;
  /** By default, every search finds every page. */
  search?: (origin: string) => Script;
  plan?: (turn: Turn) => unknown;
  write?: (turn: Turn) => unknown;
}

/** A site, a SearXNG and a model, and `rh research` set up to use them. */
export async function world(sandbox: Sandbox, { pages = PAGES, search, plan, write }: World = {}) {
  const { origin, visits } = await site(sandbox, pages);
  const searxng = await scriptedSearch(sandbox, search?.(origin) ?? answering(Object.keys(pages).map((path) => origin + path)));
  const model = await scriptedModel(sandbox, (turn) =>
    turn.prompt.includes("<source>")
      ? (write ?? saying("Keys set bits [1], which may collide [2]."))(turn)
      : (plan ?? saying('["bloom bits", "false positive", "bloom hash"]'))(turn),
  );
  const env = { RH_SEARXNG_ENDPOINT: searxng.url, RH_LLM_BASE_URL: model.url, RH_ALLOW_PRIVATE_PAGES: "127.0.0.1" };
  const research = (args: string[] = [], more = {}) =>
    sandbox.run("rh", ["research", "Bloom filters", ...args], { env: { ...env, ...more } });
  return { origin, visits, model, research, queries: () => searxng.requests.map(({ query }) => query).toSorted() };
}

/** Starts a real server on a free port, for as long as the sandbox lasts. Returns its origin once `route` answers. */
export async function startProgram(sandbox: Sandbox, route: string, describe: (port: number) => { command: string[]; env?: object }) {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address() as AddressInfo;
  await once(holder.close(), "close");

  const { command, env } = describe(port);
  const child = spawn(command[0], command.slice(1), { env: { ...sandbox.env, TMPDIR: sandbox.home, ...env }, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(child, "close");
  sandbox.cleanups.push(() => (child.kill("SIGKILL"), ended));
  let log = "";
  child.stderr.on("data", (more) => (log += more));
  const origin = `http://127.0.0.1:${port}`;
  const hasSettled = async () => child.exitCode !== null || (await fetch(origin + route).catch(() => undefined))?.ok;
  await expect.poll(hasSettled, { timeout: 100_000, interval: 100 }).toBe(true);
  expect(child.exitCode, log).toBeNull();
  return origin;
}
