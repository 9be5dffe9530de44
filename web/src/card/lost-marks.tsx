// Says so when the words of an ask or a note are not in its parent's text, on both cards.

import { type Signal, signal } from "@preact/signals";
import type { Card } from "../model/card";
import { useMarks } from "../state/context";
import { plural } from "../ui/plural";
import { Quote } from "./quote";
import "./lost-marks.css";

/** The marks that were not found in a revision of a card's text. */
const searches = new WeakMap<Card, Signal<{ revision?: number; ids: string[] }>>();

function searchOf(card: Card) {
  if (!searches.has(card)) searches.set(card, signal({ ids: [] }));
  return searches.get(card)!;
}

/** What a card's view calls once it has looked for every mark. */
export function marksLost(card: Card) {
  return (ids: string[]) => {
    const [search, next] = [searchOf(card), ids.length > 0 ? { revision: card.node.revision, ids } : { ids }];
    if (JSON.stringify(next) !== JSON.stringify(search.peek())) search.value = next;
  };
}

/** Nothing is known of a card that has changed off screen. A mark on a PDF's page is still there, whatever its text says. */
function lostBranches(card: Card): Card[] {
  const { revision, ids } = searchOf(card).value;
  if (ids.length === 0 || revision !== card.node.revision) return [];
  return card.children.filter((child) => ids.includes(child.id) && !child.node.origin?.anchor?.pdf);
}

/** Above a card's text: the words that it has lost, each leading to its branch. */
export function LostMarks({ card }: { card: Card }) {
  const marks = useMarks();
  const lost = lostBranches(card);
  if (lost.length === 0) return null;
  return (
    <div class="aside lost-marks" role="status">
      <p>
        The words of {plural(lost.length, "mark")} cannot be found in this text. Nothing is deleted.
      </p>
      <ul>
        {lost.map(({ id, node }) => (
          <li key={id}>
            <button type="button" onClick={() => marks.follow(card, id)}>
              <Quote class="lost-words" text={node.origin?.selected_text ?? ""} />
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Under a card's quote. */
export function LostOrigin({ card }: { card: Card }) {
  const { parent } = card;
  if (!parent || !lostBranches(parent).includes(card)) return null;
  return (
    <p class="origin-lost">
      These words cannot be found in <bdi>“{parent.title}”</bdi>.
    </p>
  );
}
