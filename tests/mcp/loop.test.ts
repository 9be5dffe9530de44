import { readFileSync } from "node:fs";
import { fixture } from "../support/sandbox.ts";
import { Tab } from "../support/tab.ts";
import { expect, test } from "../support/test.ts";

const DOCUMENT = "# Bloom filters\n\nA filter sets **k bits** for each key.\n\nIt never gives a false negative.";

async function onlyHole(sandbox) {
  await expect.poll(async () => (await sandbox.api("GET", "/holes")).holes.length).toBe(1);
  return (await sandbox.api("GET", "/holes")).holes[0];
}

for (const modern of [false, true]) {
  test(`the whole loop, ${modern ? "on 2026-07-28" : "after initialize"}`, async ({ sandbox }) => {
    const agent = await sandbox.agent({ modern, name: "claude-code" });
    const first = agent.open({ title: "Bloom filters", content: DOCUMENT });
    const { hole_id, root_id } = await onlyHole(sandbox);
    // The link comes first: none is printed for a hole that a tab already shows.
    await expect.poll(() => agent.stderr).toContain(`/h/${hole_id}#code=`);
    const tab = await Tab.open(sandbox, hole_id);
    await tab.listening();

    const asked = await sandbox.ask(hole_id, "Why k?", { selected_text: "sets k bits" });
    const request = await first;
    expect(request).toEqual({
      status: "branch_request",
      session_id: expect.any(String),
      ...asked,
      hole_id,
      parent_node_id: root_id,
      parent_node_title: "Bloom filters",
      selected_text: "sets k bits",
      question: "Why k?",
      lens: null,
      lineage: ["Bloom filters"],
      context: DOCUMENT,
      parent: { id: root_id, parent_id: null, title: "Bloom filters", markdown: DOCUMENT },
      documents: [{ node_id: root_id, title: "Bloom filters" }],
      passages: [expect.objectContaining({ node_id: root_id, text: DOCUMENT })],
      instruction: expect.any(String),
      url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/h\/.+#code=/),
    });

    expect(await agent.chunk(request, "One bit")).toEqual({ ok: true, partial: true, hole_id, ...asked });
    await agent.chunk(request, "\n\n");
    expect(await sandbox.card(hole_id, asked.node_id)).toMatchObject({ status: "pending", markdown: "One bit\n\n" });
    const second = agent.finish(request, "  is too few. 🐇", "Why several bits");
    await sandbox.api("GET", `/holes/${hole_id}/nodes/${asked.node_id}/settled`);
    expect(await sandbox.card(hole_id, asked.node_id)).toMatchObject({
      status: "answered",
      title: "Why several bits",
      markdown: "One bit\n\n  is too few. 🐇",
      author: { name: "Claude Code" },
    });

    await sandbox.ask(hole_id, "And then?", { parent_node_id: asked.node_id });
    const followUp = await second;
    expect(followUp).toMatchObject({ selected_text: "", lineage: ["Bloom filters", "Why several bits"] });
    expect(followUp).not.toHaveProperty("url");
    const last = agent.finish(followUp, "That is all.", "The end");
    await tab.listening();
    await sandbox.ctl("done", hole_id);
    expect(await last).toMatchObject({ status: "session_closed", reason: "done", session_id: request.session_id, hole_id });

    const chunks = tab.changes.filter((change) => change.type === "chunk").map((change) => change.text);
    expect(chunks).toEqual(["One bit", "\n\n", "  is too few. 🐇", "That is all."]);
    expect(tab.changes.map((change) => change.seq - tab.changes[0].seq)).toEqual(tab.changes.map((_, index) => index));
  });
}

test("each lens is spelled out in the question", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const styles = { explain: /Explain this clearly/, eli5: /like I'm five/, example: /concrete example/, deeper: /Go deeper/ };
  for (const lens of Object.keys(styles)) await sandbox.ask(hole_id, "", { lens, selected_text: "false negative" });
  await sandbox.ask(hole_id, "With birthdays?", { lens: "example" });

  const agent = await sandbox.agent();
  let request = await agent.listen(hole_id);
  for (const [lens, style] of Object.entries(styles)) {
    expect(request).toMatchObject({ lens, question: expect.stringMatching(style) });
    request = await agent.finish(request, "An answer.");
  }
  expect(request.question).toMatch(/^With birthdays\?\n\n.*concrete example/);
});

