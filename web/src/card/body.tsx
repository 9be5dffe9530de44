// What markdown and a PDF's pages have in common as a card's body: marks, pins and landings.

import { computed, effect } from "@preact/signals";
import type { RefObject } from "preact";
import { useRef } from "preact/hooks";
import { quoteOf } from "../model/anchoring/pdf";
import type { Card } from "../model/card";
import type { Mark, MarkBox } from "../model/marks";
import type { BodyView } from "../state/body-view";
import { useWorkspace } from "../state/context";
import { OPEN_BOX_MARK } from "../state/send";
import type { Workspace } from "../state/workspace";
import { followMark, MarkPins } from "./pins";

/** Long enough to tell a click on a mark from the start of a double click on a word. */
const DOUBLE_CLICK_MS = 220;

interface BodyHostProps {
  card: Card;
  host: RefObject<HTMLDivElement | null>;
  class?: string;
  /** Every drag belongs to the body, also one that would pan the canvas. */
  drags?: boolean;
}

/** The element that a view draws in, with the pins of its marks in the margin. */
export function BodyHost({ card, host, class: extra = "", drags }: BodyHostProps) {
  const workspace = useWorkspace();
  const click = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);

  const markAt = ({ clientX, clientY }: MouseEvent) =>
    workspace.documents
      .get(card)
      ?.marksAt(clientX, clientY)
      .find((id) => id !== OPEN_BOX_MARK);

  const onPointerMove = (event: PointerEvent) => {
    const id = event.buttons === 0 && event.pointerType === "mouse" ? markAt(event) : undefined;
    host.current?.classList.toggle("on-mark", id !== undefined);
    workspace.hovered.value = workspace.model.card(id);
  };

  const onClick = (event: MouseEvent) => {
    clearTimeout(click.current);
    const id =
      event.detail === 1 && !(event.target as Element).closest("a, button, summary") ? markAt(event) : undefined;
    if (id === undefined || getSelection()?.isCollapsed === false) return;
    const isAsking = () => getSelection()?.toString() || workspace.box.peek();
    click.current = setTimeout(() => isAsking() || followMark(workspace, card, id), DOUBLE_CLICK_MS);
  };

  return (
    <div class="card-document">
      <div
        ref={host}
        class={`card-text ${extra}`}
        data-drags={drags || undefined}
        onPointerMove={onPointerMove}
        onPointerLeave={() => (workspace.hovered.value = undefined)}
        onClick={onClick}
      />
      <MarkPins card={card} />
    </div>
  );
}

/** What a view calls so that pins and edges follow its marks. */
export function marksLaidOut(workspace: Workspace, card: Card) {
  return (boxes: ReadonlyMap<string, MarkBox>) => {
    card.markBoxes.value = boxes;
    workspace.redraw();
  };
}

/** Gives a view its marks, and its landings once `isReady`. Returns a function that ends that, and the view. */
export function bindBody(workspace: Workspace, card: Card, view: BodyView, isReady: () => boolean): () => void {
  workspace.documents.set(card, view);
  const stops = [
    computed(() => marksOf(workspace, card)).subscribe((marks) => view.setMarks(marks)),
    effect(() => {
      const landing = workspace.landing.value;
      if (landing?.card !== card || landing.mode !== workspace.mode.peek() || !isReady()) return;
      // A frame later, the scroll position that the card remembers has been restored.
      const frame = requestAnimationFrame(() => {
        workspace.landing.value = undefined;
        view.reveal(landing.target);
      });
      return () => cancelAnimationFrame(frame);
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    if (workspace.documents.get(card) === view) workspace.documents.delete(card);
    view.destroy();
  };
}

function marksOf(workspace: Workspace, card: Card): Mark[] {
  const lit = workspace.lit.value;
  const box = workspace.box.value;
  const marks = card.children.flatMap((child): Mark[] => {
    const { origin, kind } = child.node;
    if (!origin || !quoteOf(origin)) return [];
    const { selected_text: selectedText, anchor } = origin;
    return [
      { id: child.id, selectedText, anchor, kind: kind === "note" ? "note" : "ask", active: lit.includes(child) },
    ];
  });
  for (const [id, { nodeId, selectedText, anchor }] of workspace.drafts.passages.value) {
    if (nodeId === card.id && id !== box?.draftKey) marks.push({ id, selectedText, anchor, kind: "draft" });
  }
  if (box?.parent === card && box.passage) {
    marks.push({
      id: OPEN_BOX_MARK,
      selectedText: box.passage.selectedText,
      anchor: box.passage.anchor,
      kind: "draft",
      active: true,
    });
  }
  return marks;
}
