import { expect, test } from "vitest";
import { between, bringIntoView, edgePull, fit, parseCamera, toWorld, visibleRect, zoomTo } from "./camera";
import { chooseMounted } from "./culling";

const HOME = { x: 0, y: 0, scale: 1 };
const FRAME = { x: 0, y: 0, w: 1000, h: 800 };

test("zooming keeps the point under the pointer still, even at the limit", () => {
  const [camera, pivot] = [
    { x: -300, y: 120, scale: 0.5 },
    { x: 400, y: 250 },
  ];
  for (const scale of [0.125, 2, 99])
    expect(toWorld(zoomTo(camera, scale, pivot), pivot)).toEqual(toWorld(camera, pivot));
  expect(zoomTo(camera, 99, pivot).scale).toBe(2.5);
});

test("fitting centres a rect, and never magnifies it", () => {
  expect(visibleRect(fit({ x: 1000, y: 0, w: 4000, h: 800 }, FRAME), FRAME)).toEqual({
    x: 1000,
    y: -1200,
    w: 4000,
    h: 3200,
  });
  expect(fit({ x: 0, y: 0, w: 100, h: 100 }, FRAME)).toEqual({ x: 450, y: 350, scale: 1 });
});

test.for([
  ["in view", { x: 100, y: 100, w: 200, h: 200 }, [0, 0]],
  ["off to the right", { x: 1100, y: 100, w: 200, h: 200 }, [-300, 0]],
  ["above", { x: 100, y: -500, w: 200, h: 200 }, [0, 500]],
  ["taller than the screen", { x: 100, y: 300, w: 200, h: 5000 }, [0, -300]],
] as const)("a rect %s is brought into view by the least pan", ([, rect, [x, y]]) => {
  expect(bringIntoView(HOME, rect, FRAME)).toEqual({ x, y, scale: 1 });
});

test.for([
  ["in the middle", [500, 400], [600, 300], [0, 0]],
  ["at the right edge", [500, 400], [1000, 400], [-1, 0]],
  ["past the top left corner", [500, 400], [-200, -200], [1, 1]],
  ["along the edge that it began at", [990, 400], [985, 300], [0, 0]],
] as const)("a drag %s pans only towards an edge that it is pushing at", ([, [x, y], [toX, toY], signs]) => {
  const pull = edgePull({ x, y }, { x: toX, y: toY }, FRAME);
  expect([Math.sign(pull.x), Math.sign(pull.y)]).toEqual(signs);
});

test("a flight starts and ends on its cameras", () => {
  const far = { x: 40, y: -80, scale: 0.25 };
  expect([between(HOME, far, 0), between(HOME, far, 1)]).toEqual([HOME, far]);
});

test.for([[null], ["far"], [{ x: 1, y: 2 }], [{ x: "1", y: 2, scale: 1 }]])("%j is not a camera", ([stored]) => {
  expect(parseCamera(stored)).toBeUndefined();
});

const ROW = Array.from({ length: 100 }, (_, index) => ({ index, box: { x: index * 500, y: 300, w: 400, h: 200 } }));
const mount = (camera: typeof HOME, before: number[], budget = 99) => {
  const { mounted, unfinished } = chooseMounted(ROW, new Set(ROW.filter(({ index }) => before.includes(index))), {
    camera,
    screen: FRAME,
    budget,
  });
  return { indices: [...mounted].map(({ index }) => index).toSorted(), unfinished };
};

test("only cards near the screen are mounted", () => {
  expect(mount(HOME, [50])).toEqual({ indices: [0, 1, 2], unfinished: false });
});

test("a mounted card stays a little further out than a new one arrives", () => {
  expect(mount(HOME, [3, 4]).indices).toEqual([0, 1, 2, 3]);
});

test("the cards in the middle arrive first", () => {
  expect(mount(HOME, [], 1)).toEqual({ indices: [1], unfinished: true });
});

test("nothing is mounted once text is too small to read", () => {
  expect(mount({ ...HOME, scale: 0.2 }, [0]).indices).toEqual([]);
});
