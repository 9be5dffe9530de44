// What can be done about an ask that already has its card.
import { type Card, DEFAULT_SIZES } from "./card";
import { reshape } from "./layout/moves";
import type { HoleModel } from "./model";
import { type Creation, type HeldCreation, parentIdOf } from "./writes";

export const LONGEST_QUESTION = 100_000;

/** Also turns a note into an ask. A card that was cut down to its last text gets room for the next. */
export function askAgain(model: HoleModel, card: Card, agentId?: string): void {
  const [{ rect, node }, { h }] = [card, DEFAULT_SIZES.answer];
  if (rect && rect.h < h && !card.isDocked && !node.pdf) reshape(model, card, { ...rect, h });
  model.write({ type: "again", nodeId: card.id, body: { id: crypto.randomUUID(), agent_id: agentId } });
}

/** Hands a queued ask to one agent, or to anyone. */
export function readdress(model: HoleModel, card: Card, agentId?: string): void {
  model.write({ type: "readdress", nodeId: card.id, body: { agent_id: agentId } });
}

/** Sends a refused card again. If its parent has gone, an ask goes to the first document instead. */
export function resend(model: HoleModel, held: HeldCreation): void {
  const { write } = held;
  const keepsItsPlace = write.type === "document" || model.card(parentIdOf(write));
  const orphaned = { parent_node_id: undefined, anchor: undefined, second_opinion_of: undefined, docked: false };
  model.link.discard(held);
  model.write({ ...write, body: { ...write.body, ...(keepsItsPlace ? {} : orphaned) } } as Creation);
}
