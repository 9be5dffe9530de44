import { readFileSync } from "node:fs";
import fc from "fast-check";
import { awkwardText, damaged, runs } from "../support/random.ts";
import { fixture, Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const FORMATS = ["rabbithole", "html", "markdown", "obsidian"];
const words = awkwardText().map((text) => `w${text}`);
const card = fc.record({
  kind: fc.constantFrom("note", "added", "answered", "stopped", "saved", "twice"),
  parent: fc.nat(),
  title: words,
  content: awkwardText(40).map((text) => `w${text}`),
  selected_text: awkwardText(),
  rect: fc.option(fc.record({ x: fc.integer({ min: -9999, max: 9999 }), y: fc.nat(9999), w: fc.constant(420.5), h: fc.constant(300) })),
});

async function grow(sandbox: Sandbox, title: string, cards) {
  const { hole_id, root_id } = await sandbox.hole("The root.", title);
  const [route, ids, agent] = [`/holes/${hole_id}`, [root_id], { shim_id: hole_id, name: title }];
  const { session_id } = await sandbox.api("POST", "/sessions", { id: hole_id, agent, hole_id });
  const answer = async (fields) => {
    const { request_id } = await sandbox.api("POST", `/sessions/${session_id}/listen`, { call_id: crypto.randomUUID(), wait_ms: 0, budget: 24_000 });
    await sandbox.api("POST", `/sessions/${session_id}/answers`, { id: "part", request_id, partial: false, ...fields });
  };
  // Saved asks come last, or an answer would go to them.
  for (const { kind, parent, ...fields } of cards.toSorted((a, b) => Number(a.kind === "saved") - Number(b.kind === "saved"))) {
    const common = { ...fields, parent_node_id: ids[parent % ids.length] };
    const { node_id } = await (["note", "added"].includes(kind)
      ? sandbox.api("POST", `${route}/nodes`, { ...common, agent: kind === "added" ? agent : undefined })
      : sandbox.ask(hole_id, fields.title, common));
    ids.push(node_id);
    if (["answered", "stopped", "twice"].includes(kind)) await answer({ content: fields.content, partial: kind === "stopped" });
    if (kind === "stopped") await sandbox.api("POST", `${route}/nodes/${node_id}/stop`);
    if (kind === "twice") await sandbox.api("POST", `${route}/nodes/${node_id}/ask`).then(() => answer({ content: "Again.", title: "Second" }));
  }
  return hole_id;
}

async function contents(sandbox: Sandbox, holeId: string) {
  const { hole, nodes } = await sandbox.api("GET", `/holes/${holeId}`);
  const { bodies } = await sandbox.api("POST", `/holes/${holeId}/bodies`, { ids: nodes.map((node) => node.id) });
  const cards = nodes.map(async ({ revision: _revision, ask, ...node }) => ({
    ...node,
    state: ask?.state,
    versions: await sandbox.versions(holeId, node.id),
  }));
  return { title: hole.title, bodies, cards: await Promise.all(cards) };
}

async function exported(sandbox: Sandbox, holeId: string, format: string) {
  const { status, bytes, json } = await sandbox.request("GET", `/holes/${encodeURIComponent(holeId)}/export?format=${format}&notes=true`);
  expect(status, `${format}: ${json?.error}`).toBe(200);
  return bytes;
}

test("any hole exports in every format, and comes back whole on another machine", async ({ sandbox }) => {
  const [elsewhere, fromPage] = [new Sandbox(), new Sandbox()];
  sandbox.cleanups.push(() => Promise.all([elsewhere.dispose(), fromPage.dispose()]));
  await fc.assert(
    fc.asyncProperty(words, fc.array(card, { maxLength: 6 }), async (title, cards) => {
      const holeId = await grow(sandbox, title, cards);
      const [file, page] = await Promise.all(FORMATS.map((format) => exported(sandbox, holeId, format)));
      await Promise.all([elsewhere.api("POST", "/imports?name=a", file), fromPage.api("POST", "/imports?name=a", page)]);
      const original = await contents(sandbox, holeId);
      expect(await contents(elsewhere, holeId)).toEqual(original);
      expect((await contents(fromPage, holeId)).bodies).toEqual(original.bodies);
      expect((await sandbox.api("POST", "/imports?name=a", file)).holes).toMatchObject([{ hole_id: holeId, existing: true }]);
    }),
    runs(20),
  );
});

test("a damaged file is refused with a reason, or becomes a hole that works", async ({ sandbox }) => {
  const theirs = JSON.parse(readFileSync(fixture("node-holes/portable/bloom-filters.rabbithole"), "utf8"));
  const cards = ["twice", "note", "stopped", "saved"].map((kind, parent) => ({ kind, parent, title: "A", content: "B", selected_text: "C" }));
  const ours = JSON.parse((await exported(sandbox, await grow(sandbox, "Ours", cards), "rabbithole")).toString());
  await fc.assert(
    fc.asyncProperty(fc.oneof(damaged({ ...theirs, assets: {} }), damaged(ours)), async (file: any) => {
      // A known id would make it a repeat, which is not stored.
      if (/^[\da-f-]{36}$/.test(file.hole?.hole_id)) file.hole.hole_id = crypto.randomUUID();
      const { status, json } = await sandbox.request("POST", "/imports?name=a", { body: file });
      if (status !== 200) return void expect([status, json.error]).toEqual([400, expect.stringContaining("cannot be imported")]);
      const [{ hole_id }] = json.holes;
      await sandbox.api("GET", `/holes/${encodeURIComponent(hole_id)}/reading`);
      for (const format of ["rabbithole", "markdown", "obsidian"]) await exported(sandbox, hole_id, format);
    }),
    runs(60),
  );
});
