/** Finds words in a document of any size, rendering as few of its sections as it can. */

import { best, occurrences, type Span } from "../anchoring/fold";
import { locate, locateWords, type Quote } from "../anchoring/locate";
import { Prose } from "../anchoring/prose";
import { shortlist } from "../anchoring/shortlist";
import { TextMap } from "../anchoring/text-map";
import { drawnDiagram } from "./blocks/diagram";
import type { Flow } from "./flow";
import type { Paintable } from "./highlights";
import type { SectionView } from "./section-view";
import type { TextTarget } from "./types";

export interface Piece extends Span {
  view: SectionView;
}

/** A stretch of text, with one piece for each section that it touches. */
export type Passage = [Piece, ...Piece[]];

/** How many sections of a long document are rendered in search of a quote that has moved. */
const SHORTLIST = 3;

export function findQuote({ sections, isShort }: Flow, quote: Quote): Passage | undefined {
  const { anchor } = quote;
  const home = Math.max(0, sections.findLastIndex(({ section }) => section.offset <= (anchor?.start ?? 0)));
  const length = (anchor?.exact || quote.selectedText).length;

  function* stretches(): Generator<SectionView[]> {
    if (anchor?.exact && sections.length > 1) yield [sections[home]!];
    if (isShort) return yield sections;
    const likely = shortlist(sections.map(({ section }) => section.source), quote, home, SHORTLIST);
    for (const index of likely) yield [sections[index]!];
    // The quote may cross a cut. Markdown is longer than its text, hence the margin.
    const reach = Math.ceil((2 * length) / sections[home]!.section.source.length);
    for (const index of new Set([home, likely[0] ?? home])) yield sections.slice(Math.max(0, index - 1), index + 1 + Math.min(reach, 24));
  }

  const found: { views: SectionView[]; span: Span; score: number }[] = [];
  for (const views of sections.length > 0 ? stretches() : []) {
    const match = locate(proseOf(views), quote, offsetOf(views, anchor?.exact ? sections[home] : undefined));
    if (match) found.push({ views, span: match, score: match.score });
    if (match?.score === 1) break;
  }
  const winner = best(found, ({ score }) => score);
  return winner && passageIn(winner.views, winner.span);
}

/** Lands on the words nearest their line, or failing that on the block at that line. */
export function findText(flow: Flow, { text, line }: TextTarget): Passage | undefined {
  const view = line === undefined ? undefined : (flow.sections.findLast(({ section }) => section.line <= line) ?? flow.sections[0]);
  if (!view) return findQuote(flow, { selectedText: text });
  const { prose, blocks } = view.map;
  const localLine = line! - view.section.line;
  const block = best(blocks.filter((candidate) => candidate.line <= localLine), (candidate) => candidate.line) ?? { start: 0, line: 0 };
  const end = blocks.find(({ start }) => start > block.start)?.start ?? prose.text.length;

  // Code and plain text keep their line breaks, so the line can be counted to. A fence's first line is not shown.
  const { start } = prose.trim({ start: block.start, end });
  const fenced = /^\s*(?:```|~~~)/.test(view.section.source.split("\n")[block.line] ?? "");
  const lineStarts = occurrences(prose.text.slice(start, end), "\n").map((gap) => start + gap.end);
  const from = lineStarts[localLine - block.line - 1 - Number(fenced)] ?? start;
  const onward = locateWords(new Prose(prose.text.slice(from, end)), text, 0);
  if (onward) return [{ view, start: from + onward.start, end: from + onward.end }];
  const span = locateWords(prose, text, from);
  return span ? [{ view, ...span }] : (findQuote(flow, { selectedText: text }) ?? (start < end ? [{ view, start, end }] : undefined));
}

export function proseOf(views: readonly SectionView[]): Prose {
  return Prose.join(views.map(({ map }) => map.prose));
}

/** An anchor counts from the markdown offset of its first section, since the text before that may never be rendered. */
function offsetOf(views: readonly SectionView[], home: SectionView | undefined): number {
  const before = views.slice(0, Math.max(0, views.indexOf(home!)));
  return views[before.length]!.section.offset - before.reduce((sum, { map }) => sum + map.prose.text.length + Prose.JOIN.length, 0);
}

export function passageIn(views: readonly SectionView[], { start, end }: Span): Passage | undefined {
  const pieces: Piece[] = [];
  let offset = 0;
  for (const view of views) {
    const { length } = view.map.prose.text;
    const piece = { view, start: Math.max(start - offset, 0), end: Math.min(end - offset, length) };
    if (piece.start < piece.end) pieces.push(piece);
    offset += length + Prose.JOIN.length;
  }
  return pieces.length > 0 ? (pieces as Passage) : undefined;
}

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
  const folded = holder.closest("summary") ? null : holder.closest("details:not([open]), .doc-check:has(.doc-explanation[hidden]) .doc-explanation");
  const rects = folded ? [] : rectsOf(nodes);
  if (rects.length === 0) return (folded?.closest("details, .doc-check") ?? view.element).getBoundingClientRect();
  return boundsOf(rects.filter(({ top, height }) => top + height / 2 < rects[0]!.bottom));
}
