import type { Rect } from "../api/types";
import { type Card, walk } from "../model/card";
import { tidyPlaces } from "../model/layout/arrange";
import { makeRoom, moveCards, putAllBack, putBack, reshape } from "../model/layout/moves";
import type { HoleModel } from "../model/model";
import { isCreation } from "../model/writes";
import { plural } from "../ui/plural";
import { showToast } from "../ui/toasts";
import type { Display } from "./display";
import type { Focus } from "./focus";
import type { CardSelection } from "./selection";
import type { Viewport } from "./viewport";

const UNDO_DEPTH = 100;

interface Needs {
  model: HoleModel;
  display: Display;
  viewport: Viewport;
  selection: CardSelection;
  focus: Focus;
}

interface Edit {
  /** Completes "Undid …". */
  name: string;
  /** The card to look at once it is undone. */
  card?: Card;
  revert: () => void;
}

/** The changes that can be undone. */
export class Edits {
  readonly #stores: Needs;
  readonly #undoStack: Edit[] = [];

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  undo(): void {
    const edit = this.#undoStack.at(-1);
    if (edit) this.#revert(edit);
    showToast(edit ? `Undid ${edit.name}.` : "There is nothing to undo.");
  }

  /** Moves or resizes. */
  moveCard(card: Card, to: Rect): void {
    const { model } = this.#stores;
    const name = to.w === card.rect?.w && to.h === card.rect.h ? "the move" : "the resizing";
    const before = reshape(model, card, to);
    this.remember({ name, card, revert: () => putBack(model, before) });
  }

  toggleCollapsed(card: Card): void {
    const { model } = this.#stores;
    const { collapsed } = card.node;
    const before = model.setCollapsed(card, !collapsed);
    const revert = () => {
      model.setCollapsed(card, collapsed);
      putBack(model, before);
    };
    this.remember({ name: collapsed ? "the expanding" : "the collapse", card, revert });
  }

  tidy(): void {
    const { model, viewport } = this.#stores;
    const fit = () => viewport.fit(model.shown.peek());
    const before = moveCards(model, tidyPlaces(model, viewport.frame));
    fit();
    const revert = () => {
      putAllBack(model, before);
      fit();
    };
    this.remember({ name: "the Tidy", revert }, "Tidied.");
  }

  deleteCard(card: Card): void {
    const { model, selection, focus } = this.#stores;
    const refused = model.link.held
      .peek()
      .find(({ write, refusal }) => refusal && isCreation(write) && write.nodeId === card.id);
    if (refused) return model.link.discard(refused);
    const below = walk([card]).length - 1;
    const what = card.isHighlight ? "Highlight" : card.node.kind === "note" ? "Note" : model.isDocument(card) ? "Document" : "Card";
    model.write({ type: "remove", nodeId: card.id });
    const current = selection.current.peek();
    if (current && !document.activeElement?.closest(".outline")) focus.moveTo(current, "body");
    const revert = () => {
      model.write({ type: "restore", nodeId: card.id });
      makeRoom(model, [card]);
    };
    const announcement = below > 0 ? `${what} deleted, with ${plural(below, "card")} below it.` : `${what} deleted.`;
    this.remember({ name: "the deletion", card, revert }, announcement);
  }

  /** An announcement is shown with a button that undoes just this change. */
  remember(edit: Edit, announcement?: string): void {
    this.#undoStack.push(edit);
    if (this.#undoStack.length > UNDO_DEPTH) this.#undoStack.shift();
    if (announcement) showToast(announcement, { label: "Undo", run: () => this.#revert(edit) });
  }

  #revert(edit: Edit): void {
    const { model, display, viewport } = this.#stores;
    const index = this.#undoStack.indexOf(edit);
    if (index < 0) return;
    this.#undoStack.splice(index, 1);
    edit.revert();
    const { card } = edit;
    if (card && display.mode.peek() === "canvas" && model.shown.peek().includes(card)) viewport.glanceAt(card.box);
  }
}
