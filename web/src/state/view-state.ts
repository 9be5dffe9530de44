// Between a workspace and the `View` that remembers it.

import { batch } from "@preact/signals";
import { DEFAULT_SIZES } from "../model/card";
import { COLUMN_GAP } from "../model/layout/placement";
import type { View } from "../model/view";
import { isNarrow, NARROW_WIDTH } from "../ui/preferences";
import { wordsInView } from "./body-view";
import type { Workspace } from "./workspace";

/** The daemon keeps 64 KiB of view. */
const MOST_REMEMBERED_SCROLLS = 200;

export function captureView(workspace: Workspace): View {
  const card = workspace.current.peek();
  const scrolled = workspace.model.shown.peek().filter(({ scrollTop }) => scrollTop > 0);
  return {
    mode: workspace.mode.peek(),
    node_id: card?.id,
    scroll: (card && workspace.readerScrolls.get(card)) ?? 0,
    view: workspace.viewport.resting,
    scrolls: Object.fromEntries(scrolled.slice(0, MOST_REMEMBERED_SCROLLS).map(({ id, scrollTop }) => [id, scrollTop])),
    pdfs: workspace.pdfs.saved,
    width: innerWidth,
    words: card && wordsInView(workspace.documents.get(card)),
  };
}

export function restoreView(workspace: Workspace, view: View, { flying = false } = {}): void {
  const { model, viewport } = workspace;
  const card = model.card(view.node_id) ?? model.root;
  if (!card) return;
  // An imported view has no width, and was made on a wide screen.
  const wasNarrow = view.width !== undefined && view.width <= NARROW_WIDTH;
  const isForeign = wasNarrow !== isNarrow.peek();
  const mode = isForeign && isNarrow.peek() ? "reader" : view.mode;

  for (const [id, top] of Object.entries(view.scrolls)) {
    const scrolled = model.card(id);
    if (scrolled && !workspace.documents.has(scrolled)) scrolled.scrollTop = top;
  }
  workspace.readerScrolls.set(card, isForeign ? 0 : view.scroll);
  const isShown = mode === workspace.mode.peek() && (mode === "canvas" || workspace.current.peek() === card);
  if (isShown) workspace.scrollTo(card, mode === "reader" ? view.scroll : (view.scrolls[card.id] ?? 0));

  const camera =
    view.view && !isForeign
      ? viewport.narrowed(view.view, (view.width ?? 0) - innerWidth, card.box)
      : viewport.readingCamera(card.box, COLUMN_GAP + DEFAULT_SIZES.answer.w);
  if (flying) viewport.flyTo(camera);
  else viewport.jumpTo(camera);

  batch(() => {
    workspace.closeOverlays();
    workspace.pdfs.restore(view.pdfs, (id) => model.card(id));
    workspace.mode.value = mode;
    workspace.setCurrent(card);
    workspace.landing.value = view.words && { card, target: view.words, mode };
    if (mode === "reader" || flying) workspace.focus(card, "body");
  });
}
