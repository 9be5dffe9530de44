import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { quoteOf } from "../model/anchoring/pdf";
import type { Card } from "../model/card";
import { makeRoom, placeNewCards } from "../model/layout/arrange";
import type { TextTarget } from "../model/marks";
import type { HoleModel } from "../model/model";
import type { Mode } from "../model/view";
import { hideToast } from "../ui/toasts";
import { type BodyView, scrollerAround, wordsInView } from "./body-view";
import type { Box } from "./boxes";
import { Drafts } from "./drafts";
import { PdfReadings } from "./pdf-readings";
import { ViewHistory } from "./view-history";
import { Viewport } from "./viewport";

export type CardPart = "body" | "follow-up" | "note" | "synthesis" | "page-number";

/** A mark, by its branch's id, or words. */
type Landing = string | TextTarget;

interface ShowOptions {
  mode?: Mode;
  landOn?: Landing | undefined;
}

/** What one tab is doing in one hole: where it looks, what is open, and what it could undo. */
export class Workspace {
  readonly model: HoleModel;
  readonly drafts: Drafts;
  readonly viewport = new Viewport();
  readonly mode = signal<Mode>("canvas");
  readonly dialog = signal<"search" | "keys" | undefined>(undefined);
  readonly outlineOpen = signal(false);
  /** The floating box in which to ask or write a note. */
  readonly box = signal<Box | undefined>(undefined);
  /** The margin note that is open. */
  readonly openNote = signal<Card | undefined>(undefined);
  readonly renaming = signal<Card | undefined>(undefined);
  readonly editing = signal<Card | undefined>(undefined);
  /** The branch whose mark the keyboard is on, and the one under the pointer. */
  readonly walked = signal<Card | undefined>(undefined);
  readonly hovered = signal<Card | undefined>(undefined);
  /** Cards for a synthesis. */
  readonly chosen = signal<ReadonlySet<Card>>(new Set());
  /** Each is taken up by its card as soon as that is on screen. */
  readonly landing = signal<{ card: Card; target: Landing; mode: Mode } | undefined>(undefined);
  readonly focusRequest = signal<{ card: Card; part: CardPart; mode: Mode } | undefined>(undefined);
  /** Counts scrolls and drags, which move edges without changing the hole. */
  readonly drawVersion = signal(0);
  /** The documents now in the DOM. */
  readonly documents = new Map<Card, BodyView>();
  readonly readerScrolls = new WeakMap<Card, number>();
  readonly pdfs = new PdfReadings();
  readonly undoStack: (() => void)[] = [];

  readonly #trail = signal<readonly Card[]>([]);
  readonly #history: ViewHistory;
  readonly #stopMarkingRead: () => void;

