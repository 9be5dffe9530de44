import type { Card } from "./card";

/** The documents that an ask of the whole hole was put to, with those left out last. One added since its answer is not among them. */
export function askedOf({ node }: Card, all: readonly Card[]) {
  const cameLater = (document: Card) => node.status !== "pending" && Date.parse(document.node.created_at) > Date.parse(node.created_at);
  const documents = all
    .filter((document) => !cameLater(document))
    .map((document) => ({ document, isLeftOut: node.origin?.left_out?.includes(document.id) ?? false }))
    .toSorted((a, b) => Number(a.isLeftOut) - Number(b.isLeftOut));
  const [total, used] = [documents.length, documents.filter(({ isLeftOut }) => !isLeftOut).length];
  const which = total < 2 ? "the whole hole" : used < total ? `${used} of ${total} documents` : total === 2 ? "both documents" : `all ${total} documents`;
  return { summary: `Asked of ${which}`, documents };
}
