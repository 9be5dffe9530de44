import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { CardDot } from "../../card/header";
import { useLabel } from "../../card/use-label";
import type { Card } from "../../model/card";
import { clamp } from "../../model/layout/geometry";
import { useFocus, useModel, useNavigation, useOverlays, useSelection } from "../../state/context";
import { Icon } from "../../ui/icon";
import { stepInList } from "../../ui/keys";
import { isNarrow } from "../../ui/preferences";
import { Segments } from "../../ui/segments";
import { Swatch } from "../../ui/swatch";
import { outlineRows, questionOf } from "./outline-rows";
import { useStandings } from "./standings";

const ROW_HEIGHT = 32;
const SPARE_ROWS = 10;
const DEEPEST_INDENT = 8;
const LONGEST_QUESTION = 500;

/** The hole as a tree. Only the rows in view exist, so its size does not matter. */
export function Outline() {
  const model = useModel();
  const selection = useSelection();
  const { outlineOpen, questionsOnly } = useOverlays();
  const focus = useFocus();
  const navigation = useNavigation();
  const list = useRef<HTMLDivElement>(null);
  const scrollTop = useSignal(0);
  const folded = useSignal<ReadonlySet<Card>>(new Set());
  const moved = useSignal({ card: selection.current.peek(), row: 0 });
  const current = selection.current.value;
  const standings = useStandings();
  const hasManyDocuments = model.documents.value.length > 1;

  const { tree, rows } = useComputed(() => {
    // With one document there is no need to say which the questions are about.
    const isListed = (card: Card) =>
      !questionsOnly.value || card.node.kind === "answer" || (model.isDocument(card) && model.documents.value.length > 1);
    const listed = outlineRows(model.roots.value, isListed, folded.value);
    return { tree: listed, rows: listed.map(({ card }) => card) };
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
    if (event.key === "Escape") outlineOpen.value = false;
    const card = cursor;
    if (!card) return;
    const next = stepInList(event.key, rows.indexOf(card), rows.length);
    const { hasChildren, parent } = tree[rows.indexOf(card)] ?? {};
    const isOpen = hasChildren && !folded.value.has(card);
    if (next !== undefined) moveTo(rows[next]);
    else if (event.key === "Enter") open(card);
    else if (event.key === "ArrowLeft") void (isOpen ? toggle(card) : moveTo(parent?.card));
    else if (event.key === "ArrowRight") void (isOpen ? moveTo(rows[rows.indexOf(card) + 1]) : toggle(card));
    else if (event.key !== "Escape") return;
    event.preventDefault();
  };

  const first = Math.max(0, Math.floor(scrollTop.value / ROW_HEIGHT) - SPARE_ROWS);
  const inView = tree.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
  const cursorRow = cursor && inView.some(({ card }) => card === cursor) ? `row-${cursor.id}` : undefined;
  return (
    <nav class="outline" aria-label="Outline">
      <Segments label="List" names={["All cards", "Questions"]} value={questionsOnly.value} onChange={(only) => (questionsOnly.value = only)} />
      {rows.length === 0 && <p class="outline-empty">Nothing has been asked yet.</p>}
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
          {inView.map(({ card, depth, hasChildren }) => (
            <div
              key={card.id}
              id={`row-${card.id}`}
              class="outline-row"
              role="treeitem"
              aria-level={depth}
              aria-selected={card === current}
              aria-expanded={hasChildren ? !folded.value.has(card) : undefined}
              data-cursor={card === cursor || undefined}
              data-kind={card.node.kind}
              onPointerDown={() => moveTo(card)}
              style={{ "--depth": Math.min(depth - 1, DEEPEST_INDENT), height: `${ROW_HEIGHT}px` }}
            >
              <span class="outline-twist" onClick={() => toggle(card)}>
                {hasChildren && <Icon name={folded.value.has(card) ? "right" : "down"} />}
              </span>
              {hasManyDocuments && model.isDocument(card) && <Icon name="file" />}
              {card.node.colour && card.node.colour !== "plain" && <Swatch colour={card.node.colour} />}
              <span class="outline-title" dir="auto" onClick={() => open(card)}>
                {questionsOnly.value && card.node.kind === "answer" ? <Question card={card} /> : <Label card={card} />}
              </span>
              {standings.has(card) && (
                <span class="standing" data-standing={standings.get(card)}>
                  {standings.get(card)}
                </span>
              )}
              <CardDot card={card} />
            </div>
          ))}
        </div>
      </div>
    </nav>
  );
}

function Question({ card }: { card: Card }) {
  const question = questionOf(card).slice(0, LONGEST_QUESTION);
  return <span title={question}>{question}</span>;
}

function Label({ card }: { card: Card }) {
  return <>{useLabel(card)}</>;
}
