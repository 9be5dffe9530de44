// Plain HTTP, because `fetch` can neither reach a Unix socket nor send a Host of our choosing.

import http from "node:http";

export interface RequestOptions {
  /** Sent as JSON unless it is a Buffer. */
  body?: unknown;
  headers?: Record<string, string>;
}

interface Reply {
  status: number;
  headers: http.IncomingHttpHeaders;
  bytes: Buffer;
  // oxlint-disable-next-line no-explicit-any
  json: any;
}

export function request(target: http.RequestOptions, method: string, path: string, options: RequestOptions = {}) {
  const body = Buffer.isBuffer(options.body) ? options.body : JSON.stringify(options.body);
  return new Promise<Reply>((done, fail) => {
    const sent = http.request({ ...target, method, path, headers: options.headers, agent: false }, (response) => {
      const parts: Buffer[] = [];
      response.on("data", (part) => parts.push(part)).on("error", fail);
      response.on("end", () => {
        const bytes = Buffer.concat(parts);
        const json = response.headers["content-type"] === "application/json" ? JSON.parse(bytes.toString()) : undefined;
        done({ status: response.statusCode ?? 0, headers: response.headers, bytes, json });
      });
    });
    sent.on("error", fail).end(body);
  });
}
