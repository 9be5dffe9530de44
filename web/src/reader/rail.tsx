import { useState } from "preact/hooks";
import { FileTree } from "../card/file-tree";
import { CardDot } from "../card/header";
import { askLabel } from "../card/origin";
import { Quote } from "../card/quote";
import { useLabel } from "../card/use-label";
import { quoteOf } from "../model/anchoring/pdf";
import { type Card, inReadingOrder } from "../model/card";
import { IS_LIVE } from "../model/link";
import { statusOf } from "../model/status";
import { followUpsOf, isFollowUp } from "../model/threads";
import { useModel, useNavigation, useSelection } from "../state/context";

const CARDS_AT_ONCE = 60;

/** What hangs from a conversation. Highlights are on the words themselves, and in the outline. */
export function branchesOf(head: Card): Card[] {
  const isBranch = (child: Card) => !isFollowUp(child) && !child.isHighlight;
  return [head, ...followUpsOf(head)].flatMap((each) => inReadingOrder(each.children.filter(isBranch)));
}

/** What hangs from a document, and the hole's other trees. */
export function Rail({ card, onChosen }: { card: Card; onChosen: () => void }) {
  const model = useModel();
  const branches = branchesOf(card);
  const folder = card.parent;
  const others = model.roots.value.filter((each) => each !== card && each !== folder);
  const documents = others.filter((each) => model.isDocument(each));
  const askedOfHole = others.filter((each) => each.isAskedOfHole);
  return (
    <aside class="rail" aria-label="Branches" onClick={({ target }) => (target as Element).closest(".rail-item, .file-tree button:not([aria-expanded])") && onChosen()}>
      <h2 class="eyebrow">Branches</h2>
      {branches.length === 0 && <p>{IS_LIVE ? "Select any words to ask about them. The answer opens here." : "None."}</p>}
      <RailItems cards={branches} />
      {folder && <h2 class="eyebrow">{folder.title}</h2>}
      {folder && <FileTree folder={folder} current={card.node.document?.name} />}
      {askedOfHole.length > 0 && <h2 class="eyebrow">Asked of the whole hole</h2>}
      <RailItems cards={askedOfHole} />
      {documents.length > 0 && <h2 class="eyebrow">Other documents</h2>}
      <RailItems cards={documents} />
    </aside>
  );
}

export function RailItems({ cards }: { cards: Card[] }) {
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
      data-colour={card.node.colour}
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
