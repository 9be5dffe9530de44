/** Anchors on the pages of a PDF. */

import type { Origin, PdfAnchor, PdfFragment } from "../../api/types";

export type Quad = PdfFragment["quads"][number];

/** In user space, where y runs upward. */
export function boundsOfQuad(quad: Quad) {
  const [xs, ys] = [quad.map(([x]) => x), quad.map(([, y]) => y)];
  return { left: Math.min(...xs), right: Math.max(...xs), bottom: Math.min(...ys), top: Math.max(...ys) };
}

/** A number that grows down each page and from one page to the next. */
export function pdfPosition({ fragments: [first] }: PdfAnchor): number {
  return (first?.page ?? 0) * 1e5 - (first?.quads[0]?.[0][1] ?? 0);
}

export function pdfAnchorsOverlap(a: PdfAnchor, b: PdfAnchor): boolean {
  const boxes = ({ fragments }: PdfAnchor) =>
    fragments.flatMap(({ page, quads }) => quads.map((quad) => ({ page, ...boundsOfQuad(quad) })));
  const others = boxes(b);
  // The boxes of neighbouring lines touch, so it takes the middle of one to count.
  return boxes(a).some(({ page, left, right, top, bottom }) => {
    const middle = (top + bottom) / 2;
    return others.some(
      (other) => other.page === page && other.left < right && left < other.right && other.bottom < middle && middle < other.top,
    );
  });
}

/** What a card grew from, in words. A box on a page may hold none. Empty for a follow-up. */
export function quoteOf(origin: Pick<Origin, "selected_text" | "anchor"> | undefined): string {
  const page = origin?.anchor?.pdf?.fragments[0]?.page;
  return origin?.selected_text || (page ? `A part of page ${page}` : "");
}
