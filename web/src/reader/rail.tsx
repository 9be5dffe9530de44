import { useState } from "preact/hooks";
import { CardDot } from "../card/header";
import { askLabel } from "../card/origin";
import { Quote } from "../card/quote";
import { useLabel } from "../card/use-label";
import { quoteOf } from "../model/anchoring/pdf";
import type { Card } from "../model/card";
import { IS_LIVE } from "../model/link";
import { statusOf } from "../model/status";
import { useModel, useNavigation, useSelection } from "../state/context";

const CARDS_AT_ONCE = 60;

/** What hangs from a card, and beside the top of a tree the hole's other trees. */
export function Rail({ card, branches }: { card: Card; branches: Card[] }) {
  const model = useModel();
  const others = card.parent ? [] : model.roots.value.filter((each) => each !== card);
  const documents = model.documents.value.length > 1 ? others.filter((each) => model.isDocument(each)) : [];
  const askedOfHole = others.filter((each) => each.isAskedOfHole);
  return (
    <aside class="rail" aria-label="Branches">
      <h2 class="eyebrow">Branches</h2>
      {branches.length === 0 && (
        <p>{IS_LIVE ? "Select any words to ask about them. The answers gather here." : "None."}</p>
      )}
      <RailItems cards={branches} />
      {askedOfHole.length > 0 && <h2 class="eyebrow">Asked of the whole hole</h2>}
      <RailItems cards={askedOfHole} />
      {documents.length > 0 && <h2 class="eyebrow">{model.isDocument(card) ? "Other documents" : "Documents"}</h2>}
      <RailItems cards={documents} />
    </aside>
  );
}

function RailItems({ cards }: { cards: Card[] }) {
  const [limit, setLimit] = useState(CARDS_AT_ONCE);
  return (
    <>
      {cards.slice(0, limit).map((card) => (
        <RailItem key={card.id} card={card} />
      ))}
      {cards.length > limit && (
        <button type="button" class="button" onClick={() => setLimit(limit + CARDS_AT_ONCE)}>
          Show more ({cards.length - limit})
        </button>
      )}
    </>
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
