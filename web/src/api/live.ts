import { effect, signal } from "@preact/signals";
import { API_ROOT, request } from "./client";
import { credential } from "./credential";
import type { DaemonMessage, TabMessage } from "./types";

const FIRST_RETRY_MS = 150;
const LONGEST_RETRY_MS = 2000;
const ACTIVE_EVERY_MS = 60_000;

export type Connection = "connecting" | "open" | "lost";

interface Watcher {
  holeId: string | null;
  onMessage: (message: DaemonMessage) => void;
  /** Until the daemon confirms, messages belong to whatever was watched before. */
  confirmed: boolean;
}

/** The tab's one WebSocket. It reconnects by itself and watches one hole, or the list, at a time. */
export class Live {
  readonly connection = signal<Connection>("connecting");
  #socket: WebSocket | undefined;
  #watcher: Watcher | undefined;
  #retryMs = FIRST_RETRY_MS;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #lastActive = -Infinity;

  constructor() {
    effect(() => {
      if (credential.value) this.#connect();
    });
    // Timers crawl in a hidden tab, so try at once when the person comes back.
    document.addEventListener("visibilitychange", () => this.#connect());
    for (const type of ["pointerdown", "keydown", "wheel"]) {
      addEventListener(type, () => this.#reportActive(), { capture: true, passive: true });
    }
  }

  /** Replaces the last watcher. Returns a function that ends this one. */
  watch(holeId: string | null, onMessage: Watcher["onMessage"]): () => void {
    const watcher = { holeId, onMessage, confirmed: false };
    this.#watcher = watcher;
    this.#send({ type: "watch", hole_id: holeId });
    return () => {
      if (this.#watcher === watcher) this.#watcher = undefined;
    };
  }

  #connect(): void {
    const secret = credential.peek();
    if (this.#socket || !secret) return;
    clearTimeout(this.#retry);
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${API_ROOT}/live`, ["rabbithole", secret]);
    this.#socket = socket;
    socket.addEventListener("open", () => {
      this.#retryMs = FIRST_RETRY_MS;
      this.connection.value = "open";
      if (this.#watcher) this.#send({ type: "watch", hole_id: this.#watcher.holeId });
    });
    socket.addEventListener("message", ({ data }) => this.#receive(JSON.parse(data)));
    socket.addEventListener("close", () => this.#reconnect());
  }

  #reconnect(): void {
    // A refused handshake looks like any other failure, but a request can tell that we are signed out.
    if (this.connection.peek() !== "open") request("GET", "/status").catch(() => undefined);
    this.#socket = undefined;
    this.connection.value = "lost";
    this.#retry = setTimeout(() => this.#connect(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 1.5, LONGEST_RETRY_MS);
  }

  #receive(message: DaemonMessage): void {
    const watcher = this.#watcher;
    if (!watcher) return;
    if (message.type === "watching") watcher.confirmed = (message.hole_id ?? null) === watcher.holeId;
    if (watcher.confirmed) watcher.onMessage(message);
  }

  #reportActive(): void {
    const now = Date.now();
    if (now - this.#lastActive >= ACTIVE_EVERY_MS && this.#send({ type: "active" })) this.#lastActive = now;
  }

  #send(message: TabMessage): boolean {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }
}
