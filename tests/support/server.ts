import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Sandbox } from "./sandbox.ts";

/** A scripted outside service on loopback, for as long as the sandbox lasts. Returns its origin. */
export async function serve(sandbox: Sandbox, listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  sandbox.cleanups.push(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const json = (status: number, body: unknown, headers = {}) => (response: ServerResponse) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
