import type { Rect } from "../../api/types";
import { overlaps } from "./geometry";
import { COLUMN_GAP, ROW_GAP } from "./placement";

/** For each direction: where a rect starts along it, the room that it needs, and how another gets past that. */
const DIRECTIONS = {
  right: {
    start: ({ x }: Rect) => x,
    withGap: (rect: Rect) => ({ ...rect, w: rect.w + COLUMN_GAP }),
    past: (rect: Rect, { x, w }: Rect) => ({ ...rect, x: Math.ceil(x + w) }),
  },
  left: {
    start: ({ x, w }: Rect) => -x - w,
    withGap: (rect: Rect) => ({ ...rect, x: rect.x - COLUMN_GAP, w: rect.w + COLUMN_GAP }),
    past: (rect: Rect, { x }: Rect) => ({ ...rect, x: Math.floor(x - rect.w) }),
  },
  down: {
    start: ({ y }: Rect) => y,
    withGap: (rect: Rect) => ({ ...rect, h: rect.h + ROW_GAP }),
    past: (rect: Rect, { y, h }: Rect) => ({ ...rect, y: Math.ceil(y + h) }),
  },
};

/** Slides whatever is in the way of `space`, and whatever is then in its way, so they keep their order. Returns what moved. */
export function shove<T>(rects: ReadonlyMap<T, Rect>, space: Rect, direction: keyof typeof DIRECTIONS): Map<T, Rect> {
  const { start, withGap, past } = DIRECTIONS[direction];
  const pushing = [withGap(space)];
  const moved = new Map<T, Rect>();
  const blockerOf = (rect: Rect) => pushing.findLast((other) => overlaps(other, rect));
  if (![...rects.values()].some(blockerOf)) return moved;
  for (const [item, before] of [...rects].toSorted(([, a], [, b]) => start(a) - start(b))) {
    let rect = before;
    for (let blocker = blockerOf(rect); blocker; blocker = blockerOf(rect)) rect = past(rect, blocker);
    if (rect === before) continue;
    moved.set(item, rect);
    pushing.push(withGap(rect));
  }
  return moved;
}
