// Where the person is in a hole spans several stores. These read and set it as a whole.

import { batch } from "@preact/signals";
import { type Card, DEFAULT_SIZES } from "../model/card";
import { placeNewCards } from "../model/layout/arrange";
import { type Camera, follow } from "../model/layout/camera";
import { COLUMN_GAP } from "../model/layout/placement";
import type { HoleModel } from "../model/model";
import type { Mode, View } from "../model/view";
import { isNarrow, NARROW_WIDTH } from "../ui/preferences";
import { wordsInView } from "./body-view";
import type { Boxes } from "./boxes";
import type { Display, Landing } from "./display";
import type { Focus } from "./focus";
import type { Overlays } from "./overlays";
import type { PdfReadings } from "./pdf-readings";
import type { CardSelection } from "./selection";
import type { Viewport } from "./viewport";

/** The daemon keeps 64 KiB of view. */
const MOST_REMEMBERED_SCROLLS = 200;

export interface ViewStores {
  model: HoleModel;
  display: Display;
  viewport: Viewport;
  selection: CardSelection;
  focus: Focus;
  overlays: Overlays;
  boxes: Boxes;
  pdfs: PdfReadings;
}

export interface ShowOptions {
  mode?: Mode;
  landOn?: Landing | undefined;
}

export function captureView({ model, display, viewport, selection, pdfs }: ViewStores): View {
  const card = selection.current.peek();
  const scrolled = model.shown.peek().filter(({ scrollTop }) => scrollTop > 0);
  return {
    mode: display.mode.peek(),
    node_id: card?.id,
    scroll: (card && display.readerScrolls.get(card)) ?? 0,
    view: viewport.resting,
    at: card && { x: card.box.x, y: card.box.y },
    scrolls: Object.fromEntries(scrolled.slice(0, MOST_REMEMBERED_SCROLLS).map(({ id, scrollTop }) => [id, scrollTop])),
    pdfs: pdfs.saved,
    width: innerWidth,
    words: card && wordsInView(display.bodies.get(card)),
  };
}

/** Going back is a visit to the view's card, wherever that is now. */
export function restoreView(stores: ViewStores, view: View, { goingBack = false } = {}): void {
  const { model, display, viewport, selection, focus, pdfs } = stores;
  const card = model.card(view.node_id) ?? model.root;
  if (!card) return;
  // An imported view has no width, and was made on a wide screen.
  const wasNarrow = view.width !== undefined && view.width <= NARROW_WIDTH;
  const isForeign = wasNarrow !== isNarrow.peek();
  const mode = isForeign && isNarrow.peek() ? "reader" : view.mode;

  for (const [id, top] of Object.entries(view.scrolls)) {
    const scrolled = model.card(id);
    if (scrolled && !display.bodies.has(scrolled)) scrolled.scrollTop = top;
  }
  display.readerScrolls.set(card, isForeign ? 0 : view.scroll);
  const isShown = mode === display.mode.peek() && (mode === "canvas" || selection.current.peek() === card);
  if (isShown) display.scrollTo(card, mode === "reader" ? view.scroll : (view.scrolls[card.id] ?? 0));

  if (goingBack && mode === "canvas") unfold(model, card, false);
  const kept = isForeign ? undefined : cameraFor(stores, view, card, goingBack);
  const camera = kept ?? viewport.readingCamera(card.box, COLUMN_GAP + DEFAULT_SIZES.answer.w);
  if (goingBack) viewport.flyTo(camera);
  else viewport.jumpTo(camera);

  batch(() => {
    closeOverlays(stores);
    pdfs.restore(view.pdfs, (id) => model.card(id));
    display.mode.value = mode;
    selection.setCurrent(card);
    display.landing.value = view.words && { card, target: view.words, mode };
    if (mode === "reader" || goingBack) focus.moveTo(card, "body");
  });
}

/** The view's camera, unless that would now miss its card on the way back, or show nothing at all. */
function cameraFor({ model, viewport }: ViewStores, view: View, card: Card, goingBack: boolean): Camera | undefined {
  if (!view.view) return undefined;
  const followed = view.at && card.id === view.node_id ? follow(view.view, view.at, card.box) : view.view;
  const camera = viewport.narrowed(followed, (view.width ?? 0) - innerWidth, card.box);
  return (goingBack ? [card] : model.shown.peek()).some(({ box }) => viewport.hasInFrame(box, camera)) ? camera : undefined;
}

export function showCard(stores: ViewStores, card: Card, { mode = stores.display.mode.peek(), landOn }: ShowOptions): void {
  const { model, display, viewport, selection, focus, overlays } = stores;
  if (card.isDocked && card.parent) {
    showCard(stores, card.parent, { mode, landOn: card.id });
    overlays.openNote.value = card;
    return;
  }
  if (mode === "canvas") {
    unfold(model, card, Boolean(landOn));
    viewport.show(card.box);
  }
  batch(() => {
    closeOverlays(stores);
    display.mode.value = mode;
    selection.setCurrent(card);
    display.landing.value = landOn === undefined ? undefined : { card, target: landOn, mode };
    focus.moveTo(card, "body");
  });
}

/** Expands the cards above one, and perhaps the card itself. */
export function unfold(model: HoleModel, card: Card, itself: boolean): void {
  for (const each of card.trail) if (each.node.collapsed && (each !== card || itself)) model.setCollapsed(each, false);
  placeNewCards(model);
}

function closeOverlays({ boxes, overlays, selection }: ViewStores): void {
  boxes.shown.value = undefined;
  overlays.openNote.value = undefined;
  overlays.dialog.value = undefined;
  selection.hovered.value = undefined;
}
