// The service's files, and what happens with a scripted manager or none.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { keywordsOnly } from "../support/rh.ts";
import { binaries, fixture } from "../support/sandbox.ts";
import { listeningAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";
import { AWKWARD, copyPrograms } from "./copies.ts";
import { parsePlist, scriptedLaunchctl, scriptedSystemctl } from "./managers.ts";

const UNIT = ".config/systemd/user/rabbithole.service";
const NO_BUS = `*) echo "Failed to connect to bus: No medium found" >&2; exit 1;;`;
const printed = async (sandbox, options = {}) => (await sandbox.run("rabbitholectl", ["service", "install", "--print"], options)).stdout;

test("systemd-analyze finds nothing wrong with the unit", async ({ sandbox, skip }) => {
  skip(!!spawnSync("systemd-analyze", ["--version"]).error, "systemd-analyze is not installed");
  for (const name of ["with spaces", AWKWARD]) {
    const options = { binaries: copyPrograms(sandbox, name, ["rabbitholed", "rabbitholectl"]), env: { RABBITHOLE_DIR: join(sandbox.home, name) } };
    const unit = sandbox.write("units/rabbithole.service", await printed(sandbox, options));
    const env = { ...sandbox.env, XDG_RUNTIME_DIR: sandbox.home };
    expect(spawnSync("systemd-analyze", ["verify", "--user", "--man=no", unit], { env, encoding: "utf8" })).toMatchObject({ status: 0, stderr: "" });
  }
  expect(existsSync(join(sandbox.home, ".config"))).toBe(false);
});

test("launchd: the plist parses, and the daemon is taken over, stopped and started through launchctl", async ({ sandbox }) => {
  const calls = scriptedLaunchctl(sandbox);
  sandbox.dir = sandbox.env.RABBITHOLE_DIR = join(sandbox.home, AWKWARD);
  const { hole_id } = await sandbox.hole();
  const agent = await sandbox.agent();
  const event = agent.listen(hole_id);
  await expect.poll(() => sandbox.ctl("status")).toMatchObject({ agents: 1 });
  const { file, name, ...installed } = await sandbox.ctl("service", "install");
  expect(installed).toMatchObject({ manager: "launchd", state: "running", enabled: true, managed: true });
  expect(sandbox.log()).not.toContain("WARN");
  expect(file).toBe(join(sandbox.home, `Library/LaunchAgents/${name}.plist`));
  expect(parsePlist(readFileSync(file, "utf8"))).toMatchObject({
    Label: name,
    ProgramArguments: [join(binaries, "rabbitholed"), "--dir", sandbox.dir],
    EnvironmentVariables: { PATH: sandbox.env.PATH },
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
  });

  await sandbox.killDaemon();
  await sandbox.ctl("ask", hole_id, "Still there?");
  expect(await event).toMatchObject({ question: "Still there?" });
  expect(await sandbox.ctl("service", "status")).toMatchObject({ managed: true });
  await sandbox.ctl("stop");
  expect(calls().findLast((call) => !call.startsWith("print"))).toMatch(/^bootout gui\//);
  await agent.call("list_rabbitholes");
  expect(await sandbox.ctl("service", "status")).toMatchObject({ managed: true });

  await sandbox.ctl("service", "uninstall");
  expect([existsSync(file), (await sandbox.ctl("status")).running]).toEqual([false, false]);
  expect((await sandbox.ctl("list")).holes).toMatchObject([{ hole_id }]);
});

test("with no manager, install says so and changes nothing", async ({ sandbox }) => {
  const { pid } = await sandbox.ctl("start");
  for (const arrange of [() => (sandbox.env.PATH = sandbox.home), () => scriptedSystemctl(sandbox, NO_BUS)]) {
    arrange();
    await expect(sandbox.ctl("service", "install")).rejects.toThrow(/no service manager.*starts when something needs it/);
    expect(await sandbox.ctl("service", "status")).toMatchObject({ manager: null, installed: false, running: true, pid });
    expect(await sandbox.ctl("service", "uninstall")).toEqual({ installed: false, removed: false });
  }
});

test("an install that fails is undone, and a blocked call carries on", async ({ sandbox }) => {
  const { hole_id, event } = await listeningAgent(sandbox);
  for (const arms of [`enable) echo "Unit is masked." >&2; exit 1;;`, `start) echo "Job failed." >&2; exit 1;;`, ""]) {
    scriptedSystemctl(sandbox, arms);
    await expect(sandbox.ctl("service", "install")).rejects.toThrow(/not installed \(.*(masked|Job failed|ended while starting)/);
    expect(await sandbox.ctl("service", "status")).toMatchObject({ installed: false, running: true });
  }
  await sandbox.ask(hole_id, "Still there?");
  expect(await event).toMatchObject({ question: "Still there?" });
});

test.for([
  ["is unreachable", NO_BUS],
  ["starts nothing", ""],
  ["hangs", "start) exec /bin/sleep 600;;"],
])("when the manager %s, a shim starts the daemon itself", async ([, arms], { sandbox }) => {
  const calls = scriptedSystemctl(sandbox, arms);
  const unit = sandbox.write(UNIT, await printed(sandbox));
  const agent = await sandbox.agent();
  expect(await agent.call("list_rabbitholes")).toEqual({ holes: [] });
  expect(calls()).toContain("--user start rabbithole.service");
  await expect.poll(() => agent.stderr).toMatch(/systemd did not start the daemon/);
  expect((await sandbox.ctl("doctor")).checks).toContainEqual(expect.objectContaining({ name: "service", status: "warning" }));
  await sandbox.ctl("service", "uninstall");
  expect([existsSync(unit), (await sandbox.ctl("status")).running]).toEqual([false, true]);
});

test("a link to the folder shares its service, and a copy of it does not", async ({ sandbox }) => {
  scriptedLaunchctl(sandbox);
  await sandbox.ctl("service", "install");
  await sandbox.ctl("stop");
  symlinkSync(sandbox.dir, join(sandbox.home, "link"));
  cpSync(sandbox.dir, join(sandbox.home, "copy"), { recursive: true });
  expect(await sandbox.ctl("--dir", "link", "service", "status")).toMatchObject({ installed: true });
  expect(await sandbox.ctl("--dir", "copy", "service", "uninstall")).toMatchObject({ removed: false });
  await expect(sandbox.ctl("--dir", "two\nlines", "service", "install")).rejects.toThrow(/cannot hold\. Rename it/);
});

test("a service's children get daemon.env and none of the manager's variables, and keys stay out of its file", async ({ sandbox }) => {
  scriptedLaunchctl(sandbox);
  sandbox.write(".rabbithole/daemon.env", '\ufeff# Keys\r\nexport OPENAI_API_KEY="from the=file"\r\n\r\nOTHER=1');
  const env = { OPENAI_API_KEY: "secret-one", ANTHROPIC_API_KEY: "secret-two" };
  const { stdout, stderr } = await sandbox.run("rabbitholectl", ["service", "install", "--json"], { env });
  expect(stderr).toMatch(/does not get this shell's ANTHROPIC_API_KEY\. .*daemon\.env/);
  expect(stderr + readFileSync(JSON.parse(stdout).file, "utf8")).not.toContain("secret");
  await sandbox.ctl("service", "uninstall");

  keywordsOnly(sandbox);
  const inherited = { NOTIFY_SOCKET: join(sandbox.home, "notify"), RABBITHOLE_SERVICE: "1" };
  const daemon = sandbox.spawn("rabbitholed", [], { env: inherited });
  await expect.poll(() => sandbox.ctl("status")).toMatchObject({ pid: daemon.pid });
  sandbox.write("tools/tesseract", '#!/bin/sh\necho "$OPENAI_API_KEY|$OTHER|$NOTIFY_SOCKET|$RABBITHOLE_SERVICE" > "$HOME/seen"\n', 0o755);
  await sandbox.run("rh", ["ingest", "--wait", fixture("documents/chart.png")]);
  expect(readFileSync(join(sandbox.home, "seen"), "utf8")).toBe("from the=file|1||\n");
  expect(sandbox.log()).toContain("systemd could not be told");

  await sandbox.run("rabbitholectl", ["restart"], { env: inherited });
  expect(sandbox.log().match(/systemd could not be told/g)).toHaveLength(1);
});
