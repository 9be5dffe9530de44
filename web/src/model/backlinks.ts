import type { Backlink } from "../api/types";
import { type Card, walk } from "./card";
import { linksIn } from "./markdown/render";
import type { HoleModel } from "./model";

/** The cards that cite one or link to it, among the bodies in hand. */
export function backlinksInHand(model: HoleModel, cardId: string): Backlink[] {
  const linksThere = (body = "") =>
    /card[:=]/.test(body) && linksIn(body).some(({ card, hole = model.id }) => card === cardId && hole === model.id);
  const leadsThere = ({ node, body }: Card) => node.citations?.some(({ node_id }) => node_id === cardId) || linksThere(body.peek());
  return walk(model.roots.peek())
    .filter((card) => card.id !== cardId && leadsThere(card))
    .map(({ id, title }) => ({ hole_id: model.id, hole_title: model.hole.peek().title, node_id: id, title }));
}
