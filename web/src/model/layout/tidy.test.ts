import { expect, test } from "vitest";
import { node } from "../examples";
import type { HoleModel } from "../model";
import { tidyPlaces } from "./arrange";
import { scaleToFit } from "./camera";
import { covered, grownOneByOne, holeOf, nodesOf, seeded, session, type Shape } from "./examples";
import { bounds, overlaps } from "./geometry";
import { moveCards } from "./moves";

/** What the toolbars leave of 1440 × 900. */
const SCREEN = { w: 1384, h: 816 };
/** A title is painted at 46 times the scale, rounded, so from here on it has 11 px. */
const TITLES_READABLE = 10.5 / 46;
const SHAPES: [string, Shape][] = [
  ...[1, 2, 3, 4, 5].map((seed): [string, Shape] => [`session ${seed}`, session(seed)]),
  ["asks of the document alone", () => 0],
  ["one trail", (index) => index - 1],
];

const extentOf = (model: HoleModel) => bounds(model.shown.peek().map(({ box }) => box));
const scaleOf = (model: HoleModel) => scaleToFit(extentOf(model), SCREEN);
const tidy = (model: HoleModel, screen = SCREEN) => moveCards(model, tidyPlaces(model, screen));

test.for(SHAPES)("15 cards fit the screen with readable titles, as they come and once tidied: %s", ([, shape]) => {
  const model = grownOneByOne(nodesOf(15, shape));
  expect(covered(model)).toEqual([]);
  expect(scaleOf(model)).toBeGreaterThan(0.3);
  tidy(model);
  expect(covered(model)).toEqual([]);
  expect(scaleOf(model)).toBeGreaterThan(TITLES_READABLE);
});

test.for([1, 2, 3])("at 100 cards, each branch has a rectangle to itself (session %i)", (seed) => {
  const model = grownOneByOne(nodesOf(100, session(seed)));
  expect(covered(model)).toEqual([]);
  tidy(model);
  const areas = model.root!.children.map((top) => bounds(model.shown.peek().flatMap(({ trail, box }) => (trail[1] === top ? [box] : []))));
  expect(areas.filter((area) => areas.some((other) => other !== area && overlaps(area, other)))).toEqual([]);
  expect(scaleOf(model)).toBeGreaterThan(0.07);
});

test("a small hole is a plain tree on the right of its document, which stays where it is", () => {
  const model = grownOneByOne(nodesOf(4, (index) => [0, 0, 1, 0][index]!));
  model.root!.rect = { x: 50, y: -20, w: 640, h: 700 };
  tidy(model);
  expect(model.shown.peek().map(({ id, box }) => [id, box.x])).toEqual([["root", 50], ["1", 786], ["2", 1342], ["3", 786]]);
  expect(model.root!.box.y).toBe(-20);
});

test("cards of any size, collapsed or not, never cover each other, and tidying twice changes nothing", () => {
  const random = seeded(7);
  const rect = () => ({ x: 0, y: 0, w: 260 + random(400), h: 140 + random(600) });
  const model = holeOf(nodesOf(300, random).map((each, index) => ({ ...each, rect: rect(), collapsed: index % 9 === 8 })));
  tidy(model);
  expect(covered(model)).toEqual([]);
  expect([...tidy(model)].filter(([card, before]) => JSON.stringify(card.rect) !== JSON.stringify(before))).toEqual([]);
});

test("many documents, and what is asked of them all, spread both ways", () => {
  const documents = Array.from({ length: 8 }, (_, index) => node(`paper ${index}`, { kind: "document", document: {} }));
  const answers = documents.slice(0, 4).map(({ id }) => node(`on ${id}`, { parent_id: id }));
  const ofAll = ["a", "b"].map((id) => node(id, { origin: { question: id, selected_text: "", whole_hole: true } }));
  const model = grownOneByOne([node("root", { kind: "document" }), ...documents, ...answers, ...ofAll]);
  expect(covered(model)).toEqual([]);
  expect(scaleOf(model)).toBeGreaterThan(TITLES_READABLE);
  tidy(model);
  expect(covered(model)).toEqual([]);
  expect(scaleOf(model)).toBeGreaterThan(TITLES_READABLE);
  expect(model.card("a")!.box.x).toBeGreaterThan(Math.max(...answers.map(({ id }) => model.card(id)!.box.x)));
});

test("an upright screen gets an upright map", () => {
  const model = grownOneByOne(nodesOf(40, () => 0));
  tidy(model, { w: 374, h: 716 });
  expect(extentOf(model).h).toBeGreaterThan(extentOf(model).w);
});

test.for<[string, Shape]>([
  ["one trail", (index) => index - 1],
  ["branches of one card", () => 0],
])("10,000 cards make a block, not a line: %s", ([, shape]) => {
  const model = holeOf(nodesOf(10_000, shape));
  const { w, h } = extentOf(model);
  expect(new Set(model.shown.peek().map(({ box }) => `${box.x} ${box.y}`)).size).toBe(10_000);
  expect(Math.max(w / h, h / w)).toBeLessThan(2.5);
});
