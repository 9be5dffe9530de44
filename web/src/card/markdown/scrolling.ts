import { scaleOf, scrollerOf } from "../../ui/dom";
import { ancestry } from "./text-map";

/** Where in the scroller a revealed line comes to rest, from the top. */
const RESTING_HEIGHT = 0.3;

/** Unlike `scrollIntoView`, this moves nothing beyond the nearest scroller, so the canvas stays put. */
export function bringIntoView(root: HTMLElement, target: Element, measure: () => DOMRect): void {
  const holders = [...ancestry(target)].filter((node) => node instanceof Element);
  const within = holders.slice(0, holders.indexOf(root));
  for (const holder of within) if (holder instanceof HTMLDetailsElement) holder.open = true;

  const scale = scaleOf(root);
  for (const holder of within.filter(({ scrollWidth, clientWidth }) => clientWidth > 0 && scrollWidth > clientWidth)) {
    const [line, frame] = [measure(), holder.getBoundingClientRect()];
    if (line.left < frame.left || line.right > frame.right) holder.scrollLeft += (line.left - frame.left - frame.width / 4) / scale;
  }

  const scroller = scrollerOf(root);
  if (!scroller) return;
  const frame = frameOf(scroller);
  const line = measure();
  const margin = frame.height / 10;
  if (line.top >= frame.top + margin && line.bottom <= frame.bottom - margin) return;
  scroller.scrollBy({ top: (line.top - frame.top - frame.height * RESTING_HEIGHT) / scale, behavior: "instant" });
}

/** How far a line is below the top of the scroller, in unscaled pixels. */
export function depthOf(root: HTMLElement, line: DOMRect): number {
  const scroller = scrollerOf(root);
  return scroller ? (line.top - frameOf(scroller).top) / scaleOf(root) : 0;
}

function frameOf(scroller: Element): DOMRect {
  return scroller === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : scroller.getBoundingClientRect();
}

/** Lets the keyboard reach whatever scrolls sideways, without a tab stop on every block that does not. */
export function focusableWhereScrolling(root: HTMLElement): void {
  const blocks = [...root.querySelectorAll<HTMLElement>("pre, .doc-table, .doc-display, .doc-box")];
  const scrolls = blocks.map((block) => block.scrollWidth > block.clientWidth || block.scrollHeight > block.clientHeight + 1);
  blocks.forEach((block, index) => (scrolls[index] ? block.setAttribute("tabindex", "0") : block.removeAttribute("tabindex")));
}
