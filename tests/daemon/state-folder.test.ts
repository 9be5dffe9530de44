// The folder under a running daemon: deleted, moved or full.

import { randomBytes } from "node:crypto";
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { canMount, mountDisk } from "../support/disk.ts";
import { filesHolding } from "../support/files.ts";
import { request } from "../support/http.ts";
import { processes } from "../support/processes.ts";
import { keywordsOnly, rh } from "../support/rh.ts";
import { listeningAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";

const ends = (pid: number) => expect.poll(() => processes().some((process) => process.pid === pid)).toBe(false);

const mishaps = {
  deleted: (dir: string) => rmSync(dir, { recursive: true }),
  moved: (dir: string) => renameSync(dir, `${dir}.old`),
};
for (const [name, mishap] of Object.entries(mishaps)) {
  test(`a daemon whose folder is ${name} ends, and no waiting shim makes the folder again`, async ({ sandbox }) => {
    const { event } = await listeningAgent(sandbox);
    const { pid } = await sandbox.ctl("status");
    mishap(sandbox.dir);
    expect(await event).toMatchObject({ status: "session_closed", reason: "stopped" });
    await ends(pid);
    expect(existsSync(sandbox.dir)).toBe(false);
  });
}

test("one that hears of no move acknowledges nothing, and leaves its successor alone", async ({ sandbox }) => {
  sandbox.dir = sandbox.env.RABBITHOLE_DIR = join(sandbox.home, "above/state");
  const { hole_id } = await sandbox.hole();
  const link = new URL(await sandbox.link());
  const port = { host: link.hostname, port: link.port };
  const { credential } = (await request(port, "POST", "/api/v1/sign-in", { body: { code: link.hash.split("=")[1] } })).json;
  const { pid } = await sandbox.ctl("status");
  renameSync(join(sandbox.home, "above"), join(sandbox.home, "elsewhere"));
  const successor = await sandbox.ctl("start");

  const ask = { body: { question: "Lost?" }, headers: { authorization: `Bearer ${credential}` } };
  expect(await request(port, "POST", `/api/v1/holes/${hole_id}/asks`, ask).then(({ status }) => status, () => 503)).toBe(503);
  await ends(pid);
  expect(await sandbox.ctl("status")).toMatchObject({ running: true, pid: successor.pid });
  sandbox.cleanups.push(() => process.kill(successor.pid));
  sandbox.dir = sandbox.env.RABBITHOLE_DIR = join(sandbox.home, "elsewhere/state");
  expect((await sandbox.ctl("list")).holes).toMatchObject([{ hole_id, node_count: 1 }]);
});

test("a daemon whose socket or lock is deleted gives way to a new one", async ({ sandbox }) => {
  await sandbox.hole();
  for (const name of ["daemon.sock", "daemon.lock"]) {
    const { pid } = await sandbox.ctl("status");
    rmSync(join(sandbox.dir, name));
    await ends(pid);
    expect((await sandbox.ctl("list")).holes).toHaveLength(1);
  }
});

test("a library that is deleted while open takes no more", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  await rh(sandbox, "ingest", sandbox.write("a.txt", "walrus"), "--wait");
  rmSync(join(sandbox.dir, "library.db"));
  await expect(rh(sandbox, "ingest", sandbox.write("b.txt", "narwhal"))).rejects.toThrow(/moved or deleted.*restart/);
});

test.runIf(canMount)("on a full disk the daemon starts, and a person can read, sign in, back up and erase", async ({ sandbox }) => {
  const disk = await mountDisk(sandbox, "disk");
  sandbox.dir = sandbox.env.RABBITHOLE_DIR = join(disk.path, "state");
  const ctl = (...args: string[]) => sandbox.ctlWith(disk.inside, ...args);
  const open = (title: string, input: string) => sandbox.ctlWith({ ...disk.inside, input }, "open", "-", "--title", title);
  await open("Small", "Tides follow the Moon.");
  await open("Large", `zymurgy ${randomBytes(4 << 20).toString("hex")}`);
  await ctl("search", "zymurgy");
  await ctl("stop");
  disk.fill();

  expect((await ctl("list")).holes).toHaveLength(2);
  expect((await ctl("search", "moon")).hits).toHaveLength(1);
  await expect(ctl("ask", "Small", "Room?")).rejects.toThrow(/could not save.*disk has room/);
  await ctl("backup", join(sandbox.home, "backup"));
  const link = new URL((await ctl("resume", "Small")).url);
  const signIn = { body: { code: link.hash.split("=")[1] } };
  expect((await request({ host: link.hostname, port: link.port }, "POST", "/api/v1/sign-in", signIn)).status).toBe(200);

  disk.fill();
  expect(await ctl("erase", "Large", "--yes")).toEqual({ erased: [expect.any(String)] });
  expect(filesHolding(join(disk.fromOutside, "state"), "zymurgy")).toEqual([]);
  expect(statSync(join(disk.fromOutside, "state/rabbithole.db")).size).toBeLessThan(1 << 20);
  await ctl("ask", "Small", "Room?");
  await ctl("stop");
});
