// What WSL and macOS do differently, against scripts that stand in for their programs.

import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { listeningAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";
import { AWKWARD } from "./copies.ts";
import { scriptedLaunchctl } from "./managers.ts";

/** A program that writes its name and arguments to `opened`. */
const opener = (sandbox: Sandbox, name: string, status = 0) =>
  sandbox.write(`tools/${name}`, `#!/bin/sh\nprintf '%s\\n' ${name} "$@" > "$HOME/opened"\nexit ${status}\n`, 0o755);

test.runIf(process.platform === "linux")("in WSL a link opens in Windows' browser, unless BROWSER or SSH says otherwise", async ({ sandbox }) => {
  const wsl = { RABBITHOLE_NO_BROWSER: "", WSL_DISTRO_NAME: "Ubuntu", DISPLAY: ":0", PATH: join(sandbox.home, "tools") };
  const record = join(sandbox.home, "opened");
  const opened = () => expect.poll(() => readFileSync(record, "utf8").trimEnd().split("\n"));
  const resume = (more = {}) => (rmSync(record, { force: true }), sandbox.ctlWith({ env: { ...wsl, ...more } }, "resume"));
  const { hole_id } = await sandbox.hole();
  const [powershell, other] = ["powershell.exe", "other", "xdg-open"].map((name) => opener(sandbox, name));

  expect(await resume()).not.toHaveProperty("tunnel");
  const script = expect.stringMatching(`^Start-Process 'http://127.0.0.1:\\d+/h/${hole_id}#code=\\w+'$`);
  await opened().toEqual(["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", script]);
  expect((await sandbox.run("rabbitholectl", ["doctor"], { env: wsl })).stdout).toContain(`links open with ${powershell}`);
  await resume({ BROWSER: other });
  await opened().toContain("other");
  expect(await resume({ SSH_CONNECTION: "192.0.2.1 50000 192.0.2.7 22" })).toHaveProperty("tunnel");
  expect(existsSync(record)).toBe(false);

  // As when interop is switched off.
  opener(sandbox, "powershell.exe", 1);
  await resume();
  await opened().toContain("xdg-open");
});

test("install.sh names the command that lifts a quarantine, and that command works", async ({ sandbox }) => {
  const folder = join(sandbox.home, AWKWARD);
  cpSync(join(repository, "packaging/tarball"), folder, { recursive: true });
  // Gatekeeper kills a program that has the mark.
  for (const name of ["rabbitholectl", "rh"]) sandbox.write(join(folder, "bin", name), '#!/bin/sh\n[ ! -e "$HOME/mark" ] || kill -9 $$\n', 0o755);
  sandbox.write(join(folder, "share/doc/rabbithole/README"), "");
  sandbox.write("mark", "");
  const xattr = 'case $1 in -p) [ -e "$HOME/mark" ];; -dr) [ -d "$3/bin" ] && rm "$HOME/mark";; esac';
  sandbox.write("tools/xattr", `#!/bin/sh\n[ "$2" = com.apple.quarantine ] && ${xattr}\n`, 0o755);
  const env = { PATH: `${sandbox.home}/tools:${sandbox.env.PATH}` };
  const install = () => sandbox.run("install.sh", ["--prefix", "~/local"], { binaries: folder, env });

  const { code, stderr } = await install();
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^macOS has quarantined/)]);
  expect(await sandbox.run("sh", ["-c", stderr.split("\n")[1]], { binaries: "/bin", env })).toMatchObject({ code: 0 });
  expect(await install()).toMatchObject({ code: 0, stdout: expect.stringContaining("Installed") });
});

test("a detached daemon makes way when its macOS login ends, and one that starts without a login stays", async ({ sandbox }) => {
  const calls = scriptedLaunchctl(sandbox);
  const { hole_id, event } = await listeningAgent(sandbox);
  const { pid } = await sandbox.ctl("status");
  await expect.poll(calls).toContain("managername");
  sandbox.write("logged out", "");
  await expect.poll(() => sandbox.log()).toMatch(/makes way for a new one[^]*no other host can be reached.*service install/);
  expect((await sandbox.ctl("status")).pid).not.toBe(pid);
  await sandbox.ctl("ask", hole_id, "Still there?");
  expect(await event).toMatchObject({ question: "Still there?" });
});

test("launchd: a job that lingers after bootout is waited for", async ({ sandbox }) => {
  scriptedLaunchctl(sandbox);
  await sandbox.ctl("service", "install");
  // A file that has changed is booted out and in again.
  const changed = { env: { PATH: `${sandbox.env.PATH}:/nowhere` } };
  expect(await sandbox.ctlWith(changed, "service", "install")).toMatchObject({ managed: true });
  await sandbox.run("launchctl", ["bootout", `gui/${process.getuid!()}/rabbithole`], { binaries: sandbox.env.PATH });
  await expect.poll(() => sandbox.ctl("status")).toMatchObject({ running: false });
  expect(await sandbox.run("rabbitholectl", ["start"])).toMatchObject({ code: 0, stderr: "" });
  expect(await sandbox.ctl("service", "status")).toMatchObject({ managed: true });
});
