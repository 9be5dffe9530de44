import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { CardDot } from "../../card/header";
import { useLabel } from "../../card/use-label";
import { type Card, inReadingOrder, walk } from "../../model/card";
import { clamp } from "../../model/layout/geometry";
import { useFocus, useModel, useNavigation, useOverlays, useSelection } from "../../state/context";
import { Icon } from "../../ui/icon";
import { stepInList } from "../../ui/keys";
import { isNarrow } from "../../ui/preferences";

const ROW_HEIGHT = 32;
const SPARE_ROWS = 10;
const DEEPEST_INDENT = 8;

/** The hole as a tree. Only the rows in view exist, so its size does not matter. */
export function Outline() {
  const model = useModel();
  const selection = useSelection();
  const { outlineOpen } = useOverlays();
  const focus = useFocus();
  const navigation = useNavigation();
  const list = useRef<HTMLDivElement>(null);
  const scrollTop = useSignal(0);
  const folded = useSignal<ReadonlySet<Card>>(new Set());
  const moved = useSignal({ card: selection.current.peek(), row: 0 });
  const current = selection.current.value;
  const hasManyDocuments = model.documents.value.length > 1;

  const { rows, depths } = useComputed(() => {
    const order = walk(model.roots.value, (card) => (folded.value.has(card) ? [] : inReadingOrder(card.children)));
    const levels = new Map<Card | undefined, number>();
    for (const card of order) levels.set(card, (levels.get(card.parent) ?? 0) + 1);
    return { rows: order, depths: levels };
  }).value;

  // When its card goes, the cursor stays on that row.
  const { card: last, row } = moved.value;
  const cursor = last && rows.includes(last) ? last : rows[Math.min(row, rows.length - 1)];

  const moveTo = (card: Card | undefined) => {
    const element = list.current;
    if (!card || !element) return;
    moved.value = { card, row: Math.max(0, rows.indexOf(card)) };
    const top = rows.indexOf(card) * ROW_HEIGHT;
    if (top >= 0) element.scrollTop = clamp(element.scrollTop, top + ROW_HEIGHT - element.clientHeight, top);
  };
  useLayoutEffect(() => moveTo(current), [current]);
  useLayoutEffect(() => {
    const element = list.current;
    element?.focus();
    return () => {
      const card = selection.current.peek();
      if (card && document.activeElement === element) focus.moveTo(card, "body");
    };
  }, []);

  const toggle = (card: Card) => {
    const next = new Set(folded.value);
    if (!next.delete(card)) next.add(card);
    folded.value = next;
  };

  const open = (card: Card) => {
    if (isNarrow.value) outlineOpen.value = false;
    navigation.visit(card);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const card = cursor;
    if (!card) return;
    const next = stepInList(event.key, rows.indexOf(card), rows.length);
    const isOpen = card.children.length > 0 && !folded.value.has(card);
    if (next !== undefined) moveTo(rows[next]);
    else if (event.key === "Enter") open(card);
    else if (event.key === "ArrowLeft") void (isOpen ? toggle(card) : moveTo(card.parent));
    else if (event.key === "ArrowRight") void (isOpen ? moveTo(rows[rows.indexOf(card) + 1]) : toggle(card));
    else if (event.key === "Escape") outlineOpen.value = false;
    else return;
    event.preventDefault();
  };

  const first = Math.max(0, Math.floor(scrollTop.value / ROW_HEIGHT) - SPARE_ROWS);
  const inView = rows.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
  const cursorRow = cursor && inView.includes(cursor) ? `row-${cursor.id}` : undefined;
  return (
    <nav class="outline" aria-label="Outline">
      <div
        ref={list}
        class="outline-list"
        role="tree"
        aria-label="Cards"
        aria-activedescendant={cursorRow}
        data-cursor-card={cursor?.id}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onScroll={({ currentTarget }) => (scrollTop.value = currentTarget.scrollTop)}
      >
        <div role="none" style={{ height: `${rows.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}>
          {inView.map((card) => (
            <div
              key={card.id}
              id={`row-${card.id}`}
              class="outline-row"
              role="treeitem"
              aria-level={depths.get(card)}
              aria-selected={card === current}
              aria-expanded={card.children.length > 0 ? !folded.value.has(card) : undefined}
              data-cursor={card === cursor || undefined}
              data-kind={card.node.kind}
              onPointerDown={() => moveTo(card)}
              style={{ "--depth": Math.min((depths.get(card) ?? 1) - 1, DEEPEST_INDENT), height: `${ROW_HEIGHT}px` }}
            >
              <span class="outline-twist" onClick={() => toggle(card)}>
                {card.children.length > 0 && <Icon name={folded.value.has(card) ? "right" : "down"} />}
              </span>
              {hasManyDocuments && model.isDocument(card) && <Icon name="file" />}
              <span class="outline-title" dir="auto" onClick={() => open(card)}>
                <Label card={card} />
              </span>
              <CardDot card={card} />
            </div>
          ))}
        </div>
      </div>
    </nav>
  );
}

function Label({ card }: { card: Card }) {
  return <>{useLabel(card)}</>;
}
