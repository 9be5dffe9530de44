import { computed, effect, untracked } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { OPEN_BOX_MARK } from "../asking/send";
import { DocumentView, type Mark } from "../document";
import type { Card } from "../hole/card";
import { useWorkspace } from "../workspace/context";
import type { Workspace } from "../workspace/workspace";
import { followMark, MarkPins } from "./pins";

/** Long enough to tell a click on a mark from the start of a double click on a word. */
const DOUBLE_CLICK_MS = 220;

interface CardDocumentProps {
  card: Card;
  onFirstDrawn?: (() => void) | undefined;
}

/** A card's body, with the marks of its branches and their pins in the margin. */
export function CardDocument({ card, onFirstDrawn }: CardDocumentProps) {
  const workspace = useWorkspace();
  const host = useRef<HTMLDivElement>(null);
  const click = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);

  useLayoutEffect(() => (host.current ? bindDocument(workspace, card, host.current, onFirstDrawn) : undefined), [card]);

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
    click.current = setTimeout(() => getSelection()?.toString() || followMark(workspace, card, id), DOUBLE_CLICK_MS);
  };

  return (
    <div class="card-document">
      <div
        ref={host}
        class="card-text"
        onPointerMove={onPointerMove}
        onPointerLeave={() => (workspace.hovered.value = undefined)}
        onClick={onClick}
      />
      <MarkPins card={card} />
    </div>
  );
}

/** Feeds a document view from the model, without rendering any component. Returns a function that ends it. */
function bindDocument(workspace: Workspace, card: Card, host: HTMLElement, onFirstDrawn?: () => void): () => void {
  const { model } = workspace;
  const view = new DocumentView(host, {
    onCheck: (id, result) => model.write({ type: "patch", nodeId: card.id, body: { checks: { [id]: result } } }),
    onMarksLaidOut: (boxes) => {
      const frame = host.closest<HTMLElement>(".card-scroll");
      if (frame) card.documentTop = frame.offsetTop + (host.parentElement?.offsetTop ?? 0);
      card.markBoxes.value = boxes;
      workspace.redraw();
    },
  });
  workspace.documents.set(card, view);

  /** Calls `apply` now and whenever what `read` returns has changed. */
  const follow = <T,>(read: () => T, apply: (value: T) => void) => computed(read).subscribe(apply);
  const isLoaded = computed(() => card.body.value !== undefined);
  const isStreaming = computed(() => card.node.status === "pending");

  const stops = [
    model.bodies.use(card),
    follow(
      () => card.node.base_url,
      (baseUrl) => view.setOptions({ baseUrl }),
    ),
    follow(
      () => card.node.checks,
      (checks) => view.setOptions({ checks }),
    ),
    model.assets.subscribe((assets) =>
      view.setOptions({ assetUrl: (name) => (Object.hasOwn(assets, name) ? assets[name] : undefined) }),
    ),
    effect(() => {
      const [markdown, streaming] = [card.body.value, isStreaming.value];
      if (markdown === undefined) return;
      untracked(() => {
        view.setMarkdown(markdown, { streaming });
        onFirstDrawn?.();
        onFirstDrawn = undefined;
      });
    }),
    follow(
      () => marksOf(workspace, card),
      (marks) => view.setMarks(marks),
    ),
    effect(() => {
      const landing = workspace.landing.value;
      if (landing?.card !== card || landing.mode !== workspace.mode.peek() || !isLoaded.value) return;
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
    if (!origin?.selected_text) return [];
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
