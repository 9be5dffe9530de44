import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { canMount, mountDisk } from "../support/disk.ts";
import { filesIn } from "../support/files.ts";
import { scriptedModel } from "../support/model.ts";
import { daemonsIn } from "../support/processes.ts";
import { keywordsOnly, rh } from "../support/rh.ts";
import { fixture, type Sandbox } from "../support/sandbox.ts";
import { answeringAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";

const fingerprint = (folder: string) => ({
  entries: readdirSync(folder, { recursive: true }).toSorted(),
  changedAt: statSync(folder).ctimeMs,
  files: filesIn(folder).map((name) => createHash("sha256").update(readFileSync(join(folder, name))).digest("hex")),
});

/** A backup whose daemon would have work to do: an ask for a responder, and watched files that have gone. */
async function backupWithWork(sandbox: Sandbox) {
  keywordsOnly(sandbox);
  const model = await scriptedModel(sandbox);
  for (const name of ["a", "b"]) sandbox.write(`notes/${name}.txt`, `walrus ${name}`);
  await rh(sandbox, "ingest", "notes", "--watch", "--wait");
  await sandbox.ctl("responder", "add", "paid", "--url", model.url, "--model", "tiny");
  const { hole_id } = await sandbox.api("POST", "/holes", { file_path: sandbox.write("tides.md", "# Tides\n\nThe Moon pulls.") });
  await sandbox.ask(hole_id, "Why?");
  await model.next();
  const { path } = await sandbox.ctl("backup", "backup");
  await sandbox.ctl("stop");
  rmSync(join(sandbox.home, "notes/a.txt"));
  sandbox.write("tides.md", "Rewritten.");
  return { path, model };
}

const places = {
  "where it was written": (_: Sandbox, path: string) => path,
  "that was moved": (_: Sandbox, path: string) => (renameSync(path, `${path}-moved`), `${path}-moved`),
  "that is a plain copy": ({ dir }: Sandbox, path: string) => (cpSync(dir, `${path}-copy`, { recursive: true }), `${path}-copy`),
  "that is a plain copy made under the release": ({ dir }: Sandbox, path: string) => {
    const { dir: _, ...lastRun } = JSON.parse(readFileSync(join(dir, "daemon.json"), "utf8"));
    cpSync(dir, `${path}-copy`, { recursive: true });
    writeFileSync(`${path}-copy/daemon.json`, JSON.stringify(lastRun));
    return `${path}-copy`;
  },
};
for (const [where, place] of Object.entries(places)) {
  test(`looking into a backup ${where} changes and spends nothing`, async ({ sandbox }) => {
    const { path, model } = await backupWithWork(sandbox);
    const dir = place(sandbox, path);
    sandbox.cleanups.push(() => daemonsIn(dir).forEach(({ pid }) => process.kill(pid)));
    const before = fingerprint(dir);
    expect((await sandbox.ctl("--dir", dir, "list")).holes).toMatchObject([{ title: "Tides", node_count: 2 }]);
    expect((await sandbox.ctl("--dir", dir, "search", "moon")).hits).toHaveLength(1);
    expect((await sandbox.run("rabbitholectl", ["--dir", dir, "export", "Tides", "--format", "markdown", "-o", "-"])).stdout).toContain("The Moon pulls.");
    if (!where.endsWith("release")) {
      const { stdout, stderr } = await sandbox.run("rabbitholectl", ["--dir", dir, "resume"]);
      expect([stdout, stderr]).toEqual([expect.stringContaining("#code="), expect.stringContaining("only for reading")]);
    }
    expect((await rh(sandbox, "--dir", dir, "recall", "walrus")).hits).toHaveLength(2);
    expect(await sandbox.ctl("--dir", dir, "stop")).toMatchObject({ stopped: true });
    expect(fingerprint(dir)).toEqual(before);
    expect(model.turns).toHaveLength(1);
  });
}

test("a backup refuses changes by every door, until a copy of it is put to use", async ({ sandbox }) => {
  const { path, model } = await backupWithWork(sandbox);
  const before = fingerprint(path);
  const env = { RABBITHOLE_DIR: path };
  for (const command of [["ask", "Tides", "More?"], ["delete", "Tides"], ["erase", "Tides", "--yes"], ["open", "tides.md"]]) {
    await expect(sandbox.ctlWith({ env }, ...command)).rejects.toThrow(/is a backup.*copy it/);
  }
  await expect(rh(sandbox, "--dir", path, "forget", "notes")).rejects.toThrow(/is a backup/);
  const agent = await sandbox.agent({ env });
  expect((await agent.call("list_rabbitholes")).holes).toHaveLength(1);
  await expect(agent.open({ title: "New", content: "Text" })).rejects.toThrow(/is a backup/);
  expect(fingerprint(path)).toEqual(before);

  sandbox.dir = `${path}-restored`;
  cpSync(path, sandbox.dir, { recursive: true });
  await sandbox.ctl("--dir", sandbox.dir, "list");
  const { pid } = await sandbox.ctl("--dir", sandbox.dir, "start");
  // The daemon that only looked has nothing more to show.
  await expect.poll(() => daemonsIn(sandbox.dir)).toMatchObject([{ pid }]);
  expect((await model.next()).prompt).toContain("Why?");
  expect(await sandbox.ctl("--dir", sandbox.dir, "resume")).toMatchObject({ url: expect.stringContaining((await sandbox.ctl("--dir", sandbox.dir, "start")).url) });

  rmSync(path, { recursive: true });
  await expect.poll(() => daemonsIn(path)).toEqual([]);
});

test("a backup that the release wrote is read without being migrated", async ({ sandbox }) => {
  const dir = join(sandbox.home, "old backup");
  cpSync(fixture("releases/0.1.0/folder"), dir, { recursive: true });
  const before = fingerprint(dir);
  await sandbox.ctl("--dir", dir, "export", "kept", "-o", "kept.rabbithole");
  await sandbox.ctl("--dir", dir, "stop");
  expect(fingerprint(dir)).toEqual(before);
  expect((await sandbox.ctl("import", "kept.rabbithole")).holes).toHaveLength(1);
});

test("a backup taken in mid-answer opens whole", async ({ sandbox }) => {
  const { hole_id, node_id, agent, request } = await answeringAgent(sandbox);
  const png = fixture("sources/error-curve.png");
  await agent.chunk(request, "So far", { assets: [{ name: "a.png", file_path: png }] });
  const { path } = await sandbox.ctl("backup", "my backup");
  await expect(sandbox.ctl("backup", "my backup")).rejects.toThrow(/not empty/);
  await agent.kill();
  await sandbox.ctl("stop");

  execFileSync("sh", ["-c", 'mv ~/.rabbithole ~/.rabbithole.old && cp -R "$0" ~/.rabbithole', path], { env: sandbox.env });
  await sandbox.ctl("start");
  expect((await sandbox.card(hole_id, node_id)).markdown).toBe("So far");
  expect((await sandbox.request("GET", `/holes/${hole_id}/assets/a.png`)).bytes).toEqual(readFileSync(png));
});

test.runIf(canMount)("a backup can fill a disk of its own, and leaves nothing on one that is too small", async ({ sandbox }) => {
  const disk = await mountDisk(sandbox, "stick", "2m");
  mkdirSync(join(disk.fromOutside, "lost+found"));
  await sandbox.ctlWith(disk.inside, "start");
  const { hole_id } = await sandbox.hole();
  await sandbox.ctl("backup", disk.path);
  expect(readdirSync(disk.fromOutside)).toEqual(expect.arrayContaining(["rabbithole.db", "files"]));

  await sandbox.api("PUT", `/holes/${hole_id}/assets/big.png`, Buffer.alloc(3 << 20, 1));
  const before = readdirSync(disk.fromOutside);
  await expect(sandbox.ctl("backup", join(disk.path, "second"))).rejects.toThrow(/No backup was made.*No space/);
  expect(readdirSync(disk.fromOutside)).toEqual(before);
});

test("a damaged library is left out of a backup, with a word", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  await rh(sandbox, "ingest", sandbox.write("a.txt", "walrus"), "--wait");
  await sandbox.hole();
  await sandbox.ctl("stop");
  writeFileSync(join(sandbox.dir, "library.db"), Buffer.alloc(65_536, "junk"));
  const { path, warnings } = await sandbox.ctl("backup");
  expect(warnings).toEqual([expect.stringMatching(/library was left out.*damaged/)]);
  expect((await sandbox.ctl("--dir", path, "list")).holes).toHaveLength(1);
  await sandbox.ctl("--dir", path, "stop");
});

test("what a killed backup left is in plain sight, and goes at the next start", async ({ sandbox }) => {
  await sandbox.hole();
  // Copying a pipe waits for ever.
  const pipe = join(sandbox.dir, "files/pipe");
  execFileSync("mkfifo", [pipe]);
  const folder = join(sandbox.home, "backups/today");
  const killed = sandbox.request("POST", "/backups", { body: { path: folder } }).catch(() => "killed");
  await expect.poll(() => existsSync(join(folder, "unfinished-backup/files/pipe"))).toBe(true);
  await sandbox.killDaemon();
  expect(await killed).toBe("killed");
  expect([readdirSync(join(folder, "..")), readdirSync(folder)]).toEqual([["today"], ["unfinished-backup"]]);

  rmSync(pipe);
  await sandbox.ctl("start");
  expect(readdirSync(folder)).toEqual([]);
  expect(await sandbox.ctl("backup", folder)).toEqual({ path: folder });
});
