// Correcting a card from a shell and from an agent. The rules of versions are tested inside the daemon.

import { readFileSync } from "node:fs";
import { expect, test } from "../support/test.ts";

test("a file, stdin, the editor and an agent each make a version", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole("First");
  expect(await sandbox.ctl("edit", hole_id, root_id, sandbox.write("new text.md", "Second"))).toEqual({ node_id: root_id, version: 2 });
  await sandbox.ctlWith({ input: "Third" }, "edit", hole_id, root_id, "-");
  sandbox.write("my editor", '#!/bin/sh\nprintf "$1" >> "$2"', 0o755);
  await sandbox.ctlWith({ env: { EDITOR: "'./my editor' ', edited'" } }, "edit", hole_id, root_id);
  const agent = await sandbox.agent({ name: "claude-code" });
  expect(await agent.call("add_to_rabbithole", { hole_id, node_id: root_id, content: "Revised ![a](asset:gone.png)" })).toEqual({
    ok: true,
    hole_id,
    node_id: root_id,
    version: 5,
    warnings: [expect.stringContaining("gone.png")],
  });
  expect((await sandbox.versions(hole_id, root_id)).map(({ author, markdown }) => [author?.name, markdown])).toEqual([
    [undefined, "First"],
    ["You", "Second"],
    ["You", "Third"],
    ["You", "Third, edited"],
    ["Claude Code", "Revised ![a](asset:gone.png)"],
  ]);
  expect((await sandbox.ctl("search", "revised")).hits).toMatchObject([{ node_id: root_id }]);
});

test("a card that follows its file is not edited, and what was typed is kept", async ({ sandbox }) => {
  const path = sandbox.write("notes.md", "From the file");
  const { hole_id } = await sandbox.ctl("open", path);
  const { root_id } = await sandbox.ctl("show", hole_id);
  const env = { EDITOR: "printf Typed >", TMPDIR: sandbox.home };
  const { code, stderr } = await sandbox.run("rabbitholectl", ["edit", hole_id, root_id], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining(`follows ${path}`)]);
  expect(readFileSync(/Your text is in (\S+\.md)/.exec(stderr)![1], "utf8")).toBe("Typed");

  await sandbox.api("PATCH", `/holes/${hole_id}/nodes/${root_id}`, { following: false });
  expect(await sandbox.ctlWith({ env }, "edit", hole_id, root_id)).toMatchObject({ version: 2 });
});

test("edit says what is missing", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole();
  await expect(sandbox.ctl("edit", hole_id, root_id)).rejects.toThrow("Set EDITOR");
  await expect(sandbox.ctl("edit", hole_id, root_id, "gone.md")).rejects.toThrow("gone.md cannot be read");
  await expect(sandbox.ctlWith({ env: { EDITOR: "true" } }, "edit", hole_id, "nothing")).rejects.toThrow("no card with that id");
});
