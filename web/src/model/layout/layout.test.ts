import { expect, test } from "vitest";
import type { Rect } from "../../api/types";
import { bounds, overlaps } from "./geometry";
import { beside, Placer } from "./placement";
import { tidy } from "./tidy";

const ROOT = { x: 0, y: 0, w: 640, h: 700 };
const SIZE = { w: 460, h: 520 };

function seeded(seed: number): (below: number) => number {
  return (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
}

function covering(rects: Rect[]): Rect[] {
  return rects.filter((rect, index) => rects.some((other, at) => at > index && overlaps(rect, other)));
}

function growAtRandom(seed: number): Rect[] {
  const random = seeded(seed);
  const rects = [ROOT];
  const placer = new Placer(rects);
  while (rects.length < 600) {
    const parent = rects[random(rects.length)] ?? ROOT;
    rects.push(
      placer.placeNear(
        beside(parent, { w: 260 + random(600) / 1.5, h: 44 + random(900) / 1.5 }, parent.y + random(400)),
      ),
    );
  }
  return rects;
}

test("a first branch goes beside its parent, and a second below that", () => {
  const placer = new Placer([ROOT]);
  expect(placer.placeNear(beside(ROOT, SIZE))).toEqual({ x: 736, y: 0, ...SIZE });
  expect(placer.placeNear(beside(ROOT, SIZE))).toEqual({ x: 736, y: 552, ...SIZE });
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
  const rects = Array.from({ length: 10_000 }, () => placer.placeNear(beside(ROOT, SIZE)));
  const { w, h } = bounds(rects);
  expect(new Set(rects.map(({ x, y }) => `${x} ${y}`)).size).toBe(10_000);
  expect(Math.max(w / h, h / w)).toBeLessThan(2);
});

test("tidying keeps the root still, puts children to the right, and covers nothing", () => {
  interface Tree {
    w: number;
    h: number;
    children: Tree[];
  }
  const random = seeded(7);
  const all: Tree[] = Array.from({ length: 300 }, () => ({ w: 260 + random(400), h: 44 + random(600), children: [] }));
  const roots = all.slice(0, 3);
  for (const [index, tree] of all.entries()) if (index >= roots.length) all[random(index)]?.children.push(tree);

  const positions = tidy(roots, { x: 50, y: -20 }, { children: (tree) => tree.children, size: (tree) => tree });
  const rectOf = (tree: Tree) => ({ x: NaN, y: NaN, ...positions.get(tree), w: tree.w, h: tree.h });
  expect(roots.map(rectOf)[0]).toMatchObject({ x: 50, y: -20 });
  expect(covering(all.map(rectOf))).toEqual([]);
  expect(all.every((tree) => tree.children.every((child) => rectOf(child).x > rectOf(tree).x + tree.w))).toBe(true);
});
