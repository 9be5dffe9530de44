import { useRef } from "preact/hooks";
import type { Card } from "../model/card";
import { useBoxes, useFocusRequest } from "../state/context";
import { followUpKey } from "../state/draft-keys";
import { Composer } from "./composer";

/** `after` is the last card of the conversation that `card` begins. */
export function FollowUp({ card, after = card }: { card: Card; after?: Card | undefined }) {
  const boxes = useBoxes();
  const field = useRef<HTMLTextAreaElement>(null);
  useFocusRequest(card, "follow-up", field);
  const focusFromEdge = ({ target }: MouseEvent) =>
    (target as Element).closest("button, select, textarea") ?? field.current?.focus();
  return (
    <div class="follow-up" onClick={focusFromEdge}>
      <Composer
        field={field}
        draftKey={followUpKey(card)}
        subject={{ parent: after }}
        label="Ask a follow-up"
        onTaken={() => boxes.rescueDraft(card, followUpKey(card))}
      />
    </div>
  );
}
