/** Where a passage is in the page and on the screen. */
import { occurrences } from "../../model/anchoring/fold";
import { locateWords } from "../../model/anchoring/locate";
import { drawnDiagram } from "./blocks/diagram";
import type { Paintable } from "./highlights";
import type { Passage, Piece } from "./passage";
import { TextMap } from "./text-map";

/** What shows a passage now. `words` says which labels were meant when it lies in a diagram. */
export function nodesOf(pieces: readonly Piece[], words: string): Paintable {
  const nodes: Paintable = { ranges: [], elements: [] };
  for (const piece of pieces.filter(({ view }) => view.mounted)) {
    const { ranges, elements } = piece.view.map.cover(piece);
    nodes.ranges.push(...ranges);
    for (const standIn of elements) {
      const labels = ranges.length === 0 ? labelsOf(standIn.element, piece.view.map.prose.text.slice(standIn.start, piece.start), words) : [];
      if (labels.length > 0) nodes.ranges.push(...labels);
      else nodes.elements.push(standIn.element);
    }
  }
  return nodes;
}

/** The nth copy of some words in a diagram's source stands for the nth copy in its picture. */
function labelsOf(diagram: Element, sourceBefore: string, words: string): Range[] {
  const picture = drawnDiagram(diagram);
  if (!picture) return [];
  const map = new TextMap(picture);
  const span = occurrences(map.prose.text, words)[occurrences(sourceBefore, words).length] ?? locateWords(map.prose, words, 0);
  return span ? map.cover(span).ranges : [];
}

/** One rectangle for each stretch of a line, in client pixels, from the top down. */
export function rectsOf({ ranges, elements }: Paintable): DOMRect[] {
  return [...ranges, ...elements]
    .flatMap((part) => [...part.getClientRects()])
    .filter(({ width, height }) => width > 0 && height > 0)
    .toSorted((a, b) => a.top - b.top);
}

export function boundsOf(rects: readonly DOMRect[]): DOMRect {
  return rects.reduce((a, b) => {
    const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
    return new DOMRect(left, top, Math.max(a.right, b.right) - left, Math.max(a.bottom, b.bottom) - top);
  }, rects[0] ?? new DOMRect());
}

/** The element where a passage starts, if it is mounted. */
export function elementAt([{ view, start }]: Passage): Element | undefined {
  const point = view.mounted ? view.map.pointAt(start, "start") : undefined;
  if (!point) return undefined;
  return (point.node instanceof Text ? point.node.parentElement : (point.node.childNodes[point.offset] as Element)) ?? view.element;
}

/** A passage's first line in client pixels. Where it is folded away or not mounted, about where it would be. */
export function firstLineOf(passage: Passage, nodes: Paintable): DOMRect {
  const [{ view, start }] = passage;
  const holder = elementAt(passage);
  if (!holder) {
    const { left, top, width, height } = view.element.getBoundingClientRect();
    return new DOMRect(left, top + (height * start) / Math.max(start + 1, view.section.source.length), width, 0);
  }
  const folded = holder.closest("summary") ? null : holder.closest("details:not([open]), .doc-quiz:has(.doc-explanation[hidden]) .doc-explanation");
  const rects = folded ? [] : rectsOf(nodes);
  if (rects.length === 0) return (folded?.closest("details, .doc-quiz") ?? view.element).getBoundingClientRect();
  return boundsOf(rects.filter(({ top, height }) => top + height / 2 < rects[0]!.bottom));
}
