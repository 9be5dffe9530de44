import type { Rect } from "../../api/types";
import { bounds, type Size } from "./geometry";

export const COLUMN_GAP = 96;
export const ROW_GAP = 32;

const STRIP_WIDTH = 64;
/** No card is this wide, but a damaged import could say so. */
const WIDEST = 20_000;

/** The shape that a growing map keeps to, once it is taller or wider than a screen shows with ease. */
const MAP = { aspect: 1.7, easyHeight: 1900, costOfGrowing: 5 };

/** Right or left. */
export type Side = 1 | -1;

/** A place from which to look up and down. Its `cost` counts as that much distance. */
export interface Wish {
  rect: Rect;
  cost: number;
}

/** The first is where the card would most like to be. */
export type Wishes = readonly [Wish, ...Wish[]];

/** Taken stretches of one vertical strip: sorted, apart, as top, bottom, top, bottom and so on. */
type Spans = number[];

/** Knows what space is taken, and finds free places. The same calls always give the same places. */
export class Placer {
  readonly #strips = new Map<number, Spans>();
  readonly #reach: number;
  /** The column where the last search from each starting point ended. Space only ever fills up. */
  readonly #lastColumn = new Map<string, number>();
  #extent: Rect | undefined;

  /** `expected` is how many cards there will be, which decides how tall a column may grow. */
  constructor(taken: readonly Rect[], expected = taken.length) {
    this.#reach = Math.max(2400, Math.sqrt(expected) * 220);
    for (const rect of taken) this.take(rect);
  }

  take(rect: Rect): void {
    const { x, y, w, h } = rect;
    this.#extent = bounds([this.#extent ?? rect, rect]);
    const [first, last] = stripsUnder(x, w);
    for (let strip = first; strip <= last; strip++) {
      let spans = this.#strips.get(strip);
      if (!spans) this.#strips.set(strip, (spans = []));
      addSpan(spans, y, y + h + ROW_GAP);
    }
  }

  /** Whether nothing is even near. */
  isClear(rect: Rect): boolean {
    return this.#slide(rect.x, rect, 1) === rect.y;
  }

  /** The free places near some wishes, best first. */
  choices(wishes: readonly Wish[]): Rect[] {
    const found: Wish[] = [];
    for (const { rect: wanted, cost } of wishes) {
      for (const direction of [1, -1] as const) {
        const y = this.#slide(wanted.x, wanted, direction);
        if (y === undefined) continue;
        const rect = { ...wanted, y };
        // People read downwards, so going up has to be clearly nearer.
        found.push({ rect, cost: cost + Math.max(y - wanted.y, 1.5 * (wanted.y - y)) + this.#costOfGrowing(rect) });
        if (y === wanted.y) break;
      }
    }
    return found.toSorted((a, b) => a.cost - b.cost).map(({ rect }) => rect);
  }

  /** Takes the best free place near the wishes, or else one in a column further right. */
  place(wishes: Wishes): Rect {
    const rect = this.choices(wishes)[0] ?? this.#furtherRight(wishes[0].rect);
    this.take(rect);
    return rect;
  }

  #furtherRight(wanted: Rect): Rect {
    const start = `${wanted.x} ${wanted.y} ${wanted.w} ${wanted.h}`;
    for (let column = this.#lastColumn.get(start) ?? 1; ; column++) {
      const [rect] = this.choices([{ rect: columnsAway(wanted, column), cost: 0 }]);
      if (!rect) continue;
      this.#lastColumn.set(start, column);
      return rect;
    }
  }

  #costOfGrowing(rect: Rect): number {
    const span = ({ w, h }: Size) => Math.max(w / MAP.aspect, h, MAP.easyHeight);
    return this.#extent ? MAP.costOfGrowing * (span(bounds([this.#extent, rect])) - span(this.#extent)) : 0;
  }

  /** The first free `y` in one direction, if there is one within reach. */
  #slide(x: number, { y: from, w, h }: Rect, direction: 1 | -1): number | undefined {
    const [first, last] = stripsUnder(x, w);
    const height = h + ROW_GAP;
    let y = from;
    for (let strip = first; strip <= last; strip++) {
      const spans = this.#strips.get(strip);
      if (!spans) continue;
      const index = firstEndingAfter(spans, y);
      const top = spans[index] ?? Infinity;
      if (top >= y + height) continue;
      y = direction > 0 ? Math.ceil(spans[index + 1] ?? y) : Math.floor(top - height);
      if (Math.abs(y - from) > this.#reach) return undefined;
      strip = first - 1;
    }
    return y;
  }
}

/** Next to `parent`, with its top at `y`. */
export function beside(parent: Rect, { w, h }: Size, y = parent.y, side: Side = 1): Rect {
  return { x: Math.round(side > 0 ? parent.x + parent.w + COLUMN_GAP : parent.x - COLUMN_GAP - w), y: Math.round(y), w, h };
}

/** As near to a place as may be. */
export function around(rect: Rect): Wishes {
  return [
    { rect, cost: 0 },
    { rect: columnsAway(rect, 1), cost: 600 },
  ];
}

/** A branch grows on the `side` that leads outward. It may also go behind its parent, or in the same column. */
export function alongside(parent: Rect, size: Size, y: number, side: Side): Wishes {
  const [ahead, behind] = [beside(parent, size, y, side), beside(parent, size, y, side > 0 ? -1 : 1)];
  return [
    { rect: ahead, cost: 0 },
    { rect: behind, cost: 700 },
    { rect: { ...ahead, x: parent.x, y: parent.y }, cost: parent.w > size.w ? 900 : 350 },
    { rect: columnsAway(ahead, side), cost: 1500 },
  ];
}

function columnsAway(rect: Rect, columns: number): Rect {
  return { ...rect, x: rect.x + columns * (rect.w + COLUMN_GAP) };
}

function stripsUnder(x: number, w: number): [first: number, last: number] {
  return [Math.floor(x / STRIP_WIDTH), Math.ceil((x + Math.min(w, WIDEST)) / STRIP_WIDTH) - 1];
}

function firstEndingAfter(spans: Spans, y: number): number {
  let [low, high] = [0, spans.length / 2];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[2 * middle + 1] ?? 0) > y) high = middle;
    else low = middle + 1;
  }
  return 2 * low;
}

/** Joins spans that touch, so that a full column is crossed in one step. */
function addSpan(spans: Spans, top: number, bottom: number): void {
  const start = firstEndingAfter(spans, top - ROW_GAP);
  let end = start;
  while ((spans[end] ?? Infinity) <= bottom + ROW_GAP) end += 2;
  if (end === start) spans.splice(start, 0, top, bottom);
  else spans.splice(start, end - start, Math.min(top, spans[start] ?? top), Math.max(bottom, spans[end - 1] ?? bottom));
}
