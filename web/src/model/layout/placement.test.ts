import { expect, test } from "vitest";
import type { Rect } from "../../api/types";
import { seeded } from "./examples";
import { bounds, overlaps } from "./geometry";
import { alongside, Placer } from "./placement";

const ROOT = { x: 0, y: 0, w: 640, h: 700 };
const SIZE = { w: 460, h: 520 };

function covering(rects: Rect[]): Rect[] {
  return rects.filter((rect, index) => rects.some((other, at) => at > index && overlaps(rect, other)));
}

function growAtRandom(seed: number): Rect[] {
  const random = seeded(seed);
  const rects = [ROOT];
  const placer = new Placer(rects);
  while (rects.length < 600) {
    const parent = rects[random(rects.length)] ?? ROOT;
    const size = { w: 260 + random(600) / 1.5, h: 44 + random(900) / 1.5 };
    rects.push(placer.place(alongside(parent, size, parent.y + random(400), random(2) ? 1 : -1)));
  }
  return rects;
}

test("a first branch goes right of its parent, a second below that, and a third on the left", () => {
  const placer = new Placer([ROOT]);
  expect(placer.place(alongside(ROOT, SIZE, 0, 1))).toEqual({ x: 736, y: 0, ...SIZE });
  expect(placer.place(alongside(ROOT, SIZE, 0, 1))).toEqual({ x: 736, y: 552, ...SIZE });
  expect(placer.place(alongside(ROOT, SIZE, 0, 1))).toEqual({ x: -556, y: 0, ...SIZE });
});

test.for([1, 2, 3])("cards of any size never cover each other, and land the same way twice (seed %i)", (seed) => {
  const rects = growAtRandom(seed);
  expect(covering(rects)).toEqual([]);
  expect(growAtRandom(seed)).toEqual(rects);
});

test("a place is clear only if it covers no card", () => {
  const [rects, random] = [growAtRandom(4), seeded(5)];
  const [placer, area] = [new Placer(rects), bounds(rects)];
  const tried = Array.from({ length: 2000 }, () => ({ x: area.x + random(area.w), y: area.y + random(area.h), ...SIZE }));
  const clear = tried.filter((rect) => placer.isClear(rect));
  expect(clear.length).toBeGreaterThan(100);
  expect(clear.filter((rect) => rects.some((other) => overlaps(other, rect)))).toEqual([]);
});

test("10,000 branches of one card make a block, not a line", () => {
  const placer = new Placer([ROOT], 10_000);
  const rects = Array.from({ length: 10_000 }, () => placer.place(alongside(ROOT, SIZE, 0, 1)));
  const { w, h } = bounds(rects);
  expect(new Set(rects.map(({ x, y }) => `${x} ${y}`)).size).toBe(10_000);
  expect(Math.max(w / h, h / w)).toBeLessThan(2);
});
