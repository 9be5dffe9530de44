// Leading the person to where they can write, so that the very next key lands there.
import type { Card } from "../model/card";
import { openLooseBox } from "./boxes";
import { followUpKey, homeOf, SYNTHESIS_KEY } from "./draft-keys";
import { isWritten } from "./drafts";
import { OPEN_BOX_MARK } from "./send";
import type { Workspace } from "./workspace";

export function startFollowUp(workspace: Workspace, card: Card): void {
  const hasNoBox = card.isDocked || (card.node.kind === "note" && workspace.mode.peek() === "canvas");
  if (hasNoBox) return openLooseBox(workspace, followUpKey(card));
  workspace.reach(card);
  workspace.focus(card, "follow-up");
}

export function editNote(workspace: Workspace, card: Card): void {
  workspace.reach(card);
  workspace.editing.value = card;
  workspace.focus(card, "note");
}

/** Chooses the cards of the synthesis being drafted. False if it has none left. */
export function resumeSynthesis({ drafts, model, chosen }: Workspace): boolean {
  const draft = drafts.get(SYNTHESIS_KEY);
  const cards = isWritten(draft) ? (draft.cards ?? []).flatMap((id) => model.card(id) ?? []) : [];
  if (cards.length > 0) chosen.value = new Set(cards);
  return cards.length > 0;
}

/** Opens a draft where it was typed, or in a box of its own if that place has gone. */
export function openDraft(workspace: Workspace, key: string): void {
  const { drafts, model } = workspace;
  const { kind, cardId } = homeOf(key, drafts.get(key));
  const card = model.card(cardId);
  if (card && kind === "follow-up") return startFollowUp(workspace, card);
  if (card?.node.kind === "note" && kind === "note") return editNote(workspace, card);
  if (kind === SYNTHESIS_KEY && model.root && resumeSynthesis(workspace)) return workspace.focus(model.root, "synthesis");
  if (card) workspace.visit(card, { landOn: kind === "passage" && !card.node.pdf ? OPEN_BOX_MARK : undefined });
  openLooseBox(workspace, key);
}
