import type { Card } from "../model/card";

const NAMED_AUTHORS = 4;

/** Who wrote a paper, and when. */
export function Credit({ card }: { card: Card }) {
  const { authors = [], year } = card.node.document?.paper ?? {};
  const named = authors.length > NAMED_AUTHORS ? `${authors.slice(0, NAMED_AUTHORS - 1).join(", ")} and others` : authors.join(", ");
  const credit = [named, year].filter(Boolean).join(" · ");
  return credit ? (
    <p class="credit" dir="auto" title={authors.join(", ")}>
      {credit}
    </p>
  ) : null;
}
