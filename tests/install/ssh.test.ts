import { existsSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { binaries } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";
import { scriptedSystemctl } from "./managers.ts";

const { username } = userInfo();
const overSsh = (server = "192.0.2.7 22") => ({ RABBITHOLE_NO_BROWSER: "", SSH_CONNECTION: `192.0.2.1 50000 ${server}` });
const forward = (url: string) => `ssh -N -L ${new URL(url).port}:127.0.0.1:${new URL(url).port}`;
const resume = (sandbox, env) => sandbox.ctlWith({ env }, "resume");

test("over SSH the link comes with its tunnel", async ({ sandbox }) => {
  const { url, tunnel } = await resume(sandbox, overSsh());
  expect(tunnel).toBe(`${forward(url)} ${username}@192.0.2.7`);
  expect((await resume(sandbox, overSsh("2001:db8::7 2222"))).tunnel).toBe(`${forward(url)} -p 2222 ${username}@2001:db8::7`);
  expect((await resume(sandbox, overSsh("a;b 22"))).tunnel).toBe(`${forward(url)} '${username}@a;b'`);
  expect((await resume(sandbox, { SSH_CONNECTION: "odd" })).tunnel).toBe(`${forward(url)} ${username}@${hostname()}`);
  expect(await sandbox.ctl("resume")).not.toHaveProperty("tunnel");

  const { stdout } = await sandbox.run("rabbitholectl", ["open", "-", "--no-browser"], { input: "# T", env: overSsh() });
  expect(stdout).toMatch(/#code=\S+\n\nTo open it on another computer/);
  expect(stdout).toContain(`\n  ${tunnel}\n`);
});

test.runIf(process.platform === "linux")("over SSH the machine's own screen is left alone, but BROWSER and a forwarded display are used", async ({ sandbox }) => {
  const opener = sandbox.write("bin/xdg-open", '#!/bin/sh\n: > "$HOME/opened"\n', 0o755);
  const env = { ...overSsh(), PATH: `${sandbox.home}/bin:${sandbox.env.PATH}` };
  expect(await resume(sandbox, { ...env, DISPLAY: ":0" })).toHaveProperty("tunnel");
  expect(existsSync(join(sandbox.home, "opened"))).toBe(false);
  expect(await resume(sandbox, { ...env, DISPLAY: "localhost:10.0" })).not.toHaveProperty("tunnel");
  expect(await resume(sandbox, { ...env, BROWSER: opener })).not.toHaveProperty("tunnel");
});

test.runIf(process.platform === "linux")("the agent is told to pass both on, though its host strips the environment", async ({ sandbox }) => {
  sandbox.write("host/rabbithole-mcp", `#!/bin/sh\nenv -i HOME="$HOME" "${binaries}/rabbithole-mcp"\nexit\n`, 0o755);
  const agent = await sandbox.agent({ binaries: join(sandbox.home, "host"), env: overSsh() });
  sandbox.cleanups.push(() => agent.client.close());
  const { status, url, tunnel, instruction, hole_id } = await agent.open({ title: "T", content: "Text" });
  expect([status, tunnel]).toEqual(["keep_listening", `${forward(url)} ${username}@192.0.2.7`]);
  expect(instruction).toMatch(/Show the person the `url`.*Pass on the `tunnel`/);
  const event = agent.listen(hole_id);
  await sandbox.ask(hole_id, "Through the tunnel?");
  expect(await event).toMatchObject({ question: "Through the tunnel?" });
});

test("with no display, the tunnel names this machine", async ({ sandbox, skip }) => {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION, BROWSER } = process.env;
  skip(process.platform !== "linux" || !!(DISPLAY || WAYLAND_DISPLAY || SSH_CONNECTION || BROWSER), "this login's display would be recovered");
  scriptedSystemctl(sandbox);
  const { url, tunnel } = await resume(sandbox, { RABBITHOLE_NO_BROWSER: "", PATH: `${sandbox.env.PATH}:${process.env.PATH}` });
  expect(tunnel).toBe(`${forward(url)} ${username}@${hostname()}`);
});
