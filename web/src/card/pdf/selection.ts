// Turns selected words, or a box on a page, into a quote and an anchor.

import type { PdfAnchor } from "../../api/types";
import type { Span } from "../../model/anchoring/fold";
import { joinLines } from "../../model/anchoring/line-ends";
import type { Description } from "../../state/body-view";
import { boundsOf } from "../markdown/passage-boxes";
import { type Area, areaOn, joinedIntoLines, onScreen, quadOf } from "./areas";
import type { Page } from "./page";

function rangeIn(run: HTMLElement, start: number, end: number): Range {
  const range = new Range();
  range.setStart(run.firstChild!, start);
  range.setEnd(run.firstChild!, end);
  return range;
}

/** A stretch of one of a page's runs of text. */
export interface Stretch {
  run: HTMLElement;
  start: number;
  end: number;
}

/** The span counts through all the runs' text. */
export function stretchesIn(runs: readonly HTMLElement[], { start, end }: Span): Stretch[] {
  let length = 0;
  return runs
    .map((run) => ({ run, from: length, to: (length += run.textContent.length) }))
    .filter(({ from, to }) => from < end && start < to)
    .map(({ run, from, to }) => ({ run, start: Math.max(start, from) - from, end: Math.min(end, to) - from }));
}

export function linesOf(page: Page, stretches: readonly Stretch[]): Area[] {
  const frame = page.element.getBoundingClientRect();
  const worded = stretches.filter(({ run, start, end }) => run.textContent.slice(start, end).trim());
  return joinedIntoLines(worded.map(({ run, start, end }) => areaOn(frame, rangeIn(run, start, end).getBoundingClientRect())));
}

/** As a sentence. The words of `pages` tell a compound from a word that was broken over two lines. */
function wordsOf(stretches: readonly Stretch[], pages: readonly Page[]): string {
  const pieces = stretches.map(({ run, start, end }, index) => {
    const next = stretches[index + 1];
    const runsOn = end === run.textContent.length && next?.start === 0 && nextRun(run) === next.run;
    return run.textContent.slice(start, end) + (runsOn ? "" : "\n");
  });
  return joinLines(pieces.join(""), pages.flatMap(({ runs }) => runs.map((run) => run.textContent)).join("\n"));
}

/** The share of a page, at its top and its foot, where running heads and page numbers stand. */
const MARGIN = 0.16;

/** The runs of a line that stands alone at one end of a page, well apart from the rest. */
function furnitureOf(page: Page, end: "top" | "foot"): Set<HTMLElement> {
  const frame = page.element.getBoundingClientRect();
  const runs = page.runs.filter((run) => run.textContent.trim()).map((run) => {
    const { y, h } = areaOn(frame, rangeIn(run, 0, run.textContent.length).getBoundingClientRect());
    return { run, h, depth: end === "top" ? y + h / 2 : 1 - y - h / 2 };
  });
  const sorted = runs.toSorted((a, b) => a.depth - b.depth);
  const [outer] = sorted;
  if (!outer || outer.depth > MARGIN) return new Set();
  const line = sorted.filter(({ depth }) => depth < outer.depth + outer.h / 2);
  const gap = (sorted[line.length]?.depth ?? 1) - outer.depth;
  return new Set(gap > 1.7 * outer.h ? line.map(({ run }) => run) : []);
}

function nextRun(run: Element): Element | null {
  const next = run.nextElementSibling;
  return next?.matches(".pdf-backstop") ? next.nextElementSibling : next;
}

function describe(selectedText: string, pdf: PdfAnchor, rect: DOMRect): Description {
  return { selectedText, anchor: { start: 0, end: 0, exact: "", prefix: "", suffix: "", pdf }, rect };
}

export function describeWords(pages: readonly Page[], range: Range): Description | undefined {
  const isSelected = (run: HTMLElement) => run.firstChild !== null && range.intersectsNode(run.firstChild);
  const crossed = pages.filter(({ runs }) => runs.some(isSelected));
  const parts = crossed.flatMap((page, index) => {
    const furniture = new Set([...(index > 0 ? furnitureOf(page, "top") : []), ...(index < crossed.length - 1 ? furnitureOf(page, "foot") : [])]);
    const stretches = page.runs
      .filter((run) => isSelected(run) && !furniture.has(run))
      .map((run) => ({
        run,
        start: range.startContainer === run.firstChild ? range.startOffset : 0,
        end: range.endContainer === run.firstChild ? range.endOffset : run.textContent.length,
      }));
    const lines = linesOf(page, stretches);
    return lines.length > 0 ? [{ page, stretches, lines }] : [];
  });
  if (parts.length === 0) return undefined;
  const fragments = parts.map(({ page, lines }) => ({ page: page.number, quads: lines.map((line) => quadOf(page.viewport!, line)) }));
  const rects = parts.flatMap(({ page, lines }) => lines.map((line) => onScreen(page.element.getBoundingClientRect(), line)));
  return describe(wordsOf(parts.flatMap(({ stretches }) => stretches), pages), { kind: "text", fragments }, boundsOf(rects));
}

/** The quote is every word whose middle lies in the box. */
export function describeRegion(page: Page, area: Area): Description {
  const box = onScreen(page.element.getBoundingClientRect(), area);
  const isInside = ({ x, y, width, height }: DOMRect) =>
    box.left <= x + width / 2 && x + width / 2 <= box.right && box.top <= y + height / 2 && y + height / 2 <= box.bottom;
  const stretches = page.runs.flatMap((run) => {
    const words = [...run.textContent.matchAll(/\p{sc=Han}|[^\s\p{sc=Han}]+/gu)]
      .map(({ index, 0: word }) => ({ start: index, end: index + word.length }))
      .filter(({ start, end }) => isInside(rangeIn(run, start, end).getBoundingClientRect()));
    return words.length > 0 ? [{ run, start: words[0]!.start, end: words.at(-1)!.end }] : [];
  });
  const fragments = [{ page: page.number, quads: [quadOf(page.viewport!, area)] }];
  return describe(wordsOf(stretches, [page]), { kind: "region", fragments }, box);
}

/**
 * Runs are placed absolutely, so a pointer between two of them would throw the selection to the end of the
 * page. A backstop under the whole page, kept beside the last run reached, holds it there instead.
 */
export function steadySelection(root: HTMLElement, signal: AbortSignal): void {
  const backstop = Object.assign(document.createElement("div"), { className: "pdf-backstop" });
  const follow = () => {
    const selection = getSelection();
    const run = selection?.focusNode?.parentElement;
    if (!selection?.focusNode || !root.contains(selection.focusNode)) return backstop.remove();
    if (!run?.matches(".pdf-text > span")) return;
    const isBackward = selection.direction === "backward" || selection.focusOffset === 0;
    if ((isBackward ? run.previousSibling : run.nextSibling) !== backstop) run[isBackward ? "before" : "after"](backstop);
  };
  document.addEventListener("selectionchange", follow, { signal });
}
