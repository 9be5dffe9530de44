import { outcome, withResponder } from "../responders/support.ts";
import { keywordsOnly, rh } from "../support/rh.ts";
import { fixture, type Sandbox } from "../support/sandbox.ts";
import { holeFile, importHole } from "../support/seed.ts";
import { expect, test } from "../support/test.ts";

const FILLER = "The committee met again and went through the usual business without reaching any decision. ".repeat(8);
const FACTS = {
  Tides: "Neap tides are weak because the sun pulls across the moon.",
  Bees: "A forager's waggle dance gives the bearing of nectar.",
  Glass: "Annealing relieves the stress that makes blown glass shatter.",
};
const CODEX = { name: "codex-mcp-client" };

/** Thirty pages, with the fact on page 21. */
function paper(title: string, fact: string) {
  const page = (number: number) => `<!-- page ${number} -->\n\n## Part ${number}\n\n${number === 21 ? `${fact} ` : ""}${FILLER}`;
  const abstract = `<!-- page 1 -->\n\n# ${title}\n\nThis is our account of ${title}. ${FILLER}`;
  return [abstract, ...Array.from({ length: 29 }, (_, index) => page(index + 2))].join("\n\n");
}

async function threePapers(sandbox: Sandbox) {
  const { hole_id, root_id } = await sandbox.hole(paper("Tides", FACTS.Tides), "Tides");
  const add = async (title: string) => (await sandbox.api("POST", `/holes/${hole_id}/documents`, { title, content: paper(title, FACTS[title]) })).node_id;
  return { hole_id, ids: [root_id, await add("Bees"), await add("Glass")] };
}

/** Each call asks, and answers what the call before it asked. */
async function conversation(sandbox: Sandbox, holeId: string) {
  const agent = await sandbox.agent(CODEX);
  let request;
  return async (question: string, more = {}, lastAnswer = "Noted.") => {
    await sandbox.ask(holeId, question, more);
    request = await (request ? agent.finish(request, lastAnswer) : agent.listen(holeId));
    expect(agent.lastSize).toBeLessThanOrEqual(11_000);
    return request;
  };
}

const said = (result: { passages?: { text: string }[] }) => (result.passages ?? []).map(({ text }) => text).join("\n");

test("an ask carries the passage that answers it, and a follow-up takes its subject from the thread", async ({ sandbox }) => {
  const { hole_id, ids } = await threePapers(sandbox);
  const ask = await conversation(sandbox, hole_id);
  const first = await ask("What does the waggle dance tell?");
  expect(first.passages[0]).toEqual({
    ref: expect.stringMatching(/^\w{4}\.[\da-f]+$/),
    node_id: ids[1],
    title: "Bees",
    page: 21,
    heading: "Part 21",
    text: expect.stringContaining(FACTS.Bees),
  });
  expect(first.documents).toEqual(Object.keys(FACTS).map((title, index) => ({ node_id: ids[index], title })));

  const second = await ask("Why is that?", { parent_node_id: first.node_id }, "Where the food is, as von Frisch found.");
  expect(second.passages[0].text).toContain(FACTS.Bees);
  expect(second.parent.markdown).toBe("Where the food is, as von Frisch found.");
  expect((await ask("Can you give an example?", { parent_node_id: second.node_id })).passages[0].text).toContain(FACTS.Bees);
  expect((await ask("Why does blown glass shatter?", { parent_node_id: first.node_id })).passages[0].text).toContain(FACTS.Glass);

  const later = await ask("Who was von Frisch?");
  expect(later.passages[0].node_id).toBe(first.node_id);
  expect(later.parent).toMatchObject({ id: ids[0], truncated: true });
  expect(later.parent.markdown.length).toBeLessThan(2000);
});

test("a question of the whole hole hears from each document but those left out", async ({ sandbox }) => {
  const { hole_id, ids } = await threePapers(sandbox);
  const ask = await conversation(sandbox, hole_id);
  await ask("And the moon?");
  for (const question of ["How do these three papers differ?", "Worin unterscheiden sie sich?"]) {
    const all = await ask(question, { whole_hole: true }, `I read: ${FACTS.Tides}`);
    for (const title of Object.keys(FACTS)) expect(said(all)).toContain(`our account of ${title}`);
  }
  const some = await ask("Why are neap tides weak?", { whole_hole: true, left_out: [ids[0]] });
  expect(some.documents.map(({ title }) => title)).toEqual(["Bees", "Glass"]);
  expect(some.passages.map(({ node_id }) => node_id)).not.toContain(ids[0]);
  expect(JSON.stringify(some)).not.toMatch(/account of Tides/);

  const other = await threePapers(sandbox);
  await sandbox.ask(other.hole_id, "Why are neap tides weak?", { whole_hole: true, left_out: [other.ids[0]] });
  const arriving = await (await sandbox.agent()).listen(other.hole_id);
  expect(arriving).toHaveProperty("rehydration");
  expect(JSON.stringify(arriving)).not.toMatch(/account of Tides|sun pulls/);
});