test("asks made with no agent are saved, and a resume rehydrates once", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole(DOCUMENT);
  const first = await sandbox.ask(hole_id, "First?", { selected_text: "k bits" });
  const second = await sandbox.ask(hole_id, "Second?");
  const note = await sandbox.api("POST", `/holes/${hole_id}/nodes`, { content: "I know hash tables." });
  await sandbox.ctl("stop");

  const agent = await sandbox.agent();
  expect((await agent.call("list_rabbitholes")).holes).toEqual([
    { hole_id, title: "Bloom filters", updated_at: expect.stringMatching(/\.\d{3}Z$/), node_count: 4, saved_asks: 2 },
  ]);
  const request = await agent.listen(hole_id);
  const notes = [{ note_id: note.node_id, on_node_id: null, on_selected_text: null, content: "I know hash tables." }];
  expect(request).toMatchObject({ ...first, saved: true, notes });
  expect(request.rehydration).toMatchObject({
    title: "Bloom filters",
    nodes: [
      { id: root_id, parent_id: null, title: "Bloom filters", markdown: DOCUMENT },
      { id: note.node_id, kind: "note" },
    ],
    notes,
    saved_asks: [
      { node_id: first.node_id, question: "First?", selected_text: "k bits" },
      { node_id: second.node_id, question: "Second?", selected_text: "" },
    ],
  });
  const next = await agent.finish(request, "One.", "One");
  expect(next).toMatchObject({ ...second, saved: true });
  expect(next).not.toHaveProperty("rehydration");

  await sandbox.ctl("done", hole_id);
  expect(await agent.finish(next, "Two.")).toMatchObject({ status: "session_closed", notes });
  expect(await sandbox.card(hole_id, second.node_id)).toMatchObject({ title: "Second?", markdown: "Two." });
});

test("notes, quiz results, images and a synthesis reach the agent", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole();
  const add = async (body) => (await sandbox.api("POST", `/holes/${hole_id}/nodes`, body)).node_id;
  const onRoot = await add({ content: "On the root", parent_node_id: root_id, selected_text: "never" });
  const free = await add({ content: "Free" });
  const ancestor = await add({ content: "Above the ask", parent_node_id: root_id });
  await add({ content: "Elsewhere", parent_node_id: onRoot });
  const result = { attempts: 2, option: 1, correct: false, revealed: true, question: "How many?", chosen: "Two" };
  await sandbox.api("PATCH", `/holes/${hole_id}/nodes/${root_id}`, { checks: { abcde: result } });
  const image = readFileSync(fixture("sources/error-curve.png"));
  await sandbox.api("PUT", `/holes/${hole_id}/assets/paste-1.png`, image);
  await sandbox.ask(hole_id, "", { parent_node_id: ancestor, attachments: ["paste-1.png"] });
  await sandbox.ask(hole_id, "", { synthesis: [root_id, free] });

  const agent = await sandbox.agent();
  const request = await agent.listen(hole_id);
  expect(request.notes).toMatchObject([
    { note_id: ancestor, on_lineage: true },
    { note_id: free },
    { note_id: onRoot, on_node_id: root_id, on_selected_text: "never" },
  ]);
  expect(request.checks).toEqual([{ node_id: root_id, question: "How many?", chosen: "Two", correct: false, attempts: 2 }]);
  expect(request.attachments).toMatchObject([{ kind: "image", source: "pasted_image" }]);
  expect(readFileSync(request.attachments[0].image_path)).toEqual(image);
  expect(await agent.finish(request, "A curve.")).toMatchObject({
    synthesis: true,
    question: expect.stringContaining("synthesis"),
    sources: [{ id: root_id }, { id: free, markdown: "Free" }],
  });
});

test("a file, its base URL and its assets come along, and answers inherit and add to them", async ({ sandbox }) => {
  const image = readFileSync(fixture("sources/error-curve.png"));
  sandbox.write("my notes/doc.md", "---\ncanonical: <https://example.com/front/>\n---\n# Doc\n\n![](asset:curve.png)\n");
  sandbox.write("curve.png", image);
  const agent = await sandbox.agent();
  const assets = [{ name: "curve.png", file_path: "curve.png" }];
  const first = agent.open({ title: "Doc", file_path: "~/my notes/doc.md", assets });
  const { hole_id, root_id } = await onlyHole(sandbox);
  expect(await sandbox.card(hole_id, root_id)).toMatchObject({ base_url: "https://example.com/front/" });
  expect((await sandbox.request("GET", `/holes/${hole_id}/assets/curve.png`)).bytes).toEqual(image);

  const asks = [];
  for (const question of ["One?", "Two?", "Three?"]) asks.push(await sandbox.ask(hole_id, question));
  const bad = '![](asset:curve.png) ![](asset:lost.png)\n\n```check\n{"question": "Q", "options": ["a", "b"], "answer": 2}\n```';
  const second = await agent.finish(await first, bad, "Inherits");
  expect(second.warnings).toEqual([expect.stringContaining("`answer` must index"), expect.stringContaining("asset:lost.png")]);
  const more = { base_url: "https://example.org/own", assets: [{ name: "lost.png", file_path: "curve.png" }] };
  expect(await agent.finish(second, "![](asset:lost.png)", "Its own", more)).not.toHaveProperty("warnings");
  expect((await sandbox.card(hole_id, asks[0].node_id)).base_url).toBe("https://example.com/front/");
  expect((await sandbox.card(hole_id, asks[1].node_id)).base_url).toBe("https://example.org/own");
});

