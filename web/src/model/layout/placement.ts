import type { Rect } from "../../api/types";
import type { Size } from "./geometry";

export const COLUMN_GAP = 96;
export const ROW_GAP = 32;

const STRIP_WIDTH = 64;
/** No card is this wide, but a damaged import could say so. */
const WIDEST = 20_000;

/** Taken stretches of one vertical strip: sorted, apart, as top, bottom, top, bottom and so on. */
type Spans = number[];

/** Knows what space is taken, and finds free places. The same calls always give the same places. */
export class Placer {
  readonly #strips = new Map<number, Spans>();
  readonly #reach: number;
  /** The column where the last search from each starting point ended. Space only ever fills up. */
  readonly #lastColumn = new Map<string, number>();

  /** `expected` is how many cards there will be, which decides how tall a column may grow. */
  constructor(taken: readonly Rect[], expected = taken.length) {
    this.#reach = Math.max(2400, Math.sqrt(expected) * 220);
    for (const rect of taken) this.take(rect);
  }

  take({ x, y, w, h }: Rect): void {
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

  /** Takes the free place nearest `wanted`: up or down its column, or else in a column further right. */
  placeNear(wanted: Rect): Rect {
    const start = `${wanted.x} ${wanted.y} ${wanted.w} ${wanted.h}`;
    for (let column = this.#lastColumn.get(start) ?? 0; ; column++) {
      const x = wanted.x + column * (wanted.w + COLUMN_GAP);
      const down = this.#slide(x, wanted, 1);
      const up = this.#slide(x, wanted, -1);
      if (down === undefined && up === undefined) continue;
      // People read downwards, so going up has to be clearly nearer.
      const goesDown = down !== undefined && (up === undefined || down - wanted.y <= 1.5 * (wanted.y - up));
      const rect = { ...wanted, x, y: (goesDown ? down : up) ?? wanted.y };
      this.#lastColumn.set(start, column);
      this.take(rect);
      return rect;
    }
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

/** Where a card would like to be: right of its parent, with its top at `y`. */
export function beside(parent: Rect, size: Size, y = parent.y): Rect {
  return { x: Math.round(parent.x + parent.w + COLUMN_GAP), y: Math.round(y), w: size.w, h: size.h };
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