test("a selection's own passage comes first, even deep in a very long text, and other scripts are found", async ({ sandbox }) => {
  const lines = Array.from({ length: 300 }, (_, index) => `Entry ${index} ends the debate. ${FILLER}`);
  lines[100] = "## 过滤器\n\n布隆过滤器会误报，因为不同元素的哈希位可能重叠。\n\n## Ещё\n\nПриливы вызывает притяжение Луны.\n\n## More";
  const content = lines.join("\n\n");
  const { hole_id } = await sandbox.hole(content);
  const ask = await conversation(sandbox, hole_id);
  const line = content.split("\n").findIndex((text) => text.startsWith("Entry 250 "));
  const anchor = { start: 0, end: 0, exact: "ends the debate", prefix: "", suffix: "", line };
  const selected = await ask("Meaning?", { selected_text: "ends the debate", anchor });
  expect([selected.passages[0].text, selected.context]).toEqual([expect.stringContaining("Entry 250"), expect.stringContaining("Entry 250")]);
  expect((await ask("", { selected_text: "Entry 77 ends", lens: "explain" })).context).toContain("Entry 77 ends");
  expect((await ask("为什么会出现误报？")).passages[0].text).toContain("哈希位");
  expect((await ask("Что вызывает приливы?")).passages[0].text).toContain("Луны");
  const summary = await ask("Summarise this");
  expect(content.startsWith(summary.parent.markdown)).toBe(true);
  expect(said(summary)).toMatch(/Entry 1\d\d /);
});

test("an ask put straight after opening a PDF has its pages, which can then be read", async ({ sandbox }) => {
  const agent = await sandbox.agent();
  const { hole_id } = await sandbox.api("POST", "/holes", { file_path: fixture("documents/paper.pdf") });
  await sandbox.ask(hole_id, "What do gauges cost?");
  const [best] = (await agent.listen(hole_id)).passages;
  expect(best).toMatchObject({ page: 2, text: expect.stringContaining("Gauges cost") });

  const read = async (part: object) => (await agent.call("read_rabbithole", { hole_id, ...part })).node.markdown;
  expect(await read({ page: 2, node_id: best.node_id })).toMatch(/^<!-- page 2 -->[^]*Gauges cost/);
  expect(await read({ page: "1" })).not.toContain("Gauges cost");
  expect(await read({ heading: best.heading })).toContain("Gauges cost");
  await expect(read({ page: "7-9" })).rejects.toThrow("ends on page 2");
});

test("search answers a plain question, finds nothing for another subject, and follows every change", async ({ sandbox }) => {
  keywordsOnly(sandbox);
  await rh(sandbox, "ingest", sandbox.write("cuckoo.md", "Cuckoo hashing supports deletion, at its best with short fingerprints."), "--wait");
  const { hole_id, ids } = await threePapers(sandbox);
  const agent = await sandbox.agent();
  const search = (query: string) => agent.call("search_rabbitholes", { query });
  const QUESTION = "How can I stop blown glass from shattering?";
  expect(await search(QUESTION)).toMatchObject({ passages: [{ hole_id, node_id: ids[2], page: 21 }], cards: [{ node_id: ids[2] }], library: [] });
  expect(await search("What is the best business hotel in Lisbon?")).toMatchObject({ passages: [], cards: [], library: [] });

  for (const route of [`/holes/${hole_id}/nodes/${ids[2]}`, `/holes/${hole_id}`]) {
    await sandbox.api("DELETE", route);
    expect(said(await search(QUESTION))).toBe("");
    await sandbox.api("POST", `${route}/restore`);
    expect(said(await search(QUESTION))).toContain(FACTS.Glass);
  }
  await sandbox.ctl("erase", hole_id, "--yes");
  expect(said(await search(QUESTION))).toBe("");

  const file = holeFile(3);
  file.nodes[0].markdown = paper("Glass", FACTS.Glass);
  const imported = await importHole(sandbox, file);
  expect((await search(QUESTION)).passages).toMatchObject([{ hole_id: imported, page: 21 }]);

  const followed = await sandbox.ctl("open", sandbox.write("notes.md", paper("Notes", "Otters hold hands asleep.")));
  expect(said(await search("otters asleep"))).toContain("hold hands");
  sandbox.write("notes.md", "Otters wrap kelp around them asleep.");
  await expect.poll(async () => said(await search("otters asleep"))).toBe("Otters wrap kelp around them asleep.");
  const { root_id } = (await sandbox.api("GET", `/holes/${followed.hole_id}`)).hole;
  await sandbox.api("PATCH", `/holes/${followed.hole_id}/nodes/${root_id}`, { version: 1 });
  expect(said(await search("otters asleep"))).toContain("hold hands");
});

test("a small local model is shown the passages with their refs, within its context", async ({ sandbox }) => {
  const { model } = await withResponder(sandbox);
  const { hole_id } = await threePapers(sandbox);
  const asked = await sandbox.ask(hole_id, "What do the committee and annealing do?", { whole_hole: true });
  const turn = await model.next();
  expect(turn.prompt).toMatch(/<documents>\n- Tides\n- Bees\n- Glass\n[^]*<passage ref="\w{4}\.\w+" title="Glass" page="21" heading="Part 21">\n.*\n\nAnnealing/);
  expect(Buffer.byteLength(turn.prompt)).toBeLessThanOrEqual(3072 * 3);
  turn.say("Fine.").end();
  expect(await outcome(sandbox, hole_id, asked)).toMatchObject({ status: "answered" });
});
