import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tinyPdf } from "../support/pdf.ts";
import { fixture, Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";
import { asset, exported, open, sample, whole } from "./helpers.ts";

const CHART = sample("documents/chart.png");
const HOSTILE = ["../../escaped", "/rooted", "<img src=x onerror=alert(1)>", "a]] [[b|c#d", "CON", "..", "Same", "same", "é".repeat(300)];

/** A hole with one of everything. */
async function livedInHole(sandbox: Sandbox) {
  const { hole_id, root_id } = await sandbox.hole("# Tides\n\nThe Moon pulls.[^1] [More](more.html)\n\n[^1]: Unevenly.", "Tides", {
    base_url: "https://example.org/sea/",
  });
  const route = `/holes/${hole_id}`;
  const agent = await sandbox.agent();
  const ask = async (question: string, more = {}) => (await sandbox.ask(hole_id, question, more)).node_id;
  for (const name of ["chart", "earlier", "pasted", "private"]) await sandbox.api("PUT", `${route}/assets/${name}.png`, CHART);

  const anchor = { start: 9, end: 13, exact: "Moon", prefix: "The ", suffix: " pulls", line: 2 };
  const answer = await ask("Why?", { selected_text: "Moon", anchor, lens: "deeper", attachments: ["pasted.png"] });
  agent.finish(await agent.listen(hole_id), "First try.\n\n```show\n<img src='asset:earlier.png'>\n```", "First");
  await sandbox.api("GET", `${route}/nodes/${answer}/settled`);
  const second = await sandbox.api("POST", `${route}/nodes/${answer}/ask`, {});
  const stopped = await ask("Stop me", { parent_node_id: answer });
  await ask("Still going");
  const request = await agent.listen(hole_id);
  expect(request.request_id).toBe(second.request_id);
  await agent.chunk(await agent.finish(request, "Gravity.[^1] ![Chart](asset:chart.png)\n\n[^1]: Newton.", "Gravity"), "```js\nhalf(");
  await sandbox.api("POST", `${route}/nodes/${stopped}/stop`);
  await agent.chunk(await agent.listen(hole_id), "Streaming so far");
  await agent.kill();
  await expect.poll(async () => (await whole(sandbox, hole_id)).hole.saved_asks).toBe(1);

  const add = async (note: object) => (await sandbox.api("POST", `${route}/nodes`, note)).node_id;
  await add({ content: "SECRET margin", parent_node_id: root_id, selected_text: "pulls", docked: true });
  const note = await add({ content: "SECRET thought ![Mine](asset:private.png)", rect: { x: -400, y: 0, w: 300, h: 180 } });
  await ask("", { parent_node_id: note, selected_text: "SECRET thought", lens: "explain" });
  const checks = { abcd: { attempts: 2, option: 1, correct: true, revealed: false, question: "Which?", chosen: "The Moon" } };
  await sandbox.api("PATCH", `${route}/nodes/${answer}`, { title: "My title", collapsed: true, checks });
  await sandbox.api("PUT", `${route}/layout`, { cards: [{ id: answer, rect: { x: 600.5, y: -20, w: 400, h: 300 } }] });
  await sandbox.api("PUT", `${route}/view`, { mode: "canvas", view: { x: 1, y: 2, scale: 0.5 }, ours: true });
  return hole_id;
}

async function everything(sandbox: Sandbox, holeId: string) {
  const { hole, nodes, view, assets } = await whole(sandbox, holeId);
  for (const node of nodes) {
    node.versions = await sandbox.versions(holeId, node.id);
    // These describe one daemon's dealings with its tabs and agents.
    delete node.revision;
    delete node.ask?.saved;
  }
  const files = await Promise.all(Object.keys(assets).map(async (name) => [name, (await asset(sandbox, holeId, name)).toString("base64")]));
  return { hole, nodes, view, files };
}

function expectNodeShape(file) {
  const { hole } = JSON.parse(sample("node-holes/portable/bloom-filters.rabbithole").toString());
  const keys = (object: object) => Object.keys(object).toSorted();
  expect(file).toMatchObject({ format: "rabbithole", format_version: 1, hole: { schema_version: 2 } });
  expect(keys(file.hole)).toEqual(keys(hole));
  for (const node of file.hole.nodes) {
    expect(keys(node)).toEqual(keys(hole.nodes[0]));
    expect(node).toMatchObject({ status: expect.stringMatching(/^(answered|pending)$/), position: { x: expect.any(Number), y: expect.any(Number) } });
    expect(node.base_url === null).toBe(node.base_url_source === null);
    if (node.status === "pending") expect([node.markdown, node.origin.question]).toEqual(["", expect.stringMatching(/./)]);
    if (node.extensions.pdf) expect(keys(file.assets)).toContain(node.extensions.pdf.source.asset);
  }
}

test("a .rabbithole file takes everything to another machine", async ({ sandbox }) => {
  const elsewhere = new Sandbox();
  sandbox.cleanups.push(() => elsewhere.dispose());
  const pdf = (await open(sandbox, sandbox.write("a.pdf", tinyPdf(2)))).hole.hole_id;
  await sandbox.ask(pdf, "This?", { anchor: { pdf: { kind: "region", fragments: [{ page: 2, quads: [[[0, 9], [9, 9], [9, 0], [0, 0]]] }] } } });
  for (const holeId of [await livedInHole(sandbox), pdf]) {
    const file = await exported(sandbox, holeId, "rabbithole");
    expectNodeShape(JSON.parse(file));
    expect((await elsewhere.ctl("import", elsewhere.write("in.rabbithole", file))).problems).toEqual([]);
    expect(await everything(elsewhere, holeId)).toEqual(await everything(sandbox, holeId));
    expect((await sandbox.ctl("import", "out/rabbithole")).holes).toMatchObject([{ hole_id: holeId, existing: true }]);
  }
});

test("a Node hole goes back as it came", async ({ sandbox }) => {
  for (const name of ["bloom-filters", "token-buckets"]) {
    const path = fixture(`node-holes/portable/${name}.rabbithole`);
    const original = JSON.parse(readFileSync(path, "utf8"));
    await sandbox.ctl("import", path);
    const file = JSON.parse(await exported(sandbox, original.hole.hole_id, "rabbithole"));
    for (const node of file.hole.nodes) delete node.extensions.rabbitholed;
    original.hole.nodes[0].size ??= { w: 480, h: 580 };
    expect(file).toEqual(original);
  }
});

test("Markdown is one document in reading order, and notes stay behind on request", async ({ sandbox }) => {
  const holeId = await livedInHole(sandbox);
  const markdown = await exported(sandbox, holeId, "markdown");
  expect(markdown.match(/^#+ .*/gm)).toEqual(["# Tides", "## My title", "### Stop me", "## Still going", "## Note", "## Note", "## SECRET thought"]);
  expect(markdown).toContain("[More](https://example.org/sea/more.html)");
  expect(markdown).toContain("> Moon\n\n**Asked:** Why?");
  expect(markdown).toContain("![Chart][embedded-image-1]");
  expect(markdown).toContain(`\n[embedded-image-1]: data:image/png;base64,${CHART.toString("base64")}\n`);
  expect(markdown).toContain("```js\nhalf(\n```\n\n*Stopped before the end.*");
  expect(new Set(markdown.match(/^\[\^.*]:/gm)).size).toBe(2);
  expect((await sandbox.run("rabbitholectl", ["export", holeId, "--format", "markdown", "-o", "-"])).stdout).toBe(markdown);

  expect(await exported(sandbox, holeId, "markdown", "--no-notes")).not.toContain("SECRET");
  const file = await exported(sandbox, holeId, "rabbithole", "--no-notes");
  expect(file).not.toContain("SECRET");
  expect(Object.keys(JSON.parse(file).assets)).toEqual(["chart.png", "earlier.png", "pasted.png"]);
});

/** Checks that every link and every card of the canvas leads to a file, and returns the notes' names. */
function expectSoundVault(folder: string) {
  const names = readdirSync(folder);
  const notes = names.filter((name) => name.endsWith(".md"));
  for (const name of notes) {
    const text = readFileSync(join(folder, name), "utf8").replace(/^---\ntitle: ".*"\n/, "");
    for (const [, target] of text.matchAll(/\[\[(.*?)]]/g)) expect(notes).toContain(`${target}.md`);
    for (const [, target] of text.matchAll(/]\((asset.*?)\)/g)) expect(existsSync(join(folder, target)), target).toBe(true);
  }
  const { nodes, edges } = JSON.parse(readFileSync(join(folder, names.find((name) => name.endsWith(".canvas")) ?? ""), "utf8"));
  expect(nodes.map(({ file }) => file).toSorted()).toEqual(notes.toSorted());
  for (const { type, x, y, width, height } of nodes) expect([type, [x, y, width, height].every(Number.isInteger)]).toEqual(["file", true]);
  for (const { fromNode, toNode } of edges) expect(nodes.map(({ id }) => id)).toEqual(expect.arrayContaining([fromNode, toNode]));
  expect(new Set([...nodes, ...edges].map(({ id }) => id)).size).toBe(nodes.length + edges.length);
  return notes;
}

test("an Obsidian folder has linked notes and a canvas, and replaces nothing unasked", async ({ sandbox }) => {
  const holeId = await livedInHole(sandbox);
  const folder = await exported(sandbox, holeId, "obsidian");
  expect(expectSoundVault(folder)).toHaveLength(7);
  expect(readFileSync(join(folder, "My title.md"), "utf8")).toMatch(/From \[\[Tides]][^]*\(assets\/chart.png\)[^]*- \[\[Stop me]]/);

  const edited = sandbox.write(join(folder, "Tides.md"), "My edit");
  await expect(exported(sandbox, holeId, "obsidian")).rejects.toThrow("--force");
  expect(readFileSync(edited, "utf8")).toBe("My edit");
  await exported(sandbox, holeId, "obsidian", "--force");
  expect(readFileSync(edited, "utf8")).toContain("The Moon pulls");
});

test("link labels that two cards share stay apart in Markdown", async ({ sandbox }) => {
  const text = (host: string) => `[full][docs], [docs][] and [docs].\n\n[docs]: https://${host}/`;
  const { hole_id } = await sandbox.hole(text("example.org"));
  await sandbox.api("POST", `/holes/${hole_id}/nodes`, { content: text("example.com") });
  const markdown = await exported(sandbox, hole_id, "markdown");
  expect(markdown).toContain(text("example.org"));
  expect(markdown).toContain("[full][1-docs], [docs][1-docs] and [docs][1-docs].\n\n[1-docs]: https://example.com/");
});

test("a title never becomes a path or markup", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole("Words.", '../"<b>x</b>"\r\nSet-Cookie: a');
  for (const title of HOSTILE) await sandbox.api("POST", `/holes/${hole_id}/nodes`, { title, content: "Words.", parent_node_id: root_id });
  const notes = expectSoundVault(await exported(sandbox, hole_id, "obsidian"));
  expect(new Set(notes.map((name) => name.toLowerCase())).size).toBe(HOSTILE.length + 1);
  expect(notes.filter((name) => /^\.|^con\.|[<>"|#[\]:]/i.test(name))).toEqual([]);
  expect([readdirSync(sandbox.home).toSorted(), readdirSync(join(sandbox.home, "out"))]).toEqual([[".rabbithole", "out"], ["obsidian"]]);

  expect(await exported(sandbox, hole_id, "markdown")).not.toMatch(/(?<!\\)[<[]/);
  const { headers } = await sandbox.request("GET", `/holes/${hole_id}/export?format=markdown`);
  expect(decodeURIComponent(headers["content-disposition"] ?? "")).toBe("attachment; filename*=UTF-8''b x b Set-Cookie a.md");
});
