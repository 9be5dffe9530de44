import { useState } from "preact/hooks";
import { askLabel } from "../card/content";
import { CardDot } from "../card/header";
import { Quote } from "../card/quote";
import { useLabel } from "../card/use-label";
import { quoteOf } from "../model/anchoring/pdf";
import type { Card } from "../model/card";
import { IS_LIVE } from "../model/link";
import { statusOf } from "../model/status";
import { useModel, useNavigation, useSelection } from "../state/context";

const BRANCHES_AT_ONCE = 60;

export function Rail({ branches }: { branches: Card[] }) {
  const [limit, setLimit] = useState(BRANCHES_AT_ONCE);
  return (
    <aside class="rail" aria-label="Branches">
      <h2 class="eyebrow">Branches</h2>
      {branches.length === 0 && (
        <p>{IS_LIVE ? "Select any words to ask about them. The answers gather here." : "None."}</p>
      )}
      {branches.slice(0, limit).map((branch) => (
        <RailItem key={branch.id} card={branch} />
      ))}
      {branches.length > limit && (
        <button type="button" class="button" onClick={() => setLimit(limit + BRANCHES_AT_ONCE)}>
          Show more ({branches.length - limit})
        </button>
      )}
    </aside>
  );
}

function RailItem({ card }: { card: Card }) {
  const model = useModel();
  const selection = useSelection();
  const navigation = useNavigation();
  const { origin, kind } = card.node;
  const status = statusOf(model, card);
  const label = useLabel(card);
  return (
    <button
      type="button"
      class="rail-item"
      data-kind={kind}
      data-lit={selection.lit.value.includes(card) || undefined}
      onPointerEnter={() => (selection.hovered.value = card)}
      onPointerLeave={() => (selection.hovered.value = undefined)}
      onClick={() => navigation.visit(card)}
    >
      <span class="rail-title">
        <span dir="auto">{label}</span>
        <CardDot card={card} />
      </span>
      <Quote class="rail-quote" text={quoteOf(origin) || askLabel(card) || ""} />
      {status && <span class="rail-status">{status.text}</span>}
    </button>
  );
}
