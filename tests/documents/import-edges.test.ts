// Imports that are large, over a limit, or of a hole that has changed here.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { holeFile, importHole } from "../support/seed.ts";
import { expect, test } from "../support/test.ts";
import { exported, holes, sample, whole } from "./helpers.ts";

const TOO_LONG = "x".repeat((10 << 20) + 1);

function anotherMachine(sandbox: Sandbox) {
  const elsewhere = new Sandbox();
  sandbox.cleanups.push(() => elsewhere.dispose());
  return elsewhere;
}

test("a large import lets asks through, shows nothing until its end, and leaves nothing when killed", async ({ sandbox }) => {
  const mine = await sandbox.hole();
  const hole = holeFile(30_000);
  for (const node of hole.nodes) Object.assign(node, { markdown: "Zebras", status: "pending", origin: { question: "Zebras?" } });
  const file = { format: "rabbithole", hole, assets: { "chart.png": sample("documents/chart.png").toString("base64") } };
  const importing = importHole(sandbox, file).catch(() => "killed");
  // The log has been folded into the database, so some of the cards are committed.
  await expect.poll(() => statSync(join(sandbox.dir, "rabbithole.db")).size).toBeGreaterThan(300_000);

  await sandbox.ask(mine.hole_id, "Meanwhile?");
  expect(await holes(sandbox)).toMatchObject([{ hole_id: mine.hole_id }]);
  expect((await sandbox.ctl("list", "--trash")).holes).toEqual([]);
  expect((await sandbox.api("GET", "/search?query=zebras")).hits).toEqual([]);
  expect((await sandbox.request("GET", `/holes/${hole.hole_id}`)).json.error).toContain("There is no hole");
  expect(await (await sandbox.agent()).listen("*")).toMatchObject({ question: "Meanwhile?" });
  await sandbox.killDaemon();
  expect(await importing).toBe("killed");

  const files = () => readdirSync(join(sandbox.dir, "files"));
  expect(files()).toHaveLength(1);
  await sandbox.ctl("start");
  // Its image goes last.
  await expect.poll(files).toEqual([]);
  hole.nodes.length = 300;
  const twice = await Promise.all([1, 2].map(() => sandbox.api("POST", "/imports?name=a", file)));
  expect(twice.map((imported) => imported.holes[0].existing).toSorted()).toEqual([false, true]);
  expect((await whole(sandbox, hole.hole_id)).hole).toMatchObject({ node_count: 300, saved_asks: 299 });
  expect((await sandbox.api("GET", "/search?query=zebras")).hits).not.toEqual([]);
});

test("a file with a card over a limit is refused whole", async ({ sandbox }) => {
  const pdf = { source: { asset: "a.pdf" }, page_count: 2 };
  for (const [fields, limit] of [
    [{ markdown: TOO_LONG }, "10 MiB"],
    [{ extensions: { pdf: { ...pdf, converted: true, original_markdown: TOO_LONG } } }, "10 MiB"],
    [{ extensions: { pdf: { ...pdf, page_count: 2001 } } }, "2000 pages"],
    [{ origin: { question: "q".repeat(100_001) } }, "100000 characters"],
    [{ origin: { selected_text: "s".repeat(200_001) } }, "200000 characters"],
    [{ origin: { attachment_assets: Array.from({ length: 9 }, () => "a.png") } }, "8 images"],
  ] as const) {
    const hole = holeFile(2);
    Object.assign(hole.nodes[1], fields);
    await expect(importHole(sandbox, hole)).rejects.toThrow(new RegExp(`"n1", is over a limit.*${limit}`));
  }
  expect(await holes(sandbox)).toEqual([]);

  const hole = { ...holeFile(2), view_state: { mode: "m".repeat(70_000) } };
  Object.assign(hole.nodes[1], { title: "t".repeat(3000), origin: { question: "é".repeat(100_000) } });
  const { view, nodes } = await whole(sandbox, await importHole(sandbox, hole));
  expect([view, nodes[1].title.length, nodes[1].origin.question.length]).toEqual([undefined, 2000, 100_000]);
});

test("a card that Rabbithole stored over a limit is taken back, and one made so since is not", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const file = JSON.parse(await exported(sandbox, hole_id, "rabbithole"));
  const [root] = file.hole.nodes;
  [file.hole.hole_id, root.markdown] = ["large", TOO_LONG];
  await expect(importHole(sandbox, file)).rejects.toThrow("10 MiB");
  root.extensions.rabbitholed.node.length = TOO_LONG.length;
  expect((await sandbox.api("GET", `/holes/${await importHole(sandbox, file)}`)).nodes[0].length).toBe(TOO_LONG.length);
});

