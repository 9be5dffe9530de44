import { once } from "node:events";
import { expect, test } from "../support/test.ts";
import { outcome, shows, withResponder } from "./support.ts";

test("a responder and agents carry on when the hole that they are answering in is erased", async ({ sandbox }) => {
  const { model, hole } = await withResponder(sandbox);
  const [onAll, onHole] = [await sandbox.agent(), await sandbox.agent()];
  const request = onAll.listen("*");
  await expect.poll(async () => (await sandbox.ctl("status")).agents).toBe(1);
  await sandbox.ask(hole, "For the agent?");
  await onAll.chunk(await request, "So far");
  const waiting = onHole.listen(hole);
  await expect.poll(async () => (await sandbox.ctl("status")).agents).toBe(2);
  const asked = await sandbox.ask(hole, "For the model?", { agent_id: "local" });
  const hungUp = once((await model.next()).say("So far").response, "close");
  await shows(sandbox, hole, asked).toBe("So far");

  await sandbox.ctl("erase", hole, "--yes");
  await hungUp;
  expect(await waiting).toMatchObject({ status: "session_closed", reason: "deleted" });
  await expect(onAll.finish(await request, "Too late.")).rejects.toThrow("erased");

  const { hole_id: next } = await sandbox.hole();
  const again = await sandbox.ask(next, "For the model?", { agent_id: "local" });
  (await model.next()).say("Still here.").end();
  expect((await outcome(sandbox, next, again)).markdown).toBe("Still here.");
  const last = await sandbox.ask(next, "For the agent?");
  expect(await onAll.listen("*")).toMatchObject(last);
  expect(sandbox.log()).not.toMatch(/WARN|ERROR/);
});
