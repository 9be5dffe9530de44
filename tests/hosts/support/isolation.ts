// The hosts call home by default, so they only run where there is nowhere to call.

import { readFileSync } from "node:fs";

export function requireLoopbackOnly() {
  // Unlike `os.networkInterfaces()`, this also lists interfaces that are down for now.
  const rows = readFileSync("/proc/self/net/dev", "utf8").trim().split("\n").slice(2);
  const others = rows.map((row) => row.split(":")[0].trim()).filter((name) => name !== "lo");
  if (others.length > 0) {
    throw new Error(`Refusing to run real hosts with a network (${others.join(", ")}). Use tests/hosts/run.`);
  }
}
