import { quoteOf } from "../model/anchoring/pdf";
import type { Card } from "../model/card";
import { headOf } from "../model/threads";
import type { Mode } from "../model/view";
import { isNarrow } from "../ui/preferences";
import { showToast } from "../ui/toasts";
import { scrollerAround, wordsInView } from "./body-view";
import { ViewHistory } from "./view-history";
import { showCard, type ShowOptions, unfold, type ViewStores } from "./view-state";

/** The ways to go to a card. It opens the hole where the person left it, and keeps the history for Back. */
export class Navigation {
  readonly #stores: ViewStores;
  readonly #history: ViewHistory;

  constructor(stores: ViewStores) {
    this.#stores = stores;
    this.#history = new ViewHistory(stores);
    this.#history.start();
  }

  dispose(): void {
    this.#history.stop();
  }

  /** Goes to a card, with no step for Back. */
  show(card: Card, options: ShowOptions): void {
    showCard(this.#stores, card, options);
  }

  /** Goes to a card, in a step that Back undoes. */
  visit(card: Card, options: ShowOptions = {}): void {
    this.#history.step(() => this.show(card, options), options.landOn !== undefined);
  }

  /** Goes to the words that a card grew from. */
  visitOrigin(card: Card): void {
    if (!card.parent) return;
    const hasMark = quoteOf(card.node.origin) !== "";
    this.visit(card.parent, { landOn: hasMark ? card.id : undefined });
    if (hasMark) this.#stores.selection.walked.value = card;
  }

  /** The answer last asked for comes first. Cards that nobody asked for are read in the order they came. */
  visitUnread(): void {
    const unread = this.#stores.model.unread.peek();
    const next = unread.findLast(({ node }) => node.kind === "answer") ?? unread[0];
    if (next) this.visit(next);
    else showToast("Nothing is unread.");
  }

  /** Scrolls within the current card, in a step that Back undoes. */
  jump(move: () => void): void {
    this.#history.step(move, true);
  }

  /** Shows a card in the reader or on the canvas, at the words that it was scrolled to. */
  switchTo(mode: Mode, card: Card): void {
    const { display } = this.#stores;
    const body = display.bodies.get(card);
    const isAtTop = scrollerAround(body?.host)?.scrollTop === 0;
    this.visit(card, { mode, landOn: wordsInView(body) });
    if (isAtTop) display.scrollTo(card, 0);
  }

  toggleReader(card = this.#stores.selection.current.peek()): void {
    if (card) this.switchTo(this.#stores.display.mode.peek() === "canvas" ? "reader" : "canvas", card);
  }

  /** Goes to the library passage that a stored view names. */
  reveal(storedView: unknown): void {
    if (storedView) this.#history.step(() => this.#history.reveal(storedView));
  }

  /** Puts a card, or just its header, on screen at once, since what is typed next is meant for a field in it. */
  reach(card: Card, part: "header" | "inside" = "inside"): void {
    const { model, display, viewport, selection, overlays, panes } = this.#stores;
    if (card.isDocked) {
      if (overlays.openNote.peek() !== card) this.visit(card);
    } else if (display.mode.peek() === "reader") {
      const isHidden = isNarrow.peek() && panes.mayCoverSource.peek() === (headOf(card) === panes.source.peek());
      if (display.bodies.has(card) && !isHidden) selection.setCurrent(card);
      else this.visit(card);
    } else {
      unfold(model, card, part === "inside");
      selection.setCurrent(card);
      if (!viewport.shows(card.box)) viewport.jumpTo(viewport.readingCamera(card.box));
    }
  }
}
