import { expect, test } from "vitest";
import type { Origin } from "../../api/types";
import type { Card } from "../../model/card";
import { node } from "../../model/examples";
import { holeOf } from "../../model/layout/examples";
import { outlineRows, questionOf } from "./outline-rows";

const asked = (id: string, parent_id: string, origin: Partial<Origin>) => node(id, { parent_id, origin: { question: "", selected_text: "", ...origin } });
const model = holeOf([
  node("root", { kind: "document" }),
  asked("why", "root", { question: "Why bits?" }),
  node("note", { parent_id: "why", kind: "note" }),
  asked("lens", "note", { lens: "eli5", selected_text: "hash" }),
  asked("words", "root", { selected_text: "array", anchor: { start: 0, end: 5, exact: "", prefix: "", suffix: "" } }),
]);
const questions = (folded: Card[]) =>
  outlineRows(model.roots.value, (card) => card.node.kind === "answer", new Set(folded)).map(({ card, depth, hasChildren }) => [questionOf(card), depth, hasChildren]);

test("the questions alone keep their order, and hang from the nearest question", () => {
  expect(questions([])).toEqual([["“array”", 1, false], ["Why bits?", 1, true], ["ELI5: “hash”", 2, false]]);
});

test("a folded row hides all under it, and can still be unfolded", () => {
  expect(questions([model.card("why")!])).toEqual([["“array”", 1, false], ["Why bits?", 1, true]]);
});
