import { existsSync } from "node:fs";
import { join } from "node:path";
import { processes } from "../support/processes.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";
import { outcome, shows } from "./support.ts";

const add = (sandbox: Sandbox, script: string, ...flags: string[]) => sandbox.ctl("responder", "add", "mine", ...flags, "--", "node", "-e", script);

test("a command reads the prompt on stdin, with no shell, in an empty folder, without the daemon's keys", async ({ sandbox }) => {
  Object.assign(sandbox.env, { OPENAI_API_KEY: "sk-daemon", WANTED: "yes" });
  const report = `const fs = require("fs");
    const seen = { prompt: fs.readFileSync(0, "utf8"), cwd: process.cwd(), files: fs.readdirSync("."), env: process.env, args: process.argv.slice(1) };
    process.stdout.write("<think>Hm</think># Seen\\n" + JSON.stringify(seen));`;
  await sandbox.ctl("responder", "add", "mine", "--env", "WANTED", "--", "node", "-e", report, "$HOME; two words");
  const { hole_id } = await sandbox.hole();
  const { title, markdown } = await sandbox.ctl("ask", hole_id, "Is `touch ~/x` $(safe), é?", "--wait");
  const seen = JSON.parse(markdown);
  expect(title).toBe("Seen");
  expect(seen).toMatchObject({ files: [], args: ["$HOME; two words"], prompt: expect.stringMatching(/false negative[^]*`touch ~\/x` \$\(safe\), é\?\n$/) });
  expect(Object.keys(seen.env).filter((name) => !name.startsWith("__CF")).toSorted()).toEqual(["HOME", "PATH", "WANTED"]);
  expect([seen.cwd.startsWith(sandbox.home), existsSync(seen.cwd)]).toEqual([false, false]);
});

test("stopping the card, or the daemon, ends the command and what it started", async ({ sandbox }) => {
  await add(sandbox, `console.log(process.pid, require("child_process").spawn("sleep", ["300"]).pid + "")`);
  const { hole_id: hole } = await sandbox.hole();
  for (const stop of [({ node_id }) => sandbox.api("POST", `/holes/${hole}/nodes/${node_id}/stop`), () => sandbox.ctl("stop")]) {
    const asked = await sandbox.ask(hole, "Why?");
    await shows(sandbox, hole, asked).toMatch(/\d+ \d+\n/);
    const started = (await sandbox.card(hole, asked.node_id)).markdown.trim().split(" ").map(Number);
    const living = () => processes().filter(({ pid }) => started.includes(pid));
    expect(living()).toHaveLength(2);
    await stop(asked);
    await expect.poll(living).toEqual([]);
  }
});

test.runIf(process.platform === "linux")("a command does not outlive a crash of the daemon", async ({ sandbox }) => {
  await add(sandbox, "console.log(String(process.pid)); setTimeout(() => {}, 300000)");
  const { hole_id: hole } = await sandbox.hole();
  const asked = await sandbox.ask(hole, "Why?");
  await shows(sandbox, hole, asked).toMatch(/\d+\n/);
  const started = Number((await sandbox.card(hole, asked.node_id)).markdown);
  await sandbox.killDaemon();
  await expect.poll(() => processes().map(({ pid }) => pid)).not.toContain(started);
});

test("a command that fails leaves the ask saved, with the reason", async ({ sandbox }) => {
  sandbox.env.TOKEN = "a-secret-token";
  const { hole_id: hole } = await sandbox.hole();
  const problem = async () => (await outcome(sandbox, hole, await sandbox.ask(hole, "Why?"))).ask.problem;
  const failures: [string, string[], RegExp][] = [
    [`console.error("Bad login " + process.env.TOKEN); process.exit(3)`, ["--env", "TOKEN"], /node ended with exit status: 3 \(Bad login \[hidden\]\)/],
    [`console.log("Not logged in"); process.exitCode = 1`, [], /\(Not logged in\)/],
    ["console.log()", [], /wrote no answer/],
    ["setTimeout(() => {}, 300000)", ["--timeout", "0.2"], /wrote nothing for 0.2 seconds.*timeout_seconds/],
    ["setInterval(() => console.log(), 20)", ["--timeout", "1"], /wrote nothing for 1 seconds/],
    [`console.log("x".repeat(5 << 20))`, [], /over 4 MiB/],
  ];
  for (const [script, flags, reason] of failures) {
    await add(sandbox, script, ...flags);
    expect(await problem()).toMatch(reason);
  }
  await sandbox.api("POST", "/responders", { name: "mine", command: [join(sandbox.home, "gone")] });
  expect(await problem()).toMatch(/gone could not be run.*Install it/);
});