test("chunks sent at once keep their order, a repeated whole is not doubled, and a second final is a duplicate", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole();
  const { node_id } = await sandbox.ask(hole_id, "Count?");
  await sandbox.ask(hole_id, "Next?");
  const agent = await sandbox.agent();
  const request = await agent.listen(hole_id);
  const parts = Array.from({ length: 30 }, (_, index) => `${index} `);
  await Promise.all(parts.map((part) => agent.chunk(request, part)));
  await agent.finish(request, `${parts.join("")}done`);
  expect(await agent.finish(request, "Other words")).toMatchObject({
    ok: true,
    node_id,
    duplicate: true,
    completed: true,
    instruction: expect.stringContaining(hole_id),
  });
  expect((await sandbox.card(hole_id, node_id)).markdown).toBe(`${parts.join("")}done`);
});

test("an agent adds a card unasked, and reads it back", async ({ sandbox }) => {
  const { hole_id, root_id } = await sandbox.hole();
  const agent = await sandbox.agent({ name: "opencode" });
  const { node_id } = await agent.call("add_to_rabbithole", { hole_id, title: "A source", content: "Bloom, 1970." });
  expect(await sandbox.card(hole_id, node_id)).toMatchObject({ parent_id: root_id, author: { name: "opencode" }, unread: true });
  expect((await agent.call("read_rabbithole", { hole_id })).nodes.map((node) => node.id)).toEqual([root_id, node_id]);
  expect((await agent.call("read_rabbithole", { hole_id, node_id })).node).toMatchObject({ markdown: "Bloom, 1970." });
});

test("a mistake says what to do and leaves no hole behind", async ({ sandbox }) => {
  const agent = await sandbox.agent();
  const good = { title: "T", content: "Text" };
  const png = fixture("sources/error-curve.png");
  const mistakes = [
    ["open_rabbithole", {}, /Give `content`, `file_path` or `url`/],
    ["open_rabbithole", { content: "Text" }, /needs a `title`/],
    ["open_rabbithole", { hole_id: "no/such id" }, /no hole.*list_rabbitholes/],
    ["open_rabbithole", { title: "T", file_path: "missing.md" }, /missing\.md.*[Cc]heck/],
    ["open_rabbithole", { ...good, base_url: "file:///etc/" }, /http\(s\)/],
    ["open_rabbithole", { ...good, base_url: "https://me:secret@example.com" }, /no user or password/],
    ["open_rabbithole", { ...good, assets: [{ name: "../up.png", file_path: png }] }, /cannot be an asset name/],
    ["open_rabbithole", { ...good, assets: [{ name: "page.html", file_path: png }] }, /cannot be an asset name/],
    ["open_rabbithole", { ...good, assets: [{ name: "a.png", file_path: "gone.png" }] }, /gone\.png.*Check/],
    ["open_rabbithole", { ...good, assets: [{ name: "a.png", file_path: "." }] }, /not a file/],
    ["open_rabbithole", { ...good, assets: "a.png" }, /must be a list such as/],
    ["open_rabbithole", { title: "x".repeat(2001), content: "Text" }, /over 2000 characters/],
    ["open_rabbithole", { title: "T", content: "x".repeat(10 * 2 ** 20 + 1) }, /at most 10 MiB/],
    ["open_rabbithole", { title: "T", content: "x".repeat(17 * 2 ** 20) }, /at most 10 MiB/],
    ["answer_branch", { content: "Text" }, /`session_id` is missing\. Copy it/],
    ["answer_branch", { session_id: "s", request_id: "r", content: "Text" }, /unknown\. Copy it/],
    ["read_rabbithole", {}, /`hole_id` is missing/],
    ["list_rabbitholes", { cursor: "nonsense" }, /Leave it out/],
  ];
  for (const [tool, args, message] of mistakes) {
    const error = await agent.call(tool, args).catch((thrown) => thrown.message);
    expect(error).toMatch(/^Error: /);
    expect(error).toMatch(message);
  }
  expect(await agent.call("list_rabbitholes")).toEqual({ holes: [] });
});

test("half an emoji is mended, a whole answer sent again trimmed is not doubled, and a new document is checked", async ({ sandbox }) => {
  const agent = await sandbox.agent();
  const first = agent.open({ title: "T", content: "![](asset:lost.png)" });
  const { hole_id } = await onlyHole(sandbox);
  await sandbox.ask(hole_id, "Cut \ud83d");
  const request = await first;
  expect(request).toMatchObject({ question: "Cut \ufffd", warnings: [expect.stringContaining("asset:lost.png")] });
  await agent.chunk(request, "\\ud83d \udc07 🐇.\n\n");
  await sandbox.ctl("done", hole_id);
  await agent.finish(request, "\\ud83d \udc07 🐇.");
  expect((await sandbox.card(hole_id, request.node_id)).markdown).toBe("\\ud83d \ufffd 🐇.\n\n");
  expect((await agent.finish(request, "Again")).instruction).toMatch(/session is over/);
});