test("importing brings back the branches that the file holds, and no others", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole();
  const route = `/holes/${hole_id}`;
  const add = (id: string, parent_node_id: string) => sandbox.api("POST", `${route}/nodes`, { id, parent_node_id, content: id });
  await add("branch", root_id);
  await add("leaf", "branch");
  await exported(sandbox, hole_id, "rabbithole");
  await add("later", root_id);
  for (const id of ["leaf", "branch", "later"]) await sandbox.api("DELETE", `${route}/nodes/${id}`);
  const outcome = async () => (await sandbox.run("rabbitholectl", ["import", "out/rabbithole"])).stdout;

  expect(await outcome()).toMatch(/^Restored 2 cards/);
  expect((await whole(sandbox, hole_id)).nodes.map(({ id }) => id)).toEqual([root_id, "branch", "leaf"]);
  expect(await outcome()).toMatch(/^Already here/);
  await sandbox.api("DELETE", `${route}/nodes/leaf`);
  await sandbox.ctl("delete", hole_id);
  expect((await sandbox.ctl("import", "out/rabbithole")).holes).toMatchObject([{ hole_id, existing: true, restored: 3 }]);
});

test("a document's versions keep their numbers where some were thinned out", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole("On show.");
  const file = JSON.parse(await exported(sandbox, hole_id, "rabbithole"));
  const ours = file.hole.nodes[0].extensions.rabbitholed;
  ours.versions = [1, 7, 40].map((version) => ({ ...ours.versions[0], version, markdown: version === 7 ? "" : `Save ${version}` }));
  [file.hole.hole_id, ours.node.version] = ["thinned", 7];
  await importHole(sandbox, file);

  const elsewhere = anotherMachine(sandbox);
  await importHole(elsewhere, JSON.parse(await exported(sandbox, "thinned", "rabbithole")));
  expect(await elsewhere.card("thinned", root_id)).toMatchObject({ version: 7, version_count: 40, markdown: "On show." });
  const versions = await elsewhere.versions("thinned", root_id);
  expect(versions.map(({ version, markdown }) => [version, markdown])).toEqual([[1, "Save 1"], [7, "On show."], [40, "Save 40"]]);
});

test("an ask that waits to be answered again arrives with its answer and its addressee", async ({ sandbox }) => {
  const [{ hole_id }, agent] = [await sandbox.hole(), await sandbox.agent()];
  const { node_id } = await sandbox.ask(hole_id, "Why?");
  void agent.finish(await agent.listen(hole_id), "The good answer.");
  const { author } = (await sandbox.api("GET", `/holes/${hole_id}/nodes/${node_id}/settled`)).node;
  await sandbox.api("POST", `/holes/${hole_id}/nodes/${node_id}/ask`, { agent_id: author.id });

  const elsewhere = anotherMachine(sandbox);
  const file = JSON.parse(await exported(sandbox, hole_id, "rabbithole"));
  await importHole(elsewhere, file);
  const ask = { state: "queued", saved: true, addressed_to: author };
  expect(await elsewhere.card(hole_id, node_id)).toMatchObject({ markdown: "The good answer.", version: 1, version_count: 1, author, ask });

  Object.assign(file.hole.nodes[1], { status: "answered", markdown: "Answered in the Node version." });
  const versions = await elsewhere.versions(await importHole(elsewhere, file), node_id);
  expect(versions.map(({ markdown }) => markdown)).toEqual(["The good answer.", "Answered in the Node version."]);
});

test("an answer that was asked of one responder is asked of it again after an import", async ({ sandbox }) => {
  const elsewhere = anotherMachine(sandbox);
  for (const machine of [sandbox, elsewhere]) {
    await machine.ctl("responder", "add", "paid", "--", "echo", "Paid for");
    await machine.ctl("responder", "add", "local", "--only-when-named", "--", "echo", "Kept private");
  }
  const { hole_id } = await sandbox.hole();
  const { node_id } = await sandbox.ctl("ask", hole_id, "Why?", "--responder", "local", "--wait");
  await elsewhere.ctl("import", (await sandbox.ctl("export", hole_id, "-o", "hole.rabbithole")).path);
  const route = `/holes/${hole_id}/nodes/${node_id}`;
  expect(await elsewhere.card(hole_id, node_id)).toMatchObject({ status: "answered" });
  await elsewhere.api("POST", `${route}/ask`, {});
  expect(await elsewhere.api("GET", `${route}/settled`)).toMatchObject({ markdown: expect.stringContaining("Kept private"), node: { version: 2 } });
});

test("an image that only a deleted card shows does not travel", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  for (const name of ["pasted.png", "unused.png"]) await sandbox.api("PUT", `/holes/${hole_id}/assets/${name}`, Buffer.from(name));
  const { node_id } = await sandbox.ask(hole_id, "What is this?", { attachments: ["pasted.png"] });
  await sandbox.api("DELETE", `/holes/${hole_id}/nodes/${node_id}`);
  const file = await sandbox.request("GET", `/holes/${hole_id}/export?format=rabbithole`);
  expect(Object.keys(JSON.parse(file.bytes.toString()).assets)).toEqual(["unused.png"]);
});
