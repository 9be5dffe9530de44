// Stands in for Floating UI. A snapshot has only menus and margin notes, which need only stay on screen.

import type { Placement, ReferenceElement } from "@floating-ui/dom";
import { clamp } from "../../../model/layout/geometry";

const GAP = 8;

const noMiddleware = () => undefined;
export { noMiddleware as flip, noMiddleware as offset, noMiddleware as shift };

export function computePosition(anchor: ReferenceElement, panel: HTMLElement, { placement }: { placement: Placement }) {
  const { right, top, bottom } = anchor.getBoundingClientRect();
  const [x, y] = placement === "right-start" ? [right + GAP, top] : [right - panel.offsetWidth, bottom + GAP];
  return { x: clamp(x, GAP, innerWidth - panel.offsetWidth - GAP), y: clamp(y, GAP, innerHeight - panel.offsetHeight - GAP) };
}

export function autoUpdate(_anchor: ReferenceElement, _panel: HTMLElement, update: () => void): () => void {
  let frame = 0;
  const follow = () => {
    update();
    frame = requestAnimationFrame(follow);
  };
  follow();
  return () => cancelAnimationFrame(frame);
}
