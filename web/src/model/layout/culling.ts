import type { Rect } from "../../api/types";
import { type Camera, visibleRect } from "./camera";
import { centre, grow, overlaps, type Size } from "./geometry";

/** Below this scale text is too small to read, so cards are painted rather than mounted. */
export const READABLE_SCALE = 0.36;

/** In screen pixels. Cards leave further out than they arrive, so none flickers at the border. */
const ARRIVAL_MARGIN = 200;
const DEPARTURE_MARGIN = 700;

interface Boxed {
  box: Rect;
}

/** A scan of 10,000 boxes takes a fraction of a millisecond, and there is no index to keep in step. */
export function within<T extends Boxed>(items: readonly T[], area: Rect): T[] {
  return items.filter((item) => overlaps(item.box, area));
}

interface Mounting<T> {
  mounted: Set<T>;
  /** Some were left for a later frame. */
  unfinished: boolean;
}

/** Decides which cards are in the DOM. At most `budget` arrive at once, those nearest the middle first. */
export function chooseMounted<T extends Boxed>(
  items: readonly T[],
  before: ReadonlySet<T>,
  { camera, screen, budget }: { camera: Camera; screen: Size; budget: number },
): Mounting<T> {
  if (camera.scale < READABLE_SCALE) return { mounted: new Set(), unfinished: false };
  const view = visibleRect(camera, screen);
  const near = within(items, grow(view, DEPARTURE_MARGIN / camera.scale));
  const middle = centre(view);
  const distance = ({ box }: T) => Math.hypot(box.x + box.w / 2 - middle.x, box.y + box.h / 2 - middle.y);
  const arriving = within(near, grow(view, ARRIVAL_MARGIN / camera.scale))
    .filter((item) => !before.has(item))
    .toSorted((a, b) => distance(a) - distance(b));
  return {
    mounted: new Set([...near.filter((item) => before.has(item)), ...arriving.slice(0, budget)]),
    unfinished: arriving.length > budget,
  };
}
