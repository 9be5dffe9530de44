// A small disk of a test's own: a tmpfs in a mount namespace, where the sandbox's programs then run.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binaries, type Sandbox } from "./sandbox.ts";

export const canMount = spawnSync("unshare", ["-Urm", "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

export async function mountDisk(sandbox: Sandbox, name: string, size = "64m") {
  const path = join(sandbox.home, name);
  mkdirSync(path);
  const holder = spawn("unshare", ["-Urm", "sh", "-c", `mount -t tmpfs -o size=${size} none "$0" && echo && cat`, path]);
  sandbox.cleanups.push(() => holder.kill("SIGKILL"));
  await once(holder.stdout, "data");
  for (const program of ["rabbitholectl", "rh"]) {
    const enter = `nsenter -t ${holder.pid} -U -m --preserve-credentials`;
    sandbox.write(`inside/${program}`, `#!/bin/sh\nexec ${enter} "${join(binaries, program)}" "$@"\n`, 0o755);
  }
  const fromOutside = `/proc/${holder.pid}/root${path}`;
  let fillings = 0;
  return {
    path,
    /** The disk as the test itself reaches it. */
    fromOutside,
    /** Options for running a program where it sees the disk. */
    inside: { binaries: join(sandbox.home, "inside") },
    fill() {
      try {
        writeFileSync(join(fromOutside, `filling-${++fillings}`), Buffer.alloc(80 << 20));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "ENOSPC") return;
      }
      throw new Error("The disk did not fill");
    },
  };
}
