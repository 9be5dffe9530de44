import { fixture, type Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const figure = (sandbox: Sandbox, text: string) => ({ assets: [{ name: "fig.svg", file_path: sandbox.write(`${text}.svg`, text) }] });
const SHOWN = "![Figure](asset:fig.svg)";

/** The content of each image that a card shows. */
async function images(sandbox: Sandbox, holeId: string, nodeId: string) {
  const names = [...(await sandbox.card(holeId, nodeId)).markdown.matchAll(/asset:([\w.-]+)/g)].map((match) => match[1]);
  return Promise.all(names.map(async (name) => (await sandbox.request("GET", `/holes/${holeId}/assets/${name}`)).bytes.toString()));
}

test("a resume and a new card each bring their own image under one name", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const { node_id } = await sandbox.ask(hole_id, "Why?");
  const agent = await sandbox.agent();
  await agent.chunk(await agent.open({ hole_id, ...figure(sandbox, "resumed") }), SHOWN);
  const added = await agent.call("add_to_rabbithole", { hole_id, title: "Added", content: SHOWN, ...figure(sandbox, "added") });
  expect([await images(sandbox, hole_id, node_id), await images(sandbox, hole_id, added.node_id)]).toEqual([["resumed"], ["added"]]);
});

test("a second PDF's pages do not replace the first's", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const agent = await sandbox.agent();
  const page = async (file: string) => (await agent.call("ingest_pdf", { file_path: fixture(file), pages: "1", hole_id })).assets.pages[0].name;
  const bytes = async (name: string) => (await sandbox.request("GET", `/holes/${hole_id}/assets/${name}`)).bytes;
  const first = await page("documents/paper.pdf");
  const before = await bytes(first);
  const second = await page("documents/scan.pdf");
  expect([(await bytes(first)).equals(before), (await bytes(second)).equals(before)]).toEqual([true, false]);
  expect(await page("documents/paper.pdf")).toBe(first);
});
