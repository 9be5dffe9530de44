// A daemon that is there but does not run, as after Ctrl-Z or under a debugger.

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { daemonsIn } from "../support/processes.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { answeringAgent, listeningAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";

function freeze(sandbox: Sandbox) {
  const [{ pid }] = daemonsIn(sandbox.dir);
  process.kill(pid, "SIGSTOP");
  const advice = new RegExp(`process is stopped.*kill -CONT ${pid}\\b.*kill -KILL ${pid}\\b`);
  return { pid, advice, refusal: { code: 1, stderr: expect.stringMatching(advice) }, thaw: () => process.kill(pid, "SIGCONT") };
}

test("every front door says so, also in a call that was waiting, and all carry on once it is resumed", async ({ sandbox }) => {
  const { hole_id, agent, event } = await listeningAgent(sandbox);
  const waiting = sandbox.run("rabbitholectl", ["ask", (await sandbox.hole()).hole_id, "Anyone?", "--wait"]);
  await expect.poll(() => sandbox.ctl("status")).toMatchObject({ saved_asks: 1 });
  const newcomer = await sandbox.agent();
  const { pid, advice, refusal, thaw } = freeze(sandbox);

  const commands = ["status", "list", "start", "stop", "restart", "service status"].map((words) => sandbox.run("rabbitholectl", words.split(" ")));
  const others = [waiting, sandbox.run("rh", ["recall", "tides"])];
  const calls = [event, agent.call("list_rabbitholes"), newcomer.call("list_rabbitholes")];
  const doctor = sandbox.run("rabbitholectl", ["doctor"]);
  for (const run of [...commands, ...others]) expect(await run).toMatchObject(refusal);
  for (const call of calls) await expect(call).rejects.toThrow(advice);
  expect(await doctor).toMatchObject({ code: 1, stdout: expect.stringMatching(advice) });

  thaw();
  await sandbox.ask(hole_id, "Awake?");
  expect(await agent.listen(hole_id)).toMatchObject({ question: "Awake?" });
  expect(await sandbox.ctl("status")).toMatchObject({ pid });
});

test("a write that the agent repeats after the error is not doubled", async ({ sandbox }) => {
  const { hole_id, node_id, agent, request } = await answeringAgent(sandbox);
  const writes = () => [agent.chunk(request, "Once. "), agent.call("add_to_rabbithole", { hole_id, title: "Aside", content: "Once." })];
  const { advice, thaw } = freeze(sandbox);
  for (const write of writes()) await expect(write).rejects.toThrow(advice);
  thaw();
  await Promise.all(writes());
  await agent.chunk(request, "Once. ");
  expect((await sandbox.card(hole_id, node_id)).markdown).toBe("Once. Once. ");
  expect((await sandbox.ctl("show", hole_id)).nodes).toHaveLength(3);
});

test("one that freezes as it starts is named too, and killing it makes way for another", async ({ sandbox }) => {
  // The daemon waits here, with its lock and no socket.
  const settings = join(sandbox.dir, "config.toml");
  mkdirSync(sandbox.dir);
  execFileSync("mkfifo", [settings]);
  const starter = sandbox.run("rabbitholectl", ["start"]);
  const pipe = await open(settings, "w");
  await expect.poll(() => daemonsIn(sandbox.dir)).toHaveLength(1);
  const { pid, refusal } = freeze(sandbox);
  rmSync(settings);
  await pipe.close();
  for (const run of [starter, ...["status", "list", "stop"].map((word) => sandbox.run("rabbitholectl", [word]))]) {
    expect(await run).toMatchObject(refusal);
  }
  process.kill(pid, "SIGKILL");
  expect(await sandbox.ctl("list")).toEqual({ holes: [] });
});
