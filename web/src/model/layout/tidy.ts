import { flextree } from "d3-flextree";
import { bounds, type Point, type Size } from "./geometry";
import { COLUMN_GAP, ROW_GAP } from "./placement";

const TREE_GAP = 120;

/** Lays out trees from left to right, one under another, with the first root's top left at `origin`. */
export function tidy<T>(
  roots: readonly T[],
  origin: Point,
  { children, size }: { children: (item: T) => readonly T[]; size: (item: T) => Size },
): Map<T, Point> {
  const layout = flextree<T>({
    children,
    nodeSize: ({ data }) => [size(data).h + ROW_GAP, size(data).w + COLUMN_GAP],
  });
  const positions = new Map<T, Point>();
  let nextTop: number | undefined;
  for (const root of roots) {
    const placed = layout(layout.hierarchy(root))
      .descendants()
      .map(({ data, x, y }) => ({ item: data, x: y, y: x - size(data).h / 2, w: size(data).w, h: size(data).h }));
    const extent = bounds(placed);
    const shift = nextTop === undefined ? origin.y + size(root).h / 2 : nextTop - extent.y;
    for (const { item, x, y } of placed) positions.set(item, { x: Math.round(origin.x + x), y: Math.round(y + shift) });
    nextTop = extent.y + extent.h + shift + TREE_GAP;
  }
  return positions;
}
