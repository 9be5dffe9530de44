import type { Placement, Rect } from "../api/types";
import { type Card, walk } from "../model/card";
import { makeRoom, tidyPlaces } from "../model/layout/arrange";
import { isCreation } from "../model/writes";
import { plural } from "../ui/plural";
import { hideToast, showError, showToast } from "../ui/toasts";
import type { Workspace } from "./workspace";

const UNDO_DEPTH = 100;

function remember({ undoStack }: Workspace, revert: () => void, announcement?: string): void {
  undoStack.push(revert);
  if (undoStack.length > UNDO_DEPTH) undoStack.shift();
  const run = () => {
    if (undoStack.includes(revert)) undoStack.splice(undoStack.indexOf(revert), 1)[0]?.();
  };
  if (announcement) showToast(announcement, { label: "Undo", run });
}

export function undo(workspace: Workspace): void {
  hideToast();
  workspace.undoStack.pop()?.();
}

function placesOf(cards: readonly Card[]): Placement[] {
  return cards.flatMap(({ id, rect }) => (rect ? [{ id, rect }] : []));
}

/** Moves or resizes. The cards hidden under a collapsed one go with it. */
export function moveCard(workspace: Workspace, card: Card, to: Rect, from = card.rect ?? to): void {
  const { model } = workspace;
  const hidden = card.node.collapsed ? placesOf(walk(card.children)) : [];
  const shift = (rect: Rect) => ({ ...rect, x: rect.x + to.x - from.x, y: rect.y + to.y - from.y });
  const cards = [{ id: card.id, rect: to }, ...hidden.map(({ id, rect }) => ({ id, rect: shift(rect) }))];
  model.write({ type: "layout", body: { cards } });
  remember(workspace, () => model.write({ type: "layout", body: { cards: [{ id: card.id, rect: from }, ...hidden] } }));
}

export async function tidyCanvas(workspace: Workspace): Promise<void> {
  const { model } = workspace;
  const arrange = (cards: Placement[]) => {
    model.write({ type: "layout", body: { cards } });
    workspace.fitAll();
  };
  try {
    const cards = await tidyPlaces(model);
    const before = placesOf(walk(model.roots.peek()));
    arrange(cards);
    remember(workspace, () => arrange(before), "Tidied.");
  } catch (error) {
    const { name, message } = error as Error;
    // The layout library recurses, and Firefox has its own name for running out of stack.
    const isTooDeep = name === "RangeError" || name === "InternalError";
    if (isTooDeep) return showError("A trail is too deep to tidy. Collapse part of it and try again.");
    showError(`The canvas could not be tidied (${message}). Reload the page and try again.`);
  }
}

export function deleteCard(workspace: Workspace, card: Card): void {
  const { model } = workspace;
  const refused = model.link?.held
    .peek()
    .find(({ write, refusal }) => refusal && isCreation(write) && write.nodeId === card.id);
  if (refused) return model.link?.discard(refused);
  const below = walk([card]).length - 1;
  const what = card.node.kind === "note" ? "Note" : "Card";
  model.write({ type: "remove", nodeId: card.id });
  const current = workspace.current.peek();
  if (current && !document.activeElement?.closest(".outline")) workspace.focus(current, "body");
  const restore = () => {
    model.write({ type: "restore", nodeId: card.id });
    makeRoom(model, card);
  };
  remember(
    workspace,
    restore,
    below > 0 ? `${what} deleted, with ${plural(below, "card")} below it.` : `${what} deleted.`,
  );
}

export async function finishSession({ model }: Workspace): Promise<void> {
  try {
    await model.link?.done();
    const waiting = model.waiting.peek().length;
    showToast(`Done. Everything is saved${waiting > 0 ? `, with ${plural(waiting, "ask")} for next time` : ""}.`);
  } catch (error) {
    showError(error);
  }
}
