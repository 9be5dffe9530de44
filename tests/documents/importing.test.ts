import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn } from "../support/files.ts";
import { fixture, type Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";
import { asset, holes, pngSize, sample, whole } from "./helpers.ts";

const BLOOM = "c91b9d46-5a19-4454-bb17-dfae68f8fa5c";
const BUCKETS = "0fb9d8c7-ba8f-48a5-acc7-e1311ab2c83d";
const GENERATIONS = ["latest", "older"].map((name) => fixture(`node-holes/${name}`));

const stored = (holeId: string) => JSON.parse(sample(`node-holes/latest/${holeId}.json`).toString());
const importJson = async (sandbox: Sandbox, hole: object) =>
  (await sandbox.ctl("import", sandbox.write("hole.json", JSON.stringify(hole)))).holes[0];

function moveIn(sandbox: Sandbox) {
  for (const folder of GENERATIONS) cpSync(folder, sandbox.dir, { recursive: true });
}

function expectSameCard(card, node) {
  expect(card).toMatchObject({ id: node.id, title: node.title, markdown: node.markdown, status: node.status, collapsed: node.collapsed });
  expect([card.parent_id ?? null, card.base_url ?? null, card.created_at]).toEqual([node.parent_id, node.base_url, node.created_at]);
  expect([card.kind === "note", card.docked]).toEqual([node.origin?.kind === "note", node.extensions?.note?.docked ?? false]);
  if (!card.docked) expect(card.rect).toMatchObject({ ...node.position, ...node.size });
  const [ours, theirs] = [card.origin, node.origin].map((origin) => ({
    words: [origin?.question ?? "", origin?.selected_text ?? "", origin?.lens ?? null],
    start: origin?.anchor?.start ?? origin?.anchor?.offset_start,
    onPages: [origin?.anchor?.pdf?.kind, origin?.anchor?.pdf?.fragments],
    pasted: origin?.attachments ?? origin?.attachment_assets,
    synthesis: Boolean(origin?.synthesis),
  }));
  expect(ours).toEqual(theirs);
}

test("both generations of Node holes appear by themselves, whole, and past a damaged one", async ({ sandbox }) => {
  moveIn(sandbox);
  sandbox.write(join(sandbox.dir, "00-damaged.json"), '{"hole_id": "00-damaged", "nodes": [');
  await expect.poll(() => holes(sandbox)).toHaveLength(5);
  expect(sandbox.log()).toMatch(/00-damaged.json.*damaged/);

  for (const folder of GENERATIONS) {
    for (const name of filesIn(folder)) {
      const original = readFileSync(join(folder, name));
      expect(readFileSync(join(sandbox.dir, name)).equals(original), name).toBe(true);
      const [top, holeId, assetName] = name.split("/");
      if (top === "assets") expect((await asset(sandbox, holeId, assetName)).equals(original), name).toBe(true);
      if (top === "assets" || name.endsWith(".summary.json")) continue;
      const { hole_id, title, root_id, created_at, updated_at, view_state, nodes } = JSON.parse(original.toString());
      const here = await whole(sandbox, hole_id);
      expect(here.hole).toMatchObject({ title, root_id, created_at, updated_at, node_count: nodes.length });
      expect(here.view ?? null).toEqual(view_state);
      for (const [index, node] of nodes.entries()) expectSameCard(here.nodes[index], node);
    }
  }
  expect((await whole(sandbox, BLOOM)).root.checks).toEqual({ "5dc9i": { attempts: 1, option: 1, correct: true, revealed: true } });

  const agent = await sandbox.agent();
  expect(await agent.listen(BLOOM)).toMatchObject({ question: "What if a counter overflows?", saved: true });
  await sandbox.ask(BUCKETS, "And the rate?", { parent_node_id: stored(BUCKETS).nodes[2].id });
  expect(pngSize(readFileSync((await agent.listen(BUCKETS)).region.image_path)).width).toBeGreaterThan(400);
});

test("a Node hole is taken in once, though it is deleted, copied or the daemon restarts", async ({ sandbox }) => {
  await sandbox.ctl("start");
  sandbox.write(join(sandbox.dir, `${BLOOM}.json`), JSON.stringify(stored(BLOOM)));
  await expect.poll(() => holes(sandbox)).toHaveLength(1);
  await sandbox.ctl("delete", BLOOM);
  await sandbox.ctl("stop");
  sandbox.write(join(sandbox.dir, "a copy.json"), JSON.stringify(stored(BLOOM)));
  sandbox.write(join(sandbox.dir, "z-last.json"), JSON.stringify(stored(BUCKETS)));
  await sandbox.ctl("start");
  await expect.poll(() => holes(sandbox)).toMatchObject([{ hole_id: BUCKETS }]);
  expect((await sandbox.ctl("list", "--trash")).holes).toMatchObject([{ hole_id: BLOOM, node_count: 17 }]);
});

test("import takes a hole's JSON, a .rabbithole file, a Node snapshot and a folder", async ({ sandbox }) => {
  const portable = JSON.parse(sample("node-holes/portable/bloom-filters.rabbithole").toString());
  portable.hole.nodes[1].markdown = "A `<script>` in a card.";
  const snapshot = `<!doctype html><script>document.getElementById("rabbithole-portable")</script>
    <script type="application/vnd.rabbithole+json" id="rabbithole-portable">${JSON.stringify(portable).replaceAll("</", "<\\/")}</script>`;
  const uploaded = await sandbox.request("POST", "/imports?name=bloom.html", { body: Buffer.from(snapshot) });
  expect(uploaded.json).toMatchObject({ holes: [{ hole_id: BLOOM, existing: false }], problems: [] });
  expect(await asset(sandbox, BLOOM, "error-curve.png")).toEqual(sample("sources/error-curve.png"));

  for (const [path, existing] of [["portable/token-buckets.rabbithole", false], [`latest/${BUCKETS}.json`, true]] as const) {
    expect((await sandbox.ctl("import", fixture(`node-holes/${path}`))).holes).toEqual([{ hole_id: BUCKETS, title: "Token buckets", existing }]);
  }
  cpSync(GENERATIONS[1], join(sandbox.home, "old"), { recursive: true });
  sandbox.write("old/0.json", "{");
  expect(await sandbox.ctl("import", "old")).toMatchObject({ holes: [{}, {}], problems: [expect.stringContaining("0.json")] });
  expect(await holes(sandbox)).toHaveLength(4);
});

test("a hole that came without its assets says so, and gets them from a later import", async ({ sandbox }) => {
  const { problems } = await sandbox.ctl("import", sandbox.write("bare.json", JSON.stringify(stored(BUCKETS))));
  expect(problems).toEqual([expect.stringContaining("came without pdf-")]);
  expect((await whole(sandbox, BUCKETS)).root.pdf).toBeUndefined();
  await sandbox.ctl("import", fixture("node-holes/portable/token-buckets.rabbithole"));
  const { root } = await whole(sandbox, BUCKETS);
  expect(await asset(sandbox, BUCKETS, root.pdf.asset)).toEqual(sample("sources/token-buckets.pdf"));
});

test("a file with text that the hole here lacks becomes one copy, and an outdated file none", async ({ sandbox }) => {
  const hole = { ...stored(BLOOM), updated_at: "2020-02-01T00:00:00.000Z" };
  for (const node of hole.nodes) node.created_at = "2020-01-01T00:00:00.000Z";
  const [note, otherNote] = hole.nodes.filter((node) => node.origin?.kind === "note");
  await importJson(sandbox, hole);
  await sandbox.api("PATCH", `/holes/${BLOOM}/nodes/${note.id}`, { content: "Edited here." });
  expect(await importJson(sandbox, hole)).toMatchObject({ hole_id: BLOOM, existing: true });

  otherNote.markdown = "Edited there.";
  const copy = await importJson(sandbox, hole);
  expect((await sandbox.card(copy.hole_id, otherNote.id)).markdown).toBe("Edited there.");
  expect((await sandbox.card(BLOOM, note.id)).markdown).toBe("Edited here.");
  expect(await importJson(sandbox, hole)).toEqual({ ...copy, existing: true });
  expect(await holes(sandbox)).toHaveLength(2);
});

test("what can be mended is: half an emoji, a lost parent, a loop, cards out of order", async ({ sandbox }) => {
  const hole = stored(BUCKETS);
  const [root, orphan, first, second] = hole.nodes;
  [orphan.title, orphan.parent_id, first.parent_id] = ["Cut 🐇 \\ud83d 🐇".slice(0, -1), "gone", second.id];
  Object.assign(root.extensions.pdf, { converted: true, original_markdown: "As extracted." });
  await importJson(sandbox, { ...hole, nodes: hole.nodes.toReversed() });
  expect((await whole(sandbox, BUCKETS)).nodes).toHaveLength(4);
  expect((await sandbox.card(BUCKETS, orphan.id)).title).toBe("Cut 🐇 \\ud83d \ufffd");
  expect(await sandbox.versions(BUCKETS, root.id)).toMatchObject([{ markdown: "As extracted." }, { markdown: root.markdown }]);
});

test("a file that holds no usable hole is refused with its cause", async ({ sandbox }) => {
  const changed = (more: object) => JSON.stringify({ ...stored(BUCKETS), ...more });
  for (const [content, cause] of [
    ["# Just notes", "holds no hole"],
    [changed({}).slice(0, 900), "damaged"],
    [changed({ schema_version: 3 }), "newer"],
    [changed({ root_id: "absent" }), "root node is missing"],
    [changed({ hole_id: ".." }), "cannot be an id"],
    [Buffer.from(changed({ title: "Café" }), "latin1"), "not in UTF-8"],
    [`{"nodes": [${"0,".repeat(4_000_000)}0]}`, "million values"],
  ] as const) {
    await expect(sandbox.ctl("import", sandbox.write("bad.json", content))).rejects.toThrow(cause);
  }
  expect(await holes(sandbox)).toEqual([]);
});
