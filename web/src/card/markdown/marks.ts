import type { Mark, MarkBox } from "../../model/marks";
import { scaleOf } from "../../ui/dom";
import type { Flow } from "./flow";
import { paint, type Paintable } from "./highlights";
import { findOnPage, findQuote, type Passage, type Piece } from "./passage";
import { firstLineOf, nodesOf, rectsOf } from "./passage-boxes";

/** A long document's marks are found a few at a time, for about this many milliseconds a frame. */
const SEARCH_BUDGET = 8;

interface Placed {
  mark: Mark;
  passage: Passage;
  nodes: Paintable;
}

/** Keeps one document's marks on their words. */
export class Marks {
  readonly #flow: Flow;
  #marks: readonly Mark[] = [];
  /** By quote, so that a change of kind or focus searches nothing. Undefined where the words are gone. */
  #found = new Map<string, Passage | undefined>();
  #placed: Placed[] = [];
  #erasers: (() => void)[] = [];
  #markdown = "";

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  set(marks: readonly Mark[]): void {
    this.#marks = marks;
  }

  forgetPassages(markdown: string): void {
    this.#markdown = markdown;
    this.#found.clear();
  }

  passageOf(mark: Mark): Passage | undefined {
    const key = quoteKey(mark);
    if (!this.#found.has(key)) this.#found.set(key, findOnPage(this.#flow, this.#markdown, mark) ?? findQuote(this.#flow, mark));
    return this.#found.get(key);
  }

  byId(id: string): Mark | undefined {
    return this.#marks.find((mark) => mark.id === id);
  }

  /** The ids of those whose words are gone. */
  get lost(): string[] {
    return this.#marks.filter((mark) => !this.passageOf(mark)).map(({ id }) => id);
  }

  /** Returns whether every mark has now been looked for. */
  repaint(): boolean {
    this.erase();
    const deadline = this.#flow.sections.length > 1 ? performance.now() + SEARCH_BUDGET : Infinity;
    let complete = true;
    for (const mark of this.#nearestFirst()) {
      const skipped = !this.#found.has(quoteKey(mark)) && performance.now() > deadline;
      complete &&= !skipped;
      const passage = skipped ? undefined : this.passageOf(mark);
      if (passage) this.#placed.push({ mark, passage, nodes: nodesOf(passage, mark.selectedText) });
    }
    this.#placed.sort(({ passage: [a] }, { passage: [b] }) => a.view.section.offset - b.view.section.offset || a.start - b.start);

    for (const { mark, nodes } of this.#placed) {
      this.#erasers.push(paint(mark.colour && mark.colour !== "plain" ? mark.colour : mark.kind, nodes));
      if (mark.active && mark.kind !== "draft" && !mark.colour) this.#erasers.push(paint(mark.kind === "note" ? "active-note" : "active", nodes));
    }
    const asks = this.#placed.flatMap(({ mark, passage }) => (mark.kind === "ask" ? passage : []));
    this.#erasers.push(paint("overlap", { ...nodesOf(overlaps(asks), ""), elements: [] }));
    return complete;
  }

  erase(): void {
    for (const erase of this.#erasers.splice(0)) erase();
    this.#placed = [];
  }

  boxes(host: HTMLElement, root: HTMLElement): Map<string, MarkBox> {
    if (this.#placed.length === 0) return new Map();
    const scale = scaleOf(root);
    const frame = host.getBoundingClientRect();
    return new Map(
      this.#placed.map(({ mark, passage, nodes }) => {
        const line = firstLineOf(passage, nodes);
        const x = (line.left - frame.left) / scale - host.clientLeft + host.scrollLeft;
        const y = (line.top - frame.top) / scale - host.clientTop + host.scrollTop;
        return [mark.id, { x: Math.round(x), y: Math.round(y), width: Math.round(line.width / scale), height: Math.round(line.height / scale) }];
      }),
    );
  }

  at(x: number, y: number): string[] {
    const isUnder = ({ left, right, top, bottom }: DOMRect) => left <= x && x <= right && top <= y && y <= bottom;
    const length = ({ passage }: Placed) => passage.reduce((sum, { start, end }) => sum + end - start, 0);
    return this.#placed
      .filter(({ nodes }) => rectsOf(nodes).some(isUnder))
      .toSorted((a, b) => length(a) - length(b))
      .map(({ mark }) => mark.id);
  }

  /** Marks that were made in a mounted section come first. */
  #nearestFirst(): readonly Mark[] {
    const { sections } = this.#flow;
    const isNear = ({ anchor }: Mark) => sections.findLast(({ section }) => section.offset <= (anchor?.start ?? 0))?.mounted ?? false;
    return [...this.#marks.filter(isNear), ...this.#marks.filter((mark) => !isNear(mark))];
  }
}

function quoteKey({ selectedText, anchor }: Mark): string {
  return `${anchor?.pdf?.fragments[0]?.page ?? anchor?.start} ${anchor?.prefix} ${selectedText}`;
}

/** Where two pieces cover the same words, which a single highlight would paint only once. */
function overlaps(pieces: readonly Piece[]): Piece[] {
  return pieces.flatMap((a, index) =>
    pieces
      .slice(index + 1)
      .filter((b) => b.view === a.view && b.start < a.end && a.start < b.end)
      .map((b) => ({ view: a.view, start: Math.max(a.start, b.start), end: Math.min(a.end, b.end) })),
  );
}
