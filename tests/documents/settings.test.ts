import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

/** Shows `link_lifetime_seconds` at work: at 0, a link has expired by the time it is used. */
async function linksWork(sandbox: Sandbox) {
  const [, code] = (await sandbox.link()).split("#code=");
  return (await sandbox.request("POST", "/sign-in", { body: { code } })).status === 200;
}

test("config.toml reloads, and a bad edit keeps the last good settings, even over a restart", async ({ sandbox }) => {
  expect(await linksWork(sandbox)).toBe(true);
  sandbox.configure({ link_lifetime_seconds: 0 });
  await expect.poll(() => linksWork(sandbox)).toBe(false);

  sandbox.write(join(sandbox.dir, "config.toml"), "# Mine\nlink_lifetime_seconds = = 60\n");
  await expect.poll(() => sandbox.log()).toMatch(/last good settings stay: line 2/);
  expect(await linksWork(sandbox)).toBe(false);
  await sandbox.ctl("stop");
  await sandbox.ctl("start");
  expect(await linksWork(sandbox)).toBe(false);

  sandbox.configure({ link_lifetime_seconds: 60 });
  await expect.poll(() => linksWork(sandbox)).toBe(true);
});

test("a config.toml that is a link reloads when its target changes", async ({ sandbox }) => {
  mkdirSync(sandbox.dir);
  symlinkSync(sandbox.write("dotfiles/rabbithole.toml", ""), join(sandbox.dir, "config.toml"));
  expect(await linksWork(sandbox)).toBe(true);
  sandbox.write("dotfiles/rabbithole.toml", "link_lifetime_seconds = 0\n");
  await expect.poll(() => linksWork(sandbox)).toBe(false);
});
