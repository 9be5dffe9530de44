// Citations through exports and imports, and documents through the library.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addCard } from "../support/canvas.ts";
import { makePdf } from "../support/pdf.ts";
import { expect, test } from "../support/test.ts";

test("citations are footnotes in Markdown and Obsidian, and are checked again after an import", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole("Start.");
  const { node_id: paper } = await sandbox.ctl("add", hole_id, sandbox.write("tides.pdf", makePdf(3)), "--title", "Tides");
  const content = `It [is late](cite:${paper} "Line 4 of sheet 2"), [or not](cite:${paper} "*never* so"). [Start](card:${root_id}).\n\n\`\`\`\nopen`;
  await addCard(sandbox, hole_id, "Late", { content });

  const { stdout } = await sandbox.run("rabbitholectl", ["export", hole_id, "--format", "markdown", "-o", "-"]);
  expect(stdout).toContain("It is late[^cite-2-1], or not[^cite-2-2]. [Start](#card-0).");
  expect(stdout).toContain("```\n\n[^cite-2-1]: “Line 4 of sheet 2” ([Tides](#card-1), page 2)\n");
  expect(stdout).toContain("[^cite-2-2]: “\\*never\\* so” ([Tides](#card-1)) **Not verified.** These words are not in the source.");
  await sandbox.ctl("export", hole_id, "--format", "obsidian", "-o", "vault");
  expect(readFileSync(join(sandbox.home, "vault/Late.md"), "utf8")).toMatch(/\(\[Tides\]\(Tides\.md\), \[page 2\]\(assets\/\S+\.pdf#page=2\)\)/);

  const cited = async () => (await sandbox.ctl("show", hole_id)).nodes.flatMap(({ citations }) => citations);
  const before = await cited();
  expect(before).toMatchObject([{ verified: true, node_id: paper, page: 2 }, { verified: false }]);
  for (const format of ["rabbithole", "html"]) await sandbox.ctl("export", hole_id, "--format", format, "-o", `hole.${format}`);
  for (const format of ["rabbithole", "html"]) {
    await sandbox.ctl("erase", hole_id, "--yes");
    await sandbox.ctl("import", `hole.${format}`);
    expect(await cited()).toEqual(before);
  }
});

test("a library hit opens the real PDF at the words sought, or goes to the hole that has it", async ({ sandbox }) => {
  sandbox.configure({ library: { download: false } });
  const open = async (query: string) => {
    const { passages } = await sandbox.api("GET", `/library/passages?query=${query}`);
    const { hole_id } = await sandbox.api("POST", `/library/passages/${encodeURIComponent(passages[0].passage_id)}/hole?query=${query}`);
    return sandbox.api("GET", `/holes/${hole_id}`);
  };
  await sandbox.run("rh", ["ingest", sandbox.write("tides.pdf", makePdf(3)), "--wait"]);
  const first = await open("harbour+dawn");
  expect(first).toMatchObject({ nodes: [{ pdf: { page_count: 3 }, document: { in_library: true } }], view: { reveal: { page: expect.any(Number) } } });
  expect((await open("basin")).hole.hole_id).toBe(first.hole.hole_id);

  const { hole_id } = await sandbox.hole();
  const { node_id } = await sandbox.ctl("add", hole_id, sandbox.write("notes.md", `# Notes\n\nOne.\n\n${"So it goes on. ".repeat(20)}Here a walrus sleeps.`));
  await sandbox.api("POST", `/holes/${hole_id}/nodes/${node_id}/keep`);
  expect(await open("walrus")).toMatchObject({ hole: { hole_id }, view: { node_id, reveal: { line: 4, text: expect.stringContaining("walrus") } } });
  await sandbox.run("rh", ["forget", "notes.md"]);
  expect((await sandbox.card(hole_id, node_id)).document.in_library).toBeUndefined();
});
