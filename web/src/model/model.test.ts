import { expect, test, vi } from "vitest";
import type { Bodies, Node } from "../api/types";
import { BodyLoader } from "./bodies";
import { Card } from "./card";
import { node, outline } from "./examples";
import { holeInMemory } from "./in-memory";
import { askStatus } from "./status";

const readOnlyHole = (nodes: Node[], bodies = {}) => holeInMemory({ ...outline(nodes), bodies });

/** A loader whose requests the test answers by hand, in any order against the chunks. */
function loading() {
  const replies: ((bodies: Bodies) => void)[] = [];
  const loader = new BodyLoader(() => new Promise((reply) => replies.push(reply)));
  const card = new Card(node("a"));
  loader.use(card);
  const reply = async (index: number, seq: number, text: string) => {
    await vi.waitUntil(() => replies[index], { interval: 1 });
    replies[index]?.({ seq, bodies: { a: text } });
  };
  return { loader, card, reply, replies };
}

test("chunks that race a fetch are appended exactly once", async () => {
  const { loader, card, reply, replies } = loading();
  await vi.waitUntil(() => replies[0], { interval: 1 });
  loader.append(card, { seq: 1, text: "one " });
  loader.append(card, { seq: 2, text: "two " });
  await reply(0, 1, "one ");
  await expect.poll(() => card.body.value).toBe("one two ");
});

test("a body that is ahead of the socket ignores the chunks it already has", async () => {
  const { loader, card, reply } = loading();
  await reply(0, 2, "one two ");
  await expect.poll(() => card.body.value).toBe("one two ");
  loader.append(card, { seq: 2, text: "two " });
  loader.append(card, { seq: 3, text: "three" });
  expect(card.body.value).toBe("one two three");
});

test("a slow reply about an old revision never replaces the new one", async () => {
  const { loader, card, reply, replies } = loading();
  await vi.waitUntil(() => replies[0], { interval: 1 });
  const seen: unknown[] = [];
  card.body.subscribe((text) => seen.push(text));
  loader.invalidate(card);
  await reply(0, 1, "old");
  await reply(1, 5, "new");
  await expect.poll(() => seen).toEqual([undefined, "new"]);
});

test("without a daemon, a hole is laid out, folds and is searched in memory", async () => {
  const nodes = [
    node("root"),
    node("child", { parent_id: "root" }),
    node("note", { parent_id: "root", kind: "note", docked: true }),
    node("free"),
  ];
  const model = readOnlyHole(nodes, { child: "First line.\nA Café (open) nearby." });
  const shown = () => model.shown.value.map(({ id, rect }) => rect && id);
  expect(shown()).toEqual(["root", "child", "free"]);
  model.write({ type: "patch", nodeId: "root", body: { collapsed: true } });
  expect(shown()).toEqual(["root", "free"]);
  expect(await model.link.search("CAFE (", false)).toMatchObject([{ node_id: "child", matched: "Café (", line: 1 }]);
});

test("a trail 10,000 cards deep is walked without recursion", () => {
  const chain = Array.from({ length: 10_000 }, (_, depth) =>
    node(`${depth}`, { parent_id: depth ? `${depth - 1}` : "root" }),
  );
  expect(readOnlyHole([node("root"), ...chain]).card("9999")?.trail).toHaveLength(10_001);
});

const ADA = { id: "ada", name: "Codex", activity: "listening", silent: false, every_hole: false } as const;
const QUEUED = { state: "queued", saved: false } as const;

test.for([
  [QUEUED, [], "Saved. No agent is here."],
  [QUEUED, [ADA], "Waiting for an agent to be free…"],
  [{ ...QUEUED, addressed_to: ADA }, [ADA, { ...ADA, id: "bo" }], "Waiting for Codex 1…"],
  [{ ...QUEUED, addressed_to: ADA }, [], "Saved for Codex, who has left."],
  [{ ...QUEUED, not_for: ADA }, [ADA], "Saved. No other agent is here."],
  [{ ...QUEUED, state: "claimed" }, [{ ...ADA, node_id: "a" }], "Codex is answering…"],
  [{ ...QUEUED, state: "claimed" }, [{ ...ADA, node_id: "a", silent: true }], "Codex has gone quiet."],
] as const)("an ask says where it stands (%#)", ([ask, agents, text]) => {
  expect(askStatus(node("a", { status: "pending", ask }), { connection: "open", agents })?.text).toBe(text);
});
