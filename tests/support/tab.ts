// A tab without the browser: the WebSocket that the canvas holds.

import { once } from "node:events";
import { expect } from "vitest";
import WebSocket from "ws";
import type { Change, DaemonMessage, Presence } from "../../web/src/api/types.ts";
import type { Sandbox } from "./sandbox.ts";

export class Tab {
  agents: Presence[] = [];
  readonly changes: (Change & { seq: number })[] = [];
  bytes = 0;

  private constructor(readonly socket: WebSocket) {
    socket.on("error", () => {});
    socket.on("message", (data: Buffer) => {
      const message: DaemonMessage = JSON.parse(data.toString());
      this.bytes += data.length;
      if (message.type === "presence") this.agents = message.agents;
      if (message.type === "change") this.changes.push({ ...message.change, seq: message.seq });
    });
  }

  static async open(sandbox: Sandbox, holeId: string | null) {
    const { socket } = await sandbox.api("GET", "/status");
    const tab = new Tab(new WebSocket(`ws+unix:${socket}:/api/v1/live`));
    sandbox.cleanups.push(() => tab.socket.terminate());
    await once(tab.socket, "open");
    tab.socket.send(JSON.stringify({ type: "watch", hole_id: holeId }));
    await once(tab.socket, "message");
    return tab;
  }

  /** Resolves once this many agents are blocked in a call, ready for an ask. */
  async listening(count = 1) {
    await expect.poll(() => this.agents.filter((agent) => agent.activity === "listening").length).toBe(count);
  }

  async close() {
    this.socket.close(1001);
    await once(this.socket, "close");
  }
}
