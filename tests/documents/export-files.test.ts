// What an export does to the files that are there.

import { execFile } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { filesIn } from "../support/files.ts";
import { binaries, type Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";
import { exported } from "./helpers.ts";

/** Runs `rabbitholectl "$@"` as part of a shell command. */
const inShell = (sandbox: Sandbox, command: string, ...args: string[]) =>
  promisify(execFile)("sh", ["-c", command, join(binaries, "rabbitholectl"), ...args], { env: sandbox.env, cwd: sandbox.home });

test("an export that runs out of room leaves the one that was there, and nothing else", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const formats = ["rabbithole", "html", "markdown", "obsidian"];
  for (const format of formats) await exported(sandbox, hole_id, format);
  const out = join(sandbox.home, "out");
  const contents = () => [readdirSync(out, { recursive: true }), filesIn(out).map((name) => readFileSync(join(out, name), "utf8"))];
  const before = contents();

  await sandbox.api("POST", `/holes/${hole_id}/nodes`, { title: "Small", content: "It fits." });
  await sandbox.api("POST", `/holes/${hole_id}/nodes`, { title: "Large", content: "It does not. ".repeat(10_000) });
  for (const format of formats) {
    for (const path of [`out/${format}`, "out/new/folder/export"]) {
      const run = inShell(sandbox, 'ulimit -f 64 && exec "$0" "$@"', "export", hole_id, "--format", format, "--force", "-o", path);
      await expect(run).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining("was not written") });
    }
  }
  expect(contents()).toEqual(before);
});

test("an export keeps a file's mode and a link to it, follows the umask, and can go down a pipe", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole("The words.");
  const exportTo = (command: string) => inShell(sandbox, command, "export", hole_id, "--format", "markdown", "-o");
  const [real, link] = [sandbox.write("real.md", "Old", 0o600), join(sandbox.home, "link.md")];
  symlinkSync(real, link);
  await exportTo('"$0" "$@" link.md && umask 027 && "$0" "$@" new.md');
  expect([lstatSync(link).isSymbolicLink(), readFileSync(real, "utf8")]).toEqual([true, expect.stringContaining("The words.")]);
  expect([real, join(sandbox.home, "new.md")].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o640]);
  expect((await exportTo('"$0" "$@" /dev/stdout | cat')).stdout).toContain("The words.");
});
