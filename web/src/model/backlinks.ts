import type { Backlink } from "../api/types";
import { walk } from "./card";
import { parseLink } from "./markdown/links";
import { blocksOf } from "./markdown/render";
import type { HoleModel } from "./model";

/** The cards that link to one, among the bodies in hand. */
export function backlinksInHand(model: HoleModel, cardId: string): Backlink[] {
  const leadsThere = (href: unknown) => {
    const { card, hole = model.id } = parseLink(String(href)) ?? {};
    return card === cardId && hole === model.id;
  };
  const linksThere = (body = "") =>
    /card[:=]/.test(body) && blocksOf(body).some(({ children }) => children?.some((token) => leadsThere(token.attrGet("href"))));
  return walk(model.roots.peek())
    .filter(({ id, body }) => id !== cardId && linksThere(body.peek()))
    .map(({ id, title }) => ({ hole_id: model.id, hole_title: model.hole.peek().title, node_id: id, title }));
}
