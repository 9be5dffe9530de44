// Using programs that were installed somewhere, as a person with no Node would.

import { execFile } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import type { Sandbox } from "../../support/sandbox.ts";
import { expect } from "../../support/test.ts";

export const execute = promisify(execFile);

/** Registers the programs in `binaries`, then opens, asks and answers through what was registered. */
export async function mainLoop(sandbox: Sandbox, page: Page, binaries: string) {
  const nothing = join(sandbox.home, "no programs");
  mkdirSync(nothing, { recursive: true });
  const installed = { binaries, env: { PATH: nothing } };
  const ctl = (...args: string[]) => sandbox.ctlWith(installed, ...args);
  delete sandbox.env.RABBITHOLE_WEB_DIR;

  await ctl("setup", "cursor", "--yes");
  const { command } = JSON.parse(readFileSync(join(sandbox.home, ".cursor/mcp.json"), "utf8")).mcpServers.rabbithole;
  expect(dirname(command)).toBe(binaries);
  const agent = await sandbox.agent(installed);
  const event = agent.open({ title: "Bloom filters", content: "A filter sets $k$ bits for each key." });
  await expect.poll(() => ctl("status")).toMatchObject({ agents: 1 });
  expect(JSON.parse(readFileSync(join(sandbox.dir, "daemon.json"), "utf8")).executable).toBe(join(binaries, "rabbitholed"));

  const { hole_id, url } = await ctl("resume");
  await page.goto(url);
  await page.getByText("bits for each key").first().waitFor();
  await page.locator(".katex").first().waitFor();
  await ctl("ask", hole_id, "Why several?", "--quote", "bits");
  const request = await event;
  await agent.chunk(request, "One bit ");
  const closed = agent.finish(request, "collides too often.", "Why several bits");
  await page.getByText("One bit collides too often.").first().waitFor();
  await ctl("done", hole_id);
  expect(await closed).toMatchObject({ status: "session_closed", reason: "done" });
  return hole_id as string;
}