  /** The card that keys act on and the reader shows. If it is deleted, its nearest ancestor takes over. */
  readonly current = computed(() => this.#trail.value.findLast((card) => this.model.has(card)) ?? this.model.root);

  /** Branches whose mark and edge stand out. */
  readonly lit = computed(() =>
    [this.current.value, this.walked.value, this.hovered.value].filter((card) => card !== undefined),
  );

  constructor(model: HoleModel) {
    this.model = model;
    this.drafts = new Drafts(model.id);
    this.#history = new ViewHistory(this);
    this.#history.start();
    this.#stopMarkingRead = effect(() => {
      const card = this.current.value;
      if (card?.node.unread && document.visibilityState === "visible") untracked(() => this.markRead(card));
    });
  }

  dispose(): void {
    this.#history.stop();
    this.#stopMarkingRead();
    this.drafts.dispose();
    // Its button may act on this hole.
    hideToast();
  }

  redraw(): void {
    this.drawVersion.value = this.drawVersion.peek() + 1;
  }

  setCurrent(card: Card): void {
    this.markRead(card);
    if (this.#trail.peek().at(-1) === card) return;
    batch(() => {
      this.#trail.value = card.trail;
      this.walked.value = undefined;
      this.hovered.value = undefined;
    });
  }

  markRead(card: Card): void {
    if (card.node.unread) this.model.write({ type: "patch", nodeId: card.id, body: { unread: false } });
  }

  toggleChosen(card: Card): void {
    if (!this.model.link) return;
    const chosen = new Set(this.chosen.peek());
    if (!chosen.delete(card)) chosen.add(card);
    this.chosen.value = chosen;
  }

  setCollapsed(card: Card, collapsed: boolean): void {
    this.model.write({ type: "patch", nodeId: card.id, body: { collapsed } });
    if (collapsed) return;
    makeRoom(this.model, card);
    placeNewCards(this.model);
  }

  focus(card: Card, part: CardPart): void {
    this.focusRequest.value = { card, part, mode: this.mode.peek() };
  }

  /** The card that has the focus in one of its fields. */
  typedIn(): Card | undefined {
    const field = document.activeElement?.closest("input, textarea, select");
    return this.model.card(field?.closest<HTMLElement>("[data-card]")?.dataset.card);
  }

  /** Puts a card, or just its header, on screen at once, since what is typed next is meant for a field in it. */
  reach(card: Card, part: "header" | "inside" = "inside"): void {
    if (card.isDocked) {
      if (this.openNote.peek() !== card) this.visit(card);
    } else if (this.mode.peek() === "reader") {
      if (this.current.peek() !== card && (part === "inside" || !this.documents.has(card))) this.visit(card);
    } else {
      this.#unfold(card, part === "inside");
      this.setCurrent(card);
      if (!this.viewport.shows(card.box)) this.viewport.jumpTo(this.viewport.readingCamera(card.box));
    }
  }

  fitAll(): void {
    this.viewport.fit(
      this.model.shown
        .peek()
        .filter((card) => card.rect)
        .map((card) => card.box),
    );
  }

  /** Goes to a card, in a step that Back undoes. */
  visit(card: Card, options: ShowOptions = {}): void {
    this.#history.step(() => this.show(card, options), options.landOn !== undefined);
  }

  /** Scrolls within the current card, in a step that Back undoes. */
  jump(move: () => void): void {
    this.#history.step(move, true);
  }

  /** Shows a card in the reader or on the canvas, at the words that it was scrolled to. */
  switchTo(mode: Mode, card: Card): void {
    const body = this.documents.get(card);
    const isAtTop = scrollerAround(body?.host)?.scrollTop === 0;
    this.visit(card, { mode, landOn: wordsInView(body) });
    if (isAtTop) this.scrollTo(card, 0);
  }

  scrollOf(card: Card): number {
    return this.mode.peek() === "reader" ? (this.readerScrolls.get(card) ?? 0) : card.scrollTop;
  }

  /** A card takes up its scroll position by itself only as its body is first drawn. */
  scrollTo(card: Card, top: number): void {
    if (this.mode.peek() === "reader") this.readerScrolls.set(card, top);
    else card.scrollTop = top;
    scrollerAround(this.documents.get(card)?.host)?.scrollTo({ top, behavior: "instant" });
  }

  /** Goes to the library passage that a stored view names. */
  reveal(storedView: unknown): void {
    if (storedView) this.#history.step(() => this.#history.reveal(storedView));
  }

  /** Goes to the words that a card grew from. */
  visitOrigin(card: Card): void {
    if (!card.parent) return;
    const hasMark = quoteOf(card.node.origin) !== "";
    this.visit(card.parent, { landOn: hasMark ? card.id : undefined });
    if (hasMark) this.walked.value = card;
  }

  show(card: Card, { mode = this.mode.peek(), landOn }: ShowOptions): void {
    if (card.isDocked && card.parent) {
      this.show(card.parent, { mode, landOn: card.id });
      this.openNote.value = card;
      return;
    }
    if (mode === "canvas") {
      this.#unfold(card, Boolean(landOn));
      this.viewport.show(card.box);
    }
    batch(() => {
      this.closeOverlays();
      this.mode.value = mode;
      this.setCurrent(card);
      this.landing.value = landOn === undefined ? undefined : { card, target: landOn, mode };
      this.focus(card, "body");
    });
  }

  #unfold(card: Card, itself: boolean): void {
    for (const each of card.trail) if (each.node.collapsed && (each !== card || itself)) this.setCollapsed(each, false);
    placeNewCards(this.model);
  }

  closeOverlays(): void {
    this.box.value = undefined;
    this.openNote.value = undefined;
    this.dialog.value = undefined;
    this.hovered.value = undefined;
  }
}
