import { sharedLength } from "./morph";
import { ancestry, type Point, type TextMap } from "./text-map";

export interface Selected {
  start: Point;
  end: Point;
  backward: boolean;
}

/** The browser's selection, seen through the shadow roots of figures. */
export function selectedPoints(): Selected | undefined {
  const selection = getSelection();
  if (selection?.type !== "Range") return undefined;
  const range = composedRange(selection) ?? selection.getRangeAt(0);
  return {
    start: { node: range.startContainer, offset: range.startOffset },
    end: { node: range.endContainer, offset: range.endOffset },
    backward: selection.direction === "backward",
  };
}

function composedRange(selection: Selection): StaticRange | undefined {
  const shadowRoots = Array.from(document.querySelectorAll(".doc-frame"), (frame) => frame.shadowRoot!);
  try {
    return selection.getComposedRanges?.({ shadowRoots })[0];
  } catch {
    // Safari 17 and 18 take the roots as separate arguments.
    return (selection.getComposedRanges as (...roots: unknown[]) => StaticRange[])(...shadowRoots)[0];
  }
}

export function holds(root: Node, { node }: Point): boolean {
  return [...ancestry(node)].includes(root);
}

/** Runs `change`, then puts the selection back on the same words if their nodes were replaced. */
export function keepingSelection(root: Node, textMap: () => TextMap, change: () => void): void {
  const before = selectedPoints();
  if (!before || !(holds(root, before.start) || holds(root, before.end))) return change();
  const old = textMap();
  const offsets = { start: old.offsetOf(before.start, "start"), end: old.offsetOf(before.end, "end") };
  change();

  const fresh = textMap();
  const after = selectedPoints();
  const [start, end] = (["start", "end"] as const).map((side) => {
    if (offsets[side] === undefined) return before[side];
    const offset = follow(offsets[side], old.prose.text, fresh.prose.text);
    return after && fresh.offsetOf(after[side], side) === offset ? after[side] : fresh.pointAt(offset, side);
  });
  if (!start || !end || (isSame(start, after?.start) && isSame(end, after?.end))) return;
  const [anchor, focus] = before.backward ? [end, start] : [start, end];
  getSelection()?.setBaseAndExtent(anchor.node, anchor.offset, focus.node, focus.offset);
}

function isSame(a: Point, b: Point | undefined): boolean {
  return a.node === b?.node && a.offset === b.offset;
}

/** Where an offset goes when a text changes. */
function follow(offset: number, old: string, fresh: string): number {
  const unchanged = sharedLength(old, fresh);
  if (offset <= unchanged) return offset;
  return fresh.endsWith(old.slice(offset)) ? offset + fresh.length - old.length : unchanged;
}
