import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { answeringAgent, listeningAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";

for (const signal of ["SIGKILL", "SIGTERM"]) {
  test(`after ${signal} the blocked call stays blocked and the answer completes whole`, async ({ sandbox }) => {
    const { hole_id, agent, event } = await listeningAgent(sandbox);
    await sandbox.killDaemon(signal);
    await expect.poll(() => sandbox.ctl("status")).toMatchObject({ running: true, agents: 1 });
    const { node_id } = await sandbox.ask(hole_id, "Still there?");
    const request = await event;
    expect(request).toMatchObject({ status: "branch_request", node_id });

    await agent.chunk(request, "One. ");
    await sandbox.killDaemon(signal);
    await agent.chunk(request, "Two. ");
    const inFlight = agent.chunk(request, "Three. ");
    await Promise.all([inFlight, sandbox.killDaemon(signal)]);
    const next = agent.finish(request, "Four.", "Counted");
    await expect.poll(() => sandbox.ctl("status")).toMatchObject({ running: true });
    await sandbox.api("GET", `/holes/${hole_id}/nodes/${node_id}/settled`);
    await sandbox.killDaemon(signal);
    await sandbox.ctl("done", hole_id);
    expect(await next).toMatchObject({ status: "session_closed", reason: "done" });
    expect(await sandbox.card(hole_id, node_id)).toMatchObject({ markdown: "One. Two. Three. Four.", version_count: 1 });
  });
}

test("an ask whose shim died with the daemon is queued again after the grace period", async ({ sandbox }) => {
  sandbox.configure({ reconnect_grace_seconds: 0.3 });
  const { hole_id, node_id, agent } = await answeringAgent(sandbox);
  await sandbox.killDaemon();
  await agent.kill();
  expect(await (await sandbox.agent()).listen(hole_id)).toMatchObject({ node_id });
});

test("an agent that is only thinking rejoins a restarted daemon by itself", async ({ sandbox }) => {
  const { agent, request } = await answeringAgent(sandbox);
  await sandbox.killDaemon();
  await expect.poll(() => sandbox.ctl("start")).toMatchObject({ agents: 1 });
  expect(await agent.chunk(request, "Back.")).not.toHaveProperty("cancelled");
});

test("a repeated write duplicates nothing", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole("Text", "T", { id: "my-hole" });
  await sandbox.hole("Text", "T", { id: "my-hole" });
  const twice = (route, body) => Promise.all([1, 2].map(() => sandbox.api("POST", `/holes/${hole_id}${route}`, body)));
  const asks = await twice("/asks", { id: "ask / 1", question: "Q" });
  await twice("/nodes", { id: "note-1", content: "N" });
  expect(asks[0]).toEqual(asks[1]);
  expect((await sandbox.ctl("list")).holes).toMatchObject([{ hole_id: "my-hole", node_count: 3, saved_asks: 1 }]);
});

test.runIf(process.platform === "linux")("a disk that refuses writes gives errors, and recovers", async ({ sandbox }) => {
  const { hole_id, node_id, agent, request } = await answeringAgent(sandbox);
  await agent.chunk(request, "Kept. ");
  const { pid } = await sandbox.ctl("status");
  const limitFiles = (size) => execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${size}:unlimited`]);

  limitFiles(0);
  for (let attempt = 0; attempt < 3; attempt++) {
    await expect(sandbox.ask(hole_id, "Refused")).rejects.toThrow(/507.*could not save.*disk has room/);
  }
  await expect(agent.chunk(request, "Refused. ")).rejects.toThrow(/could not save/);
  await expect(agent.finish(request, "Refused.")).rejects.toThrow(/could not save/);
  await expect(sandbox.api("PUT", `/holes/${hole_id}/assets/a.png`, Buffer.from("x"))).rejects.toThrow(/could not save/);
  expect((await sandbox.ctl("show", hole_id)).nodes).toHaveLength(2);

  limitFiles("unlimited");
  await sandbox.ask(hole_id, "Accepted");
  expect(await agent.finish(request, "Finished.")).toMatchObject({ question: "Accepted" });
  expect(await sandbox.killDaemon()).toBe(pid);
  await sandbox.ctl("start");
  expect((await sandbox.card(hole_id, node_id)).markdown).toBe("Kept. Finished.");
});

test.runIf(process.platform === "linux")("a daemon that cannot write can still be stopped for good", async ({ sandbox }) => {
  const { event } = await listeningAgent(sandbox);
  execFileSync("prlimit", [`--pid=${(await sandbox.ctl("status")).pid}`, "--fsize=0:unlimited"]);
  await sandbox.ctl("stop");
  expect(await event).toMatchObject({ status: "session_closed", reason: "stopped" });
  expect(await sandbox.ctl("status")).toMatchObject({ running: false });
});

const damages = {
  "not a database": (file) => Buffer.alloc(file.length, "junk"),
  "overwritten in the middle": (file) => Buffer.from(file).fill(0xff, 16_384, 65_536),
  "cut short": (file) => file.subarray(0, 20_000),
  emptied: () => Buffer.alloc(0),
};
for (const [name, damage] of Object.entries(damages)) {
  test(`a database that is ${name} is reported and left as it is`, async ({ sandbox }) => {
    await sandbox.hole();
    await sandbox.ctl("stop");
    const path = join(sandbox.dir, "rabbithole.db");
    const damaged = damage(readFileSync(path));
    writeFileSync(path, damaged);
    await expect(sandbox.ctl("list")).rejects.toThrow(/rabbithole\.db.*damaged.*backup/);
    await expect((await sandbox.agent()).call("list_rabbitholes")).rejects.toThrow(/damaged/);
    expect(readFileSync(path).equals(damaged)).toBe(true);
  });
}
