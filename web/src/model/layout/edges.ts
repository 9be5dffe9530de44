import type { Rect } from "../../api/types";
import { type Card, HEADER_HEIGHT } from "../card";
import { clamp, type Point } from "./geometry";

/** A cubic curve. */
type Edge = [from: Point, pullFrom: Point, pullTo: Point, to: Point];

const FOOTER_HEIGHT = 44;

/** How far down the canvas a branch leaves its parent: at its mark, as far as that is scrolled into view. */
export function departureY(parent: Card, branchId: string): number {
  const { y, h } = parent.box;
  if (h <= HEADER_HEIGHT) return y + h / 2;
  const mark = parent.markBoxes.peek().get(branchId);
  const lowest = y + h - FOOTER_HEIGHT / 2;
  if (!mark) return lowest;
  return clamp(y + parent.documentTop + mark.y + mark.height / 2 - parent.scrollTop, y + HEADER_HEIGHT / 2, lowest);
}

export function isLeftOf(child: Rect, parent: Rect): boolean {
  return child.x + child.w <= parent.x;
}

/** From the side of `parent` that faces `child`, to the child's header. */
export function edgeBetween(parent: Rect, fromY: number, child: Rect): Edge {
  const toY = child.y + HEADER_HEIGHT / 2;
  const isLeft = isLeftOf(child, parent);
  // A child above or below its parent is reached round the right of both.
  const entersRight = child.x < parent.x + parent.w;
  const from = { x: isLeft ? parent.x : parent.x + parent.w, y: fromY };
  const to = { x: entersRight ? child.x + child.w : child.x, y: toY };
  const pull = clamp(Math.abs(to.x - from.x) * 0.6, 56, 400);
  return [
    from,
    { x: from.x + (isLeft ? -pull : pull), y: fromY },
    { x: to.x + (entersRight ? pull : -pull), y: toY },
    to,
  ];
}
