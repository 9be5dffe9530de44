// Turns selected words, or a box on a page, into a quote and an anchor.

import type { PdfAnchor } from "../../api/types";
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

export function linesOf(page: Page, stretches: readonly Stretch[]): Area[] {
  const frame = page.element.getBoundingClientRect();
  const worded = stretches.filter(({ run, start, end }) => run.textContent.slice(start, end).trim());
  return joinedIntoLines(worded.map(({ run, start, end }) => areaOn(frame, rangeIn(run, start, end).getBoundingClientRect())));
}

/** As a sentence: lines are joined, and so is a word that was broken over two. */
function wordsOf(stretches: readonly Stretch[]): string {
  const pieces = stretches.map(({ run, start, end }, index) => {
    const next = stretches[index + 1];
    const runsOn = end === run.textContent.length && next?.start === 0 && nextRun(run) === next.run;
    return run.textContent.slice(start, end) + (runsOn ? "" : "\n");
  });
  return pieces.join("").replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, "").replace(/\s+/g, " ").trim();
}

function nextRun(run: Element): Element | null {
  const next = run.nextElementSibling;
  return next?.matches(".pdf-backstop") ? next.nextElementSibling : next;
}

function describe(selectedText: string, pdf: PdfAnchor, rect: DOMRect): Description {
  return { selectedText, anchor: { start: 0, end: 0, exact: "", prefix: "", suffix: "", pdf }, rect };
}

export function describeWords(pages: readonly Page[], range: Range): Description | undefined {
  const parts = pages.flatMap((page) => {
    const stretches = page.runs
      .filter((run) => run.firstChild && range.intersectsNode(run.firstChild))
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
  return describe(wordsOf(parts.flatMap(({ stretches }) => stretches)), { kind: "text", fragments }, boundsOf(rects));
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
  return describe(wordsOf(stretches), { kind: "region", fragments }, box);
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
