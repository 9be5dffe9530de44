// What the outbox and the feed use of a browser, with a daemon that a test plays. Import it first: modules listen as they load.
import { afterEach, beforeEach, vi } from "vitest";
import type { ApiError, DaemonMessage, ErrorCode } from "../api/types";

/** A request that waits for the test to answer it. */
interface Exchange {
  /** Such as "POST /holes/hole/asks". */
  line: string;
  body: unknown;
  reply(json?: unknown): Promise<void>;
  refuse(code: ErrorCode, error?: string): Promise<void>;
  /** As when the daemon is down, or its reply is lost. */
  drop(): Promise<void>;
}

/** Those that have not been taken yet. */
export const requests: Exchange[] = [];

/** Lets time pass, and whatever is ready run. */
export async function pass(ms = 0): Promise<void> {
  await vi.advanceTimersByTimeAsync(ms);
}

export async function nextRequest(): Promise<Exchange> {
  await pass();
  const next = requests.shift();
  if (!next) throw new Error("No request was made.");
  return next;
}

function send(url: string, { method, body }: RequestInit): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const settle = async (status: number, json: unknown) => {
      resolve({ ok: status < 300, status, json: async () => json });
      await pass();
    };
    requests.push({
      line: `${method} ${url.replace("/api/v1", "")}`,
      body: typeof body === "string" ? JSON.parse(body) : body,
      reply: (json = {}) => settle(200, json),
      refuse: (code, error = code) => settle(400, { code, error } satisfies ApiError),
      async drop() {
        reject(new TypeError("Failed to fetch"));
        await pass();
      },
    });
  });
}

export class Socket extends EventTarget {
  static readonly OPEN = 1;
  static latest: Socket;
  readyState = 0;

  constructor() {
    super();
    Socket.latest = this;
  }

  send(): void {}

  open(): void {
    this.readyState = Socket.OPEN;
    this.dispatchEvent(new Event("open"));
  }

  close(): void {
    this.readyState = 3;
    this.dispatchEvent(new Event("close"));
  }

  receive(message: DaemonMessage): void {
    this.dispatchEvent(new MessageEvent("message", { data: JSON.stringify(message) }));
  }
}

/** The window of every tab, which a `storage` event reaches only when a test sends one. */
export let tabs = new EventTarget();

function install(): void {
  const items: Record<string, string> = Object.create({
    getItem: (key: string) => items[key] ?? null,
    setItem: (key: string, value: string) => (items[key] = value),
    removeItem: (key: string) => delete items[key],
  });
  let lock: Promise<unknown> = Promise.resolve();
  const request = (_name: string, run: () => unknown) => (lock = lock.then(run, run));
  tabs = new EventTarget();
  requests.length = 0;
  const globals = {
    "fetch": send,
    "WebSocket": Socket,
    localStorage: items,
    navigator: { locks: { request } },
    location: new URL("http://localhost/h/hole"),
    document: new EventTarget(),
    addEventListener: tabs.addEventListener.bind(tabs),
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
}

install();
beforeEach(() => {
  install();
  vi.useFakeTimers();
});
afterEach(() => void vi.clearAllTimers());
