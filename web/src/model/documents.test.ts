import { expect, test } from "vitest";
import type { Node } from "../api/types";
import { node, outline } from "./examples";
import { holeInMemory } from "./in-memory";
import { addressesIn } from "./pasted";
import { askedOf } from "./whole-hole";

const onDay = (day: number) => ({ created_at: `2026-01-0${day}T00:00:00Z` });
const document = (id: string, day = 1) => node(id, { kind: "document", document: {}, ...onDay(day) });
const holeOf = (...nodes: Node[]) => holeInMemory({ ...outline(nodes), bodies: {} });
const ids = (cards: readonly { id: string }[]) => cards.map(({ id }) => id);

test("documents come before free cards, and a card that an agent added unasked is not one", () => {
  const model = holeOf(document("root"), node("unasked", { kind: "document" }), document("second"));
  expect([ids(model.roots.value), ids(model.documents.value)]).toEqual([["root", "second", "unasked"], ["root", "second"]]);
  model.write({ type: "remove", nodeId: "second" });
  expect(ids(model.documents.value)).toEqual(["root"]);
});

test.each([
  ["answered", [], "Asked of both documents"],
  ["answered", ["root"], "Asked of 1 of 2 documents"],
  ["answered", ["deleted"], "Asked of both documents"],
  ["pending", [], "Asked of all 3 documents"],
] as const)("an ask of the whole hole that is %s and leaves out %j says “%s”", (status, leftOut, summary) => {
  const origin = { question: "How do they differ?", selected_text: "", whole_hole: true, left_out: [...leftOut] };
  const model = holeOf(document("root"), document("second"), node("ask", { status, origin, ...onDay(2) }), document("later", 3));
  expect(askedOf(model.card("ask")!, model.documents.value).summary).toBe(summary);
});

test.each([
  [" https://a.example/x\nhttp://b.example https://a.example/x\n", ["https://a.example/x", "http://b.example"]],
  ["See https://a.example/x", []],
  ["file:///notes.md", []],
  ["", []],
])("the addresses to fetch from %j", (text, addresses) => {
  expect(addressesIn(text)).toEqual(addresses);
});
