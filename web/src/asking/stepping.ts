// Selecting by keyboard. `Selection.modify` would do, but Firefox knows no sentences and Chromium strays into formulas.
import { TextMap } from "../card/markdown/text-map";
import { firstBlockInView } from "../state/body-view";

type Step = [direction: 1 | -1, granularity: "word" | "sentence"];

const STEPS: Record<string, Step> = {
  ArrowRight: [1, "word"],
  ArrowLeft: [-1, "word"],
  ArrowDown: [1, "sentence"],
  ArrowUp: [-1, "sentence"],
};

/** Starts with the first sentence in view. */
export function selectFirstSentence(host: HTMLElement): void {
  const map = new TextMap(host);
  selectNext(map, map.offsetOf({ node: firstBlockInView(host) ?? host, offset: 0 }, "start") ?? 0, [1, "sentence"]);
}

/** Selects the next or last word or sentence, without leaving `host`. False for other keys. */
export function stepSelection(host: HTMLElement, key: string): boolean {
  const [range, step] = [getSelection()?.getRangeAt(0), STEPS[key]];
  if (!range || !step) return false;
  const map = new TextMap(host);
  const side = step[0] > 0 ? "end" : "start";
  const from = map.offsetOf({ node: range[`${side}Container`], offset: range[`${side}Offset`] }, side);
  if (from !== undefined) selectNext(map, from, step);
  return true;
}

/** Leaves the selection running forwards, so that Shift and the right arrow extend it. */
function selectNext(map: TextMap, from: number, [direction, granularity]: Step): void {
  const segments = new Intl.Segmenter(undefined, { granularity }).segment(map.prose.text);
  for (let at = from; ; ) {
    const found = segments.containing(direction > 0 ? at : at - 1);
    if (!found) return;
    const far = direction > 0 ? found.index + found.segment.length : found.index;
    const span = map.prose.trim({ start: Math.min(at, far), end: Math.max(at, far) });
    at = far;
    if (!/[\p{L}\p{N}]/u.test(map.prose.text.slice(span.start, span.end))) continue;
    const [start, end] = [map.pointAt(span.start, "start")!, map.pointAt(span.end, "end")!];
    const holder = start.node instanceof Element ? start.node : start.node.parentElement;
    // A closed `details`, or the answer to a quiz.
    if (holder?.checkVisibility() === false) continue;
    getSelection()?.setBaseAndExtent(start.node, start.offset, end.node, end.offset);
    return;
  }
}
