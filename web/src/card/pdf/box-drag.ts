import { element } from "../../ui/dom";
import { type Area, areaBetween, cover, pointOn } from "./areas";
import type { Page } from "./page";
import type { Pages } from "./pages";

/** In screen pixels. Anything smaller was a click. */
const SMALLEST_BOX = 8;

/** A mouse draws a box from any bare part of a page. Alt, or the box tool, draws one from anywhere, also by touch. */
export function attachBoxDrag(pages: Pages, onBox: (page: Page, area: Area) => void, signal: AbortSignal): void {
  const { root } = pages;
  const drawsBox = (event: MouseEvent, isMouse: boolean) => {
    const target = event.target as Element;
    const isOnBarePage = isMouse && !event.shiftKey && !target.matches(".pdf-text > span, .pdf-link");
    return event.button === 0 && target.closest(".pdf-page") && (root.closest("[data-drags]") || event.altKey || isOnBarePage);
  };

  function begin(down: PointerEvent): void {
    const page = pages.at(down.clientY);
    if (!down.isPrimary || !drawsBox(down, down.pointerType === "mouse") || !page.viewport) return;
    const pointOf = ({ clientX, clientY }: PointerEvent) => pointOn(page.element.getBoundingClientRect(), clientX, clientY);
    const start = pointOf(down);
    const outline = element("div", "pdf-mark");
    Object.assign(outline.dataset, { shape: "region", kind: "draft" });
    const dragging = new AbortController();
    const options = { signal: AbortSignal.any([signal, dragging.signal]) };

    const end = (event: PointerEvent) => {
      dragging.abort();
      outline.remove();
      const area = areaBetween(start, pointOf(event));
      const { width, height } = page.element.getBoundingClientRect();
      if (event.type === "pointerup" && Math.min(area.w * width, area.h * height) >= SMALLEST_BOX) onBox(page, area);
    };
    getSelection()?.removeAllRanges();
    // The press still moves the focus, but selects nothing.
    root.addEventListener("selectstart", (event) => event.preventDefault(), options);
    addEventListener("pointermove", (event) => page.element.append(cover(outline, areaBetween(start, pointOf(event)))), options);
    addEventListener("pointerup", end, options);
    addEventListener("pointercancel", end, options);
  }

  root.addEventListener("pointerdown", begin, { signal });
}
