import { fixture, type Sandbox } from "../support/sandbox.ts";
import { answeringAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";

const figure = (sandbox: Sandbox, text: string) => ({ assets: [{ name: "fig.svg", file_path: sandbox.write(`${text}.svg`, text) }] });
const SHOWN = "![Figure](asset:fig.svg)";

/** The content of each image that a card shows. */
async function images(sandbox: Sandbox, holeId: string, nodeId: string) {
  const names = [...(await sandbox.card(holeId, nodeId)).markdown.matchAll(/asset:([\w.-]+)/g)].map((match) => match[1]);
  return Promise.all(names.map(async (name) => (await sandbox.request("GET", `/holes/${holeId}/assets/${name}`)).bytes.toString()));
}

test("each card keeps its own image, however its writer attached one under a taken name", async ({ sandbox }) => {
  const { hole_id, agent, request: first } = await answeringAgent(sandbox);
  const cards = { first: first.node_id };
  /** Finishes one answer, and returns the next request. */
  const finish = async (request, next: string, content: string, more = {}) => {
    cards[next] = (await sandbox.ask(hole_id, next)).node_id;
    return agent.finish(request, content, "Title", more);
  };
  let request = await finish(first, "whole", SHOWN, figure(sandbox, "first"));
  request = await finish(request, "early", SHOWN, figure(sandbox, "whole"));

  await agent.chunk(request, "Soon: ", figure(sandbox, "early"));
  await agent.chunk(request, SHOWN);
  expect(await images(sandbox, hole_id, cards["early"])).toEqual(["early"]);
  request = await finish(request, "split", `Soon: ${SHOWN}`);

  await agent.chunk(request, SHOWN.slice(0, -5));
  request = await finish(request, "resumed", SHOWN.slice(-5), figure(sandbox, "split"));

  request = await agent.open({ hole_id, ...figure(sandbox, "resumed") });
  await finish(request, "unanswered", SHOWN);
  delete cards["unanswered"];
  cards["added"] = (await agent.call("add_to_rabbithole", { hole_id, title: "Added", content: SHOWN, ...figure(sandbox, "added") })).node_id;

  for (const [name, nodeId] of Object.entries(cards)) expect(await images(sandbox, hole_id, nodeId)).toEqual([name]);
  expect((await sandbox.card(hole_id, first.node_id)).markdown).toBe(SHOWN);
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
