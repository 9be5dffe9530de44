import { existsSync, readFileSync } from "node:fs";
import { tinyPdf } from "../support/pdf.ts";
import { fixture, type Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";
import { asset, holeTitled, open, pngSize, sample, whole } from "./helpers.ts";

const PAPER = fixture("documents/paper.pdf");

const box = (kind: string, page: number, left: number, top: number, right: number, bottom: number) => ({
  pdf: { kind, fragments: [{ page, quads: [[[left, top], [right, top], [right, bottom], [left, bottom]]] }] },
});

async function transcribing(sandbox: Sandbox) {
  const { hole, root } = await open(sandbox, sandbox.write("short.pdf", tinyPdf(2)));
  const route = `/holes/${hole.hole_id}/nodes/${root.id}`;
  await sandbox.api("POST", `${route}/ask`, {});
  const agent = await sandbox.agent();
  return { hole_id: hole.hole_id, root, route, agent, request: await agent.listen(hole.hole_id) };
}

test("a PDF keeps its own bytes and has a text version in reading order", async ({ sandbox }) => {
  const { hole, root } = await open(sandbox, PAPER);
  expect(root).toMatchObject({ title: "Tides – a field guide", pdf: { page_count: 3, text: "extracted" } });
  expect(root.markdown).toMatch(/Left 8 says that the first flood is difficult[^]*Right 1 says/);
  expect(await asset(sandbox, hole.hole_id, root.pdf.asset)).toEqual(sample("documents/paper.pdf"));
  expect(hole.file).toBeUndefined();
});

test("a scan says that it has no text where there is no tesseract", async ({ sandbox }) => {
  sandbox.env.PATH = sandbox.home;
  const { root } = await open(sandbox, fixture("documents/scan.pdf"));
  expect(root).toMatchObject({ pdf: { text: "missing" }, markdown: expect.stringContaining("tesseract") });
});

test("an ask on a page brings a picture of it and the text around, also for its child", async ({ sandbox }) => {
  const { hole_id } = await sandbox.ctl("open", PAPER);
  const agent = await sandbox.agent();
  await sandbox.ask(hole_id, "How much?", { selected_text: "Gauges cost", anchor: box("text", 2, 72, 711, 140, 697) });
  const onText = await agent.listen(hole_id);
  expect(onText).toMatchObject({ selected_text: "Gauges cost", region: { page: 2 }, context: expect.stringContaining("each") });
  const strip = pngSize(readFileSync(onText.region.image_path));
  expect(strip.width / strip.height).toBeCloseTo((68 + 24) / (14 + 24), 1);

  const { node_id } = await sandbox.ask(hole_id, "What is this?", { anchor: box("region", 2, 60, 670, 320, 470) });
  const onBox = await agent.finish(onText, "Five dollars.");
  expect(onBox.selected_text).toContain("Figure 1: three harbours.");
  const figure = pngSize(readFileSync(onBox.region.image_path));
  expect(figure.width / figure.height).toBeCloseTo((260 + 24) / (200 + 24), 1);

  await sandbox.ask(hole_id, "And the tallest?", { parent_node_id: node_id });
  const onChild = await agent.finish(onBox, "A chart.");
  expect(onChild).toMatchObject({ parent_node_id: node_id, selected_text: "", region: onBox.region });

  await sandbox.ask(hole_id, "Off the end?", { selected_text: "Gauges", anchor: box("text", 9, 0, 10, 10, 0) });
  const undrawable = await agent.finish(onChild, "The third.");
  expect([undrawable.question, undrawable.region]).toEqual(["Off the end?", undefined]);
});

test("an agent transcribes a PDF, and its figures are cut out", async ({ sandbox }) => {
  const { hole_id, root, agent, request } = await transcribing(sandbox);
  expect(request).toMatchObject({ status: "convert_request", hole_id, node_id: root.id, page_count: 2, pages: [{ n: 1 }, { n: 2 }] });
  expect(pngSize(readFileSync(request.pages[1].image_path)).height).toBe(2000);
  await agent.chunk(request, "# Tides\n\n![A chart](figure:page-002:0,0,");
  agent.finish(request, "0.5,0.25)\n\n![Lost](figure:page-009:0,0,1,1)", "Ignored");

  const { node, markdown } = await sandbox.api("GET", `/holes/${hole_id}/nodes/${root.id}/settled`);
  expect(node).toMatchObject({ title: "short", pdf: { text: "transcribed" } });
  const [, name] = /^# Tides\n\n!\[A chart]\(asset:(.+)\)\n\n\*Lost\*$/.exec(markdown) ?? [];
  const { width, height } = pngSize(await asset(sandbox, hole_id, name));
  expect(width / height).toBeCloseTo(2, 1);
  expect(await sandbox.versions(hole_id, root.id)).toMatchObject([{ markdown: root.markdown }, { markdown }]);
});

test("a PDF's text marks its pages, also when a transcription or an import came without them", async ({ sandbox }) => {
  const { hole, root } = await open(sandbox, PAPER);
  const MARKER = /<!-- page \d -->\n\n/g;
  expect(root.markdown.match(MARKER)).toEqual([1, 2].map((page) => `<!-- page ${page} -->\n\n`));
  expect(root.markdown).toMatch(/<!-- page 2 -->[^]*Gauges cost/);
  expect(await sandbox.api("GET", "/search?query=page+2")).toEqual({ hits: [] });

  const { stdout } = await sandbox.run("rabbitholectl", ["export", hole.hole_id, "--format", "rabbithole", "-o", "-"]);
  const bare = stdout.replaceAll(/<!-- page \d -->\\n\\n/g, "").replaceAll(hole.hole_id, "older");
  await sandbox.ctl("import", sandbox.write("older.rabbithole", bare));
  await expect.poll(async () => (await sandbox.card("older", root.id)).markdown).toBe(root.markdown);

  await sandbox.api("POST", `/holes/${hole.hole_id}/nodes/${root.id}/ask`, {});
  const agent = await sandbox.agent();
  const request = await agent.listen(hole.hole_id);
  expect(request.rules).toContain("<!-- page N -->");
  agent.finish(request, `${root.markdown.replaceAll(MARKER, "")} The end.`);
  await expect.poll(async () => (await sandbox.card(hole.hole_id, root.id)).markdown).toBe(`${root.markdown} The end.`);
});

test("stopping a transcription loses no text", async ({ sandbox }) => {
  const { hole_id, root, route, agent, request } = await transcribing(sandbox);
  const extracted = { status: "answered", markdown: root.markdown, pdf: { text: "extracted" } };
  await sandbox.api("POST", `${route}/stop`);
  expect(await agent.chunk(request, "Too late.")).toMatchObject({ cancelled: true });
  expect(await sandbox.card(hole_id, root.id)).toMatchObject(extracted);

  await sandbox.api("POST", `${route}/ask`, {});
  await agent.chunk(await agent.listen(hole_id), "Half a");
  await sandbox.api("POST", `${route}/stop`);
  expect(await sandbox.card(hole_id, root.id)).toMatchObject({ status: "stopped", markdown: "Half a" });
  await sandbox.api("PATCH", route, { version: 1 });
  expect(await sandbox.card(hole_id, root.id)).toMatchObject(extracted);
});

test("ingest_pdf stages pages, figures and text for a new hole or an old one", async ({ sandbox }) => {
  const agent = await sandbox.agent();
  const staged = await agent.call("ingest_pdf", { file_path: PAPER, pages: "2" });
  expect(staged).toMatchObject({
    title: "Tides – a field guide",
    page_count: 3,
    processed_pages: [2],
    assets: {
      pages: [{ page: 2, name: "page-002.png", width: 1224, height: 1584 }],
      embedded_images: [{ page: 2, name: "embed-p002-01.png", width: 120, height: 80 }],
    },
    text: [{ page: 2, text: expect.stringContaining("Gauges cost") }],
  });
  agent.open({ title: "Notes", content: "![Page](asset:page-002.png)", ingest_id: staged.ingest_id });
  const { hole_id } = await holeTitled(sandbox, "Notes");
  expect((await asset(sandbox, hole_id, "page-002.png")).equals(readFileSync(staged.assets.pages[0].image_path))).toBe(true);

  const attached = await agent.call("ingest_pdf", { file_path: sandbox.write("a.pdf", tinyPdf(1)), hole_id, include_text: false });
  expect([attached.hole_id, attached.ingest_id, attached.text, attached.notes]).toEqual([hole_id, undefined, undefined, []]);
  expect(Object.keys((await whole(sandbox, hole_id)).assets)).toEqual(["embed-p002-01.png", "page-001.png", "page-002.png"]);
});

test("ingest_pdf keeps to its range and its budget", async ({ sandbox }) => {
  const agent = await sandbox.agent();
  const ingest = (more: object) => agent.call("ingest_pdf", { file_path: "long.pdf", ...more });
  sandbox.write("long.pdf", tinyPdf(45, 15));
  expect(await ingest({ pages: "44-99" })).toMatchObject({ processed_pages: [44, 45], notes: [expect.stringContaining("ends at page 45")] });
  for (const pages of ["3-2", "0", "some"]) await expect(ingest({ pages })).rejects.toThrow("`pages` must be");
  await expect(ingest({ pages: "46" })).rejects.toThrow("no page 46");
  await expect(ingest({ hole_id: "unknown" })).rejects.toThrow("no hole");
  await expect(ingest({ file_path: sandbox.write("a.md", "Words.") })).rejects.toThrow("PDF");

  const cut = await ingest({});
  expect(agent.lastSize).toBeLessThanOrEqual(24_000);
  expect(cut).toMatchObject({ truncated: true, notes: expect.arrayContaining([expect.stringContaining("from 41")]) });
  expect(cut.processed_pages).toHaveLength(40);
  expect(cut.text[0].text).toContain("Page 1");
});

test("unused staging expires, by the lifetime now in force", async ({ sandbox }) => {
  const agent = await sandbox.agent();
  const { ingest_id, assets } = await agent.call("ingest_pdf", { file_path: sandbox.write("a.pdf", tinyPdf(1)) });
  const { hole_id } = await sandbox.hole("![Page](asset:page-001.png)", "In time", { ingest_id });
  sandbox.configure({ staging_lifetime_seconds: 0.2 });
  await expect.poll(() => existsSync(assets.pages[0].image_path)).toBe(false);
  await expect(agent.open({ title: "Late", content: "Words.", ingest_id })).rejects.toThrow("expired");
  expect(pngSize(await asset(sandbox, hole_id, "page-001.png")).width).toBe(200);
});
