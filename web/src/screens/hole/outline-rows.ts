import { quoteOf } from "../../model/anchoring/pdf";
import { type Card, inReadingOrder, walk } from "../../model/card";
import { LENS_LABELS } from "../../model/lenses";
import { withoutLinks } from "../../model/question-links";

export interface Row {
  card: Card;
  /** From 1. */
  depth: number;
  parent: Row | undefined;
  hasChildren: boolean;
}

/** The cards that `isListed`, in reading order. Each hangs from the nearest listed card above it. */
export function outlineRows(roots: readonly Card[], isListed: (card: Card) => boolean, folded: ReadonlySet<Card>): Row[] {
  const rows: Row[] = [];
  const nearest = new Map<Card | undefined, Row | undefined>();
  for (const card of walk(roots, ({ children }) => inReadingOrder(children))) {
    const parent = nearest.get(card.parent);
    nearest.set(card, parent);
    if (!isListed(card)) continue;
    if (parent) parent.hasChildren = true;
    if (parent && folded.has(parent.card)) continue;
    const row = { card, depth: (parent?.depth ?? 0) + 1, parent, hasChildren: false };
    nearest.set(card, row);
    rows.push(row);
  }
  return rows;
}

/** What was asked, in the person's words. An ask that had none goes by its lens and the words it was about. */
export function questionOf({ node: { origin }, title }: Card): string {
  const quote = quoteOf(origin);
  const lens = origin?.lens && LENS_LABELS[origin.lens];
  return withoutLinks(origin?.question ?? "") || [lens, quote && `“${quote}”`].filter(Boolean).join(": ") || title;
}
