// A folder as a hole, and a diff as a document.

import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { makePdf } from "../support/pdf.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

async function openRepository(sandbox: Sandbox) {
  sandbox.write("repo/.gitignore", "target\n");
  sandbox.write("repo/target/built.rs", "fn walrus() {}");
  sandbox.write("repo/src/tide.rs", "// Tides\n\nfn predict_walrus_tide() -> f64 {\n    4.2\n}\n");
  sandbox.write("repo/src/wind.rs", "fn gust() {}\n");
  sandbox.write("repo/logo.png", Buffer.from([0x89, 0, 1, 2, 0xff]));
  sandbox.write("repo/paper.pdf", makePdf(2));
  symlinkSync(sandbox.write("secret.txt", "walrus password"), join(sandbox.home, "repo/link.txt"));
  const { hole_id } = await sandbox.ctl("open", "repo");
  const found = async (query: string) => (await sandbox.ctl("search", query, "--hole", hole_id)).hits.map(({ title }) => title);
  await expect.poll(() => found("harbour")).toEqual(["paper.pdf"]);
  return { hole_id, found, open: (file: object) => sandbox.api("POST", `/holes/${hole_id}/files`, file) };
}

test("every file that is not ignored feeds an ask and can be cited, and only those that are opened are cards", async ({ sandbox }) => {
  const { hole_id, found, open } = await openRepository(sandbox);
  const titles = async (id = hole_id) => (await sandbox.ctl("show", id)).nodes.map(({ title }) => title);
  expect((await sandbox.ctl("show", hole_id)).nodes).toMatchObject([{ title: "repo", markdown: "```text\nlogo.png\npaper.pdf\nsrc/tide.rs\nsrc/wind.rs\n```\n" }]);
  expect(await found("predict")).toEqual(["src/tide.rs"]);

  await sandbox.ask(hole_id, "How is the walrus tide predicted?");
  const agent = await sandbox.agent();
  const request = await agent.listen(hole_id);
  expect(request.passages[0]).toMatchObject({ title: "src/tide.rs", location: "src/tide.rs:1" });
  expect(JSON.stringify(request)).not.toMatch(/password|built\.rs/);
  void agent.finish(request, `[So](cite:${request.passages[0].ref} "fn predict_walrus_tide() -> f64").`, "Answer");
  await expect.poll(async () => (await sandbox.ctl("show", hole_id)).nodes[1].citations).toMatchObject([{ verified: true }]);

  await open({ path: "wind.rs" });
  expect(await titles()).toEqual(["repo", "src/wind.rs", "Answer"]);
  for (const path of ["../secret.txt", "link.txt", "target/built.rs", join(sandbox.home, "secret.txt")]) {
    await expect(open({ path })).rejects.toThrow("404");
  }

  await sandbox.ctl("export", hole_id, "--format", "rabbithole", "-o", "repo.rabbithole");
  await sandbox.ctl("erase", hole_id, "--yes");
  await sandbox.ctl("import", "repo.rabbithole");
  expect(await titles()).toEqual(["repo", "src/wind.rs", "Answer", "src/tide.rs"]);
  expect((await sandbox.ctl("show", hole_id)).nodes[2].citations).toMatchObject([{ verified: true }]);
  await expect(open({ path: "paper.pdf" })).rejects.toThrow("Add its folder");
});

test("an opened file follows its changes, and the rest catch up when the hole is opened", async ({ sandbox }) => {
  const { hole_id, found, open } = await openRepository(sandbox);
  const { node_id } = await open({ path: "src/wind.rs" });
  sandbox.write("repo/src/wind.rs", "\nfn gale() {}\n");
  rmSync(join(sandbox.home, "repo/src/tide.rs"));
  sandbox.write("repo/src/swell.rs", "fn predict_swell() {}");
  await expect.poll(async () => (await sandbox.card(hole_id, node_id)).markdown).toBe("```rust\n\nfn gale() {}\n```\n");
  await expect.poll(() => found("predict")).toEqual(["src/swell.rs"]);
  await sandbox.api("DELETE", `/holes/${hole_id}/nodes/${node_id}`);
  expect(await open({ path: "src/wind.rs" })).toMatchObject({ node_id });
  expect(await sandbox.card(hole_id, node_id)).toMatchObject({ title: "src/wind.rs" });
});

test("a piped diff reads file by file, and an ask on it carries the line", async ({ sandbox }) => {
  const input = [
    "\u001B[1mdiff --git a/a_b.sql b/a_b.sql\u001B[m\nindex 1..2 100644\n--- a/a_b.sql\n+++ b/a_b.sql\n@@ -7,2 +7,2 @@\n one\n--- a comment\n+SELECT walrus",
    "diff --git a/old b/new\nsimilarity index 100%\nrename from old\nrename to new\n",
  ].join("\n");
  const { hole_id } = await sandbox.ctlWith({ input }, "open", "-");
  const { title, nodes } = await sandbox.ctl("show", hole_id);
  expect([title, nodes[0].markdown.match(/^## .*|^```.*|^\d added.*/gm)]).toEqual(["Changes to 2 files", [expect.stringMatching(/^## a\\?_b\.sql$/), "1 added, 1 removed", "```diff", "```", "## new"]]);
  await sandbox.ask(hole_id, "Why?", { selected_text: "SELECT walrus" });
  expect(await (await sandbox.agent()).listen(hole_id)).toMatchObject({ location: "a_b.sql:8" });
});

test("rh recall prints path:line, and --in keeps to a folder", async ({ sandbox }) => {
  sandbox.configure({ library: { download: false } });
  const paths = ["a", "b"].map((folder) => sandbox.write(`code/${folder}/tide.py`, `\n\ndef walrus():\n    return "${folder}"\n`));
  await sandbox.run("rh", ["ingest", "code", "--wait"]);
  const recall = (...more: string[]) => sandbox.run("rh", ["recall", "walrus", "--text", ...more]);
  expect((await recall()).stdout.match(/\/\S+:\d+/g)?.toSorted()).toEqual(paths.map((path) => `${path}:3`));
  expect((await recall("--in", "code/b")).stdout.match(/\/\S+:\d+/g)).toEqual([`${paths[1]}:3`]);
  expect(await recall("--in", "elsewhere")).toMatchObject({ code: 1, stderr: expect.stringContaining("holds nothing from") });
});
