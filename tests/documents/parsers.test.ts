// The child process that reads a file, when it or the daemon dies.

import { tinyPdf } from "../support/pdf.ts";
import { processes } from "../support/processes.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";
import { holes, open, whole } from "./helpers.ts";

const parsersOf = (daemon: number) => processes().filter(({ parent, command }) => parent === daemon && command.endsWith("--extract"));

async function runningParser(daemon: number) {
  let parser;
  await expect.poll(() => ([parser] = parsersOf(daemon)).length, { interval: 1 }).toBe(1);
  return parser.pid as number;
}

/** Opens a PDF long enough that its text is still being extracted, and returns that parser too. */
async function extracting(sandbox: Sandbox) {
  const { pid } = await sandbox.ctl("start");
  const { hole_id } = await sandbox.api("POST", "/holes", { file_path: sandbox.write("long.pdf", tinyPdf(300, 5)) });
  return { hole_id, parser: await runningParser(pid), root: async () => (await whole(sandbox, hole_id)).root };
}

test("a parser that is killed costs one error, and others run meanwhile", async ({ sandbox }) => {
  const { pid } = await sandbox.ctl("start");
  const slow = sandbox.run("rabbitholectl", ["open", sandbox.write("slow.html", "<p>Some <b>words</b>.</p>".repeat(200_000))]);
  const parser = await runningParser(pid);
  process.kill(parser, "SIGSTOP");
  try {
    await open(sandbox, sandbox.write("quick.md", "Quick."));
  } finally {
    process.kill(parser, "SIGKILL");
  }
  expect(await slow).toMatchObject({ code: 1, stderr: expect.stringContaining("“slow.html” crashed") });
  expect(await holes(sandbox)).toMatchObject([{ title: "quick" }]);
  expect((await sandbox.ctl("status")).pid).toBe(pid);
});

test("a PDF's text is finished by the next daemon, and the first one's parser goes", async ({ sandbox }) => {
  const { parser, root } = await extracting(sandbox);
  process.kill(parser, "SIGSTOP");
  try {
    expect(await root()).toMatchObject({ markdown: "", pdf: { page_count: 300, text: "extracting" } });
    await sandbox.killDaemon();
  } finally {
    process.kill(parser, "SIGCONT");
  }
  await expect.poll(() => processes().map(({ pid }) => pid)).not.toContain(parser);
  await sandbox.ctl("start");
  await expect.poll(async () => (await root()).pdf.text).toBe("extracted");
  expect((await root()).markdown).toContain("Page 300");
});

test("a PDF whose text kills its parser keeps its pages, and says why it has no text", async ({ sandbox }) => {
  const { parser, root } = await extracting(sandbox);
  process.kill(parser, "SIGKILL");
  await expect.poll(root).toMatchObject({ pdf: { page_count: 300, text: "missing" }, markdown: expect.stringContaining("crashed") });
});
