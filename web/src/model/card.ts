import { signal } from "@preact/signals";
import type { Node, NodeKind, Rect } from "../api/types";
import { pdfPosition, quoteOf } from "./anchoring/pdf";
import type { Size } from "./layout/geometry";
import type { MarkBox } from "./marks";

export const HEADER_HEIGHT = 44;

export const DEFAULT_SIZES: Record<NodeKind, Size> = {
  document: { w: 640, h: 700 },
  answer: { w: 460, h: 520 },
  note: { w: 320, h: 280 },
};

export const MIN_SIZE: Size = { w: 260, h: 140 };

/** A document that an agent adds under another card looks like an answer. */
export function lookOf({ kind, parent_id }: Node): NodeKind {
  return kind === "document" && parent_id !== undefined ? "answer" : kind;
}

/** A card that is asked again shows its earlier text until new text comes. Streamed text has no length yet. */
export function showsEarlierText({ status, length }: Node): boolean {
  return status === "pending" && length > 0;
}

/** What the daemon calls a note until it is renamed. */
export const NOTE_TITLE = "Note";
const LONGEST_LABEL = 200;
const NO_MARKS: ReadonlyMap<string, MarkBox> = new Map();

/** Writes that a card says are on their way, since only the daemon knows their outcome. */
export type AskChange = "again" | "readdress" | "stop" | "version" | "rewrite";

/** A card as this tab knows it. Its `node`, which is the daemon's record of it, its rect and its body change and redraw apart. */
export class Card {
  readonly id: string;
  readonly body = signal<string | undefined>(undefined);
  /** Where the marks of its branches are, as last laid out. */
  readonly markBoxes = signal(NO_MARKS);
  /** The last thing that the person did about its answer, until the daemon has it. */
  readonly unsent = signal<AskChange | undefined>(undefined);
  readonly #node;
  readonly #rect;
  readonly #children: Card[] = [];
  readonly #childrenVersion = signal(0);
  #parent: Card | undefined;
  #measuredHeight: number | undefined;

  /** What it covers on the canvas now. A plain field, as it is read for every card in every frame. */
  box: Rect = { x: 0, y: 0, w: 0, h: 0 };
  scrollTop = 0;
  /** How far below the card's top its document starts, before scrolling. */
  documentTop = HEADER_HEIGHT;
  /** While it is being dragged, places that arrive from the daemon are out of date. */
  gripped = false;

  constructor(node: Node) {
    this.id = node.id;
    this.#node = signal(node);
    this.#rect = signal(node.rect);
    if (node.rect) this.box = this.footprint;
  }

  get node(): Node {
    return this.#node.value;
  }

  set node(node: Node) {
    this.#node.value = node;
    this.#updateBox();
  }

  get rect(): Rect | undefined {
    return this.#rect.value;
  }

  set rect(rect: Rect) {
    this.#rect.value = rect;
    this.#updateBox();
  }

  get title(): string {
    return this.node.title || "Untitled";
  }

  /** Its title, or for a note that has none its words, if they are at hand. */
  get label(): string {
    if (this.isHighlight) return quoteOf(this.node.origin).slice(0, LONGEST_LABEL);
    const isUntitledNote = this.node.kind === "note" && this.title === NOTE_TITLE;
    return (isUntitledNote && this.body.value?.slice(0, LONGEST_LABEL)) || this.title;
  }

  /** The daemon has not sent this card yet. */
  get isProvisional(): boolean {
    return this.node.revision < 0;
  }

  /** It was asked of all the documents, and so hangs from none. */
  get isAskedOfHole(): boolean {
    return this.node.origin?.whole_hole === true;
  }

  /** Marked words, with nothing said about them. */
  get isHighlight(): boolean {
    return this.node.kind === "note" && this.node.length === 0 && quoteOf(this.node.origin) !== "";
  }

  /** A note in its parent's margin. One that has branches needs a card for them to hang from. */
  get isDocked(): boolean {
    return this.node.docked && this.node.kind === "note" && this.#parent !== undefined && this.children.length === 0;
  }

  /** Until it is resized, a card is only as tall as its text, and its rect is the most it may grow to. */
  get hugsText(): boolean {
    return this.#rect.peek()?.h === DEFAULT_SIZES[lookOf(this.#node.peek())].h;
  }

  /** The space to keep free for it. */
  get footprint(): Rect {
    const rect = this.#rect.peek() ?? this.box;
    return this.#node.peek().collapsed ? { ...rect, h: HEADER_HEIGHT } : rect;
  }

  get parent(): Card | undefined {
    return this.#parent;
  }

  /** Oldest first. */
  get children(): readonly Card[] {
    void this.#childrenVersion.value;
    return this.#children;
  }

  /** Those on the canvas: none while it is collapsed, and never the notes in its margin. */
  get shownChildren(): readonly Card[] {
    return this.node.collapsed ? [] : this.children.filter((child) => !child.isDocked);
  }

  /** From the top of its tree down to this card. */
  get trail(): Card[] {
    const trail: Card[] = [this];
    for (let card = this.#parent; card; card = card.#parent) trail.push(card);
    return trail.toReversed();
  }

  attachTo(parent: Card | undefined): void {
    const old = this.#parent;
    if (old === parent) return;
    this.#parent = parent;
    if (old) {
      old.#children.splice(old.#children.indexOf(this), 1);
      old.#childrenVersion.value = old.#childrenVersion.peek() + 1;
    }
    if (parent) {
      parent.#children.push(this);
      parent.#childrenVersion.value = parent.#childrenVersion.peek() + 1;
    }
  }

  measured(height: number): void {
    if (!this.#node.peek().collapsed) this.#measuredHeight = height;
    this.#updateBox();
  }

  #updateBox(): void {
    const { x, y, w, h } = this.footprint;
    this.box = { x, y, w, h: this.hugsText ? Math.min(h, this.#measuredHeight ?? h) : h };
  }
}

/** Parents before children, without recursion, as a trail can be thousands deep. */
export function walk(roots: readonly Card[], childrenOf = (card: Card) => card.children): Card[] {
  const order: Card[] = [];
  const stack = roots.toReversed();
  for (let card = stack.pop(); card; card = stack.pop()) {
    order.push(card);
    for (const child of childrenOf(card).toReversed()) stack.push(child);
  }
  return order;
}

/** Branches in the order of their marks, then those that have none, oldest first. */
export function inReadingOrder(cards: readonly Card[]): Card[] {
  const position = ({ node: { origin } }: Card) =>
    origin?.anchor?.pdf
      ? pdfPosition(origin.anchor.pdf)
      : (origin?.anchor?.start ?? Number.MAX_SAFE_INTEGER - (origin?.selected_text ? 1 : 0));
  return cards.toSorted((a, b) => position(a) - position(b));
}
