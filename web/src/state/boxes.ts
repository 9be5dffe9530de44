import type { VirtualElement } from "@floating-ui/dom";
import { signal } from "@preact/signals";
import type { Card } from "../model/card";
import { toWorld } from "../model/layout/camera";
import { centre, type Point } from "../model/layout/geometry";
import type { MarkBox } from "../model/marks";
import type { HoleModel } from "../model/model";
import { scaleOf } from "../ui/dom";
import type { DocumentSelection } from "./body-view";
import type { Display } from "./display";
import { editKey, FREE_NOTE_KEY, homeOf, noteOnKey, WHOLE_HOLE_KEY } from "./draft-keys";
import { type Drafts, isWritten, type Passage } from "./drafts";
import type { Viewport } from "./viewport";

/** The id of the mark on the words being asked about. */
export const OPEN_BOX_MARK = "open-box";

/** What an ask or a note is about. With no parent, it is about nothing in particular. */
export interface Subject {
  parent?: Card | undefined;
  passage?: Passage | undefined;
  /** Where on the canvas the card should go, if not beside its parent. */
  at?: Point | undefined;
  /** An ask goes to all the documents, but for those left out. */
  isWholeHole?: boolean;
}

/** A floating box in which to ask or write a note. */
export interface Box extends Subject {
  draftKey: string;
  purpose: "ask" | "note";
  anchor: VirtualElement;
  /** Opened by selecting, so the selection is still the browser's and can be copied. */
  passive: boolean;
  /** Not beside what it is about, so it has to say what that is. */
  isLoose?: boolean;
}

const UPPER_MIDDLE: VirtualElement = { getBoundingClientRect: () => new DOMRect(innerWidth / 2, innerHeight / 3, 0, 0) };

/** A part of a document, wherever scrolling and the camera take it. It stays put if the document leaves the page. */
function anchorWithin(host: HTMLElement, { x, y, width, height }: MarkBox): VirtualElement {
  let rect = UPPER_MIDDLE.getBoundingClientRect();
  return {
    getBoundingClientRect() {
      if (!host.isConnected) return rect;
      const { left, top } = host.getBoundingClientRect();
      const scale = scaleOf(host);
      return (rect = new DOMRect(left + x * scale, top + y * scale, width * scale, height * scale));
    },
  };
}

interface Needs {
  model: HoleModel;
  display: Display;
  drafts: Drafts;
  viewport: Viewport;
}

/** The one floating box, and the ways to open it. */
export class Boxes {
  readonly shown = signal<Box | undefined>(undefined);
  readonly #stores: Needs;

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  openOnSelection(card: Card, { host, rect, selectedText, anchor }: DocumentSelection, { passive = true } = {}): void {
    const { left, top } = host.getBoundingClientRect();
    const scale = scaleOf(host);
    const part = {
      x: (rect.x - left) / scale,
      y: (rect.y - top) / scale,
      width: rect.width / scale,
      height: rect.height / scale,
    };
    const passage: Passage = { nodeId: card.id, selectedText, anchor };
    this.shown.value = {
      parent: card,
      passage,
      draftKey: this.#stores.drafts.keyFor(passage),
      purpose: "ask",
      anchor: anchorWithin(host, part),
      passive,
    };
  }

  reopenDraft(card: Card, draftKey: string): void {
    const { drafts, display } = this.#stores;
    const passage = drafts.passages.peek().get(draftKey);
    const host = display.bodies.get(card)?.host;
    const mark = card.markBoxes.peek().get(draftKey);
    if (!passage || !host || !mark) return;
    const anchor = anchorWithin(host, mark);
    this.shown.value = { parent: card, passage, draftKey, purpose: "ask", anchor, passive: false };
  }

  /** For a note on the bare canvas, at a point of the screen or else in its middle. */
  openOnCanvas(point: Point = centre(this.#stores.viewport.frame)): void {
    const { viewport } = this.#stores;
    const left = innerWidth - viewport.screen.peek().w;
    const anchor = { getBoundingClientRect: () => new DOMRect(left + point.x, point.y, 0, 0) };
    this.shown.value = { at: toWorld(viewport.resting, point), draftKey: FREE_NOTE_KEY, purpose: "note", anchor, passive: false };
  }

  /** For a note on a whole card, where there is no canvas to put one on. */
  openOnCard(card: Card): void {
    this.openLoose(noteOnKey(card));
  }

  /** For any draft, whatever has become of its words and its card. */
  openLoose(draftKey: string): void {
    const { drafts, model } = this.#stores;
    const draft = drafts.get(draftKey);
    const { kind, cardId } = homeOf(draftKey, draft);
    this.shown.value = {
      parent: model.card(cardId),
      passage: draft.passage,
      at: draft.at,
      draftKey,
      isWholeHole: kind === WHOLE_HOLE_KEY,
      purpose: kind.includes("note") || kind === "edit" ? "note" : "ask",
      anchor: UPPER_MIDDLE,
      passive: false,
      isLoose: true,
    };
  }

  /** Lets the person type on when a card is deleted or folded away under their hands. */
  rescueDraft(card: Card, draftKey: string): void {
    const { drafts, display, model } = this.#stores;
    const draft = drafts.get(draftKey);
    const isFolded = display.mode.peek() === "canvas" && card.trail.some(({ node }) => node.collapsed);
    const { kind } = homeOf(draftKey, draft);
    // A box would make a new note of an edit, so that waits for as long as its card is there.
    const isOutOfReach = kind === "note" || kind === "edit" ? draftKey !== editKey(card) : isFolded;
    if (isWritten(draft) && (isOutOfReach || !model.has(card))) this.openLoose(draftKey);
  }
}
