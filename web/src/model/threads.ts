// In the reader, a card and its follow-ups are one conversation.

import { quoteOf } from "./anchoring/pdf";
import { type Card, walk } from "./card";

/** In bytes. The foot of a longer document is out of sight. */
const SHORT_DOCUMENT = 2000;

/** Its follow-ups go beside it, not after it. */
export function isLongDocument({ node }: Card): boolean {
  return node.document !== undefined && (node.pdf !== undefined || node.document.folder !== undefined || node.length > SHORT_DOCUMENT);
}

export function isFollowUp({ node, parent }: Card): boolean {
  return node.kind === "answer" && !quoteOf(node.origin) && parent !== undefined && !isLongDocument(parent);
}

/** The card that begins the conversation. */
export function headOf(card: Card): Card {
  return card.trail.findLast((each) => !isFollowUp(each))!;
}

export function followUpsOf(head: Card): Card[] {
  return walk(head.children.filter(isFollowUp), (each) => each.children.filter(isFollowUp));
}
