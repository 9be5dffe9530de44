import type { Placement, Rect } from "../api/types";
import { type Card, walk } from "../model/card";
import { makeRoom, tidyPlacements } from "../model/layout/arrange";
import type { HoleModel } from "../model/model";
import { isCreation } from "../model/writes";
import { plural } from "../ui/plural";
import { hideToast, showError, showToast } from "../ui/toasts";
import type { Focus } from "./focus";
import type { CardSelection } from "./selection";
import type { Viewport } from "./viewport";

const UNDO_DEPTH = 100;

interface Needs {
  model: HoleModel;
  selection: CardSelection;
  focus: Focus;
}

/** The changes that can be undone. */
export class Edits {
  readonly #stores: Needs;
  readonly #undoStack: (() => void)[] = [];

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  undo(): void {
    hideToast();
    this.#undoStack.pop()?.();
  }

  /** Moves or resizes. The cards hidden under a collapsed one go with it. */
  moveCard(card: Card, to: Rect, from = card.rect ?? to): void {
    const { model } = this.#stores;
    const hidden = card.node.collapsed ? placementsOf(walk(card.children)) : [];
    const shift = (rect: Rect) => ({ ...rect, x: rect.x + to.x - from.x, y: rect.y + to.y - from.y });
    const cards = [{ id: card.id, rect: to }, ...hidden.map(({ id, rect }) => ({ id, rect: shift(rect) }))];
    model.write({ type: "layout", body: { cards } });
    this.remember(() => model.write({ type: "layout", body: { cards: [{ id: card.id, rect: from }, ...hidden] } }));
  }

  deleteCard(card: Card): void {
    const { model, selection, focus } = this.#stores;
    const refused = model.link.held
      .peek()
      .find(({ write, refusal }) => refusal && isCreation(write) && write.nodeId === card.id);
    if (refused) return model.link.discard(refused);
    const below = walk([card]).length - 1;
    const what = card.node.kind === "note" ? "Note" : model.isDocument(card) ? "Document" : "Card";
    model.write({ type: "remove", nodeId: card.id });
    const current = selection.current.peek();
    if (current && !document.activeElement?.closest(".outline")) focus.moveTo(current, "body");
    const restore = () => {
      model.write({ type: "restore", nodeId: card.id });
      makeRoom(model, card);
    };
    this.remember(restore, below > 0 ? `${what} deleted, with ${plural(below, "card")} below it.` : `${what} deleted.`);
  }

  /** An announcement is shown with a button that undoes just this change. */
  remember(revert: () => void, announcement?: string): void {
    const undoStack = this.#undoStack;
    undoStack.push(revert);
    if (undoStack.length > UNDO_DEPTH) undoStack.shift();
    const run = () => {
      if (undoStack.includes(revert)) undoStack.splice(undoStack.indexOf(revert), 1)[0]?.();
    };
    if (announcement) showToast(announcement, { label: "Undo", run });
  }
}

/** Not a method, so that a snapshot's build can leave out the layout library that it loads. */
export async function tidyCanvas({ model, viewport, edits }: { model: HoleModel; viewport: Viewport; edits: Edits }): Promise<void> {
  const arrange = (cards: Placement[]) => {
    model.write({ type: "layout", body: { cards } });
    viewport.fit(model.shown.peek());
  };
  try {
    const cards = await tidyPlacements(model);
    const before = placementsOf(walk(model.roots.peek()));
    arrange(cards);
    edits.remember(() => arrange(before), "Tidied.");
  } catch (error) {
    const { name, message } = error as Error;
    // The layout library recurses, and Firefox has its own name for running out of stack.
    const isTooDeep = name === "RangeError" || name === "InternalError";
    if (isTooDeep) return showError("A trail is too deep to tidy. Collapse part of it and try again.");
    showError(`The canvas could not be tidied (${message}). Reload the page and try again.`);
  }
}

function placementsOf(cards: readonly Card[]): Placement[] {
  return cards.flatMap(({ id, rect }) => (rect ? [{ id, rect }] : []));
}
