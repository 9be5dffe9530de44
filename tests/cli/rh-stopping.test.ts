// Taking work and text back from the library, through `rh`.

import { cpSync } from "node:fs";
import { canMount, mountDisk } from "../support/disk.ts";
import { filesHolding } from "../support/files.ts";
import { documents, keywordsOnly, rh } from "../support/rh.ts";
import { fixture } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";

test("cancel ends a job for whoever waits on it, and a kill does not bring it back", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  let [requests, hangUps] = [0, 0];
  const site = await serve(sandbox, (_, response) => response.on("close", () => hangUps++) && requests++);
  const waiting = sandbox.run("rh", ["ingest", site, "--wait", "--job-id", "slow"]);
  await expect.poll(() => requests).toBe(1);
  const cancelled = await rh(sandbox, "cancel", "slow");
  expect(cancelled).toMatchObject({ jobId: "slow", status: "cancelled" });
  expect(await waiting).toMatchObject({ code: 1, stderr: "rh: The job was cancelled.\n" });
  await expect.poll(() => hangUps).toBe(1);

  await sandbox.killDaemon();
  await rh(sandbox, "ingest", sandbox.write("a.md", "walrus"), "--wait");
  expect([documents((await sandbox.run("rh", ["status", "slow"])).stdout), requests]).toEqual([[cancelled], 1]);
  expect(await sandbox.run("rh", ["cancel", "other"])).toMatchObject({ code: 1, stderr: expect.stringContaining("no job “other”") });
});

test("forget leaves no byte of the text in the state folder, whichever version stored it", async ({ sandbox }) => {
  cpSync(fixture("releases/0.1.0/folder/library.db"), `${sandbox.dir}/library.db`);
  keywordsOnly(sandbox);
  const [released] = (await rh(sandbox, "list")).documents;
  for (const draft of ["Qzxold", "Qzxnew"]) await rh(sandbox, "ingest", sandbox.write("qzx.md", `# ${draft}\n\nSome text.`), "--wait");
  for (const [what, word] of [[released.source, "brest"], ["qzx.md", "qzx"]]) {
    expect(filesHolding(sandbox.dir, word)).not.toEqual([]);
    expect(await rh(sandbox, "forget", what)).toEqual({ documents: 1, unwatchedFolders: [] });
    expect(filesHolding(sandbox.dir, word)).toEqual([]);
  }
});

test.runIf(canMount)("forget works on a full disk", async ({ sandbox }) => {
  const disk = await mountDisk(sandbox, "disk");
  sandbox.dir = sandbox.env.RABBITHOLE_DIR = `${disk.path}/state`;
  sandbox.write(`${disk.fromOutside}/state/config.toml`, "library.download = false");
  const run = (...args: string[]) => sandbox.run("rh", args, disk.inside);
  await run("ingest", sandbox.write("a.md", "qzxword"), "--wait");
  await sandbox.ctlWith(disk.inside, "stop");
  disk.fill();
  expect(await run("forget", "a.md")).toMatchObject({ code: 0 });
  expect(filesHolding(`${disk.fromOutside}/state`, "qzx")).toEqual([]);
  await sandbox.ctlWith(disk.inside, "stop");
});
