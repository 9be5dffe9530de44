// Where the person is in a hole spans several stores. These read and set it as a whole.

import { batch } from "@preact/signals";
import { quoteOf } from "../model/anchoring/pdf";
import { type Card, DEFAULT_SIZES } from "../model/card";
import { placeNewCards } from "../model/layout/arrange";
import { type Camera, follow } from "../model/layout/camera";
import { COLUMN_GAP } from "../model/layout/placement";
import type { HoleModel } from "../model/model";
import { headOf } from "../model/threads";
import type { Mode, View } from "../model/view";
import { isNarrow, NARROW_WIDTH } from "../ui/preferences";
import { wordsInView } from "./body-view";
import type { Boxes } from "./boxes";
import type { Display, Landing } from "./display";
import type { Focus } from "./focus";
import type { Overlays } from "./overlays";
import type { Panes } from "./panes";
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
  panes: Panes;
  pdfs: PdfReadings;
}

export interface ShowOptions {
  mode?: Mode;
  landOn?: Landing | undefined;
  /** In the reader, an answer that is to be in sight too. */
  beside?: Card;
}

export function captureView({ model, display, viewport, selection, panes, pdfs }: ViewStores): View {
  const [card, source] = [selection.current.peek(), panes.source.peek()];
  const scrolled = model.shown.peek().filter(({ scrollTop }) => scrollTop > 0);
  return {
    mode: display.mode.peek(),
    node_id: card?.id,
    scroll: (card && display.readerScrolls.get(headOf(card))) ?? 0,
    source: source?.id,
    sourceScroll: source && display.readerScrolls.get(source),
    answer: panes.threads.peek().at(-1)?.id,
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
  const { model, display, viewport, selection, focus, panes, pdfs } = stores;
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
  const source = model.card(view.source);
  const readerScrolls = new Map([[source, view.sourceScroll ?? 0], [headOf(card), view.scroll]]);
  for (const [head, top] of readerScrolls) {
    if (head) display.readerScrolls.set(head, isForeign ? 0 : top);
    if (head && mode === "reader" && display.mode.peek() === mode) display.scrollTo(head, top);
  }
  if (mode === "canvas" && display.mode.peek() === mode) display.scrollTo(card, view.scrolls[card.id] ?? 0);

  if (goingBack && mode === "canvas") unfold(model, card, false);
  const kept = isForeign ? undefined : cameraFor(stores, view, card, goingBack);
  const camera = kept ?? viewport.readingCamera(card.box, COLUMN_GAP + DEFAULT_SIZES.answer.w);
  if (goingBack) viewport.flyTo(camera);
  else viewport.jumpTo(camera);

  batch(() => {
    closeOverlays(stores);
    pdfs.restore(view.pdfs, (id) => model.card(id));
    panes.restore(source, model.card(view.answer), card);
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

/** The one rule for every jump: the card is on screen, with the words that were sought or that it grew from. */
export function showCard(stores: ViewStores, card: Card, { mode = stores.display.mode.peek(), landOn, beside }: ShowOptions): void {
  const { model, display, viewport, selection, focus, overlays, panes } = stores;
  if (card.isDocked && card.parent) {
    showCard(stores, card.parent, { mode, landOn: card.id });
    overlays.openNote.value = card;
    return;
  }
  if (mode === "canvas") {
    unfold(model, card, Boolean(landOn));
    viewport.show(card.box);
  }
  const isNewConversation = !panes.continuesWith(card);
  batch(() => {
    closeOverlays(stores);
    if (mode === "reader" && beside && (display.mode.peek() !== mode || !panes.continuesWith(beside))) panes.open(beside);
    if (mode === "reader") panes.open(card, { keepsAnswer: landOn !== undefined || beside !== undefined });
    if (landOn !== undefined) panes.sought.value = undefined;
    const origin = mode === "reader" && isNewConversation ? originOutOfSight(stores, card) : undefined;
    display.mode.value = mode;
    selection.setCurrent(card);
    display.landing.value = landOn === undefined ? origin : { card, target: landOn, mode };
    focus.moveTo(card, "body");
  });
}

/** The words of the source from which an answer's conversation grew. */
function originOutOfSight({ display, panes }: ViewStores, card: Card) {
  const [first] = panes.threads.peek();
  if (!first?.parent || !quoteOf(first.node.origin) || !panes.continuesWith(card)) return undefined;
  const isInSight = display.mode.peek() === "reader" && display.isMarkInSight(first.parent, first.id);
  return isInSight ? undefined : { card: first.parent, target: first.id, mode: "reader" as const };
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
