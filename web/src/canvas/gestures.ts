// The one place that decides who owns a gesture. A card's body owns selecting and scrolling,
// its header dragging, its corner resizing, and the background panning.

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Rect } from "../api/types";
import { type Card, DEFAULT_SIZES, lookOf, MIN_SIZE } from "../model/card";
import { aim, edgePull, panBy, toWorld, zoomTo } from "../model/layout/camera";
import { clamp, contains, type Point } from "../model/layout/geometry";
import { IS_LIVE } from "../model/link";
import { useBoxes, useDisplay, useEdits, useModel, useNavigation, useOverlays, useSelection, useViewport } from "../state/context";
import type { Stores } from "../state/stores";

type GestureStores = Stores<"model" | "display" | "viewport" | "selection" | "overlays" | "boxes" | "navigation" | "edits">;
type Owner = "background" | "move" | "resize" | "body" | "control";

const DRAG_THRESHOLD = 4;
/** Wheel events this close together are one gesture, which keeps its owner as cards slide by. */
const WHEEL_GESTURE_MS = 180;
const WHEEL_LINE = 24;
/** A resize that strays less than this up or down is meant to change only the width. */
const SIDEWAYS_SLACK = 16;
const LONGEST_FRAME_MS = 50;

interface Press {
  owner: Owner;
  card: Card | undefined;
  /** On the canvas, and the card's rect, when the press began. */
  start: Point;
  startRect: Rect | undefined;
  startOnScreen: Point;
  hugsText: boolean;
  dragging: boolean;
}

function ownerOf(target: Element): Owner {
  if (target.closest("button, a, input, textarea, select, [data-drags]")) return "control";
  const grip = target.closest<HTMLElement>("[data-grip]");
  if (grip && !grip.closest(".card-scroll")) return grip.dataset.grip as Owner;
  return target.closest(".card") ? "body" : "background";
}

function scrollsWithin(event: WheelEvent): boolean {
  const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY) || event.shiftKey;
  const path = event.composedPath();
  return path.slice(0, path.indexOf(event.currentTarget as EventTarget)).some((element) => {
    if (!(element instanceof HTMLElement)) return false;
    const excess = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
    return excess > 1 && /auto|scroll/.test(getComputedStyle(element)[sideways ? "overflowX" : "overflowY"]);
  });
}

export function resized(card: Card, from: Rect, dx: number, dy: number, keepsHugging = card.hugsText): Rect {
  const w = Math.round(Math.max(MIN_SIZE.w, from.w + dx));
  const usual = DEFAULT_SIZES[lookOf(card.node)].h;
  if (keepsHugging && Math.abs(dy) < SIDEWAYS_SLACK) return { ...from, w, h: usual };
  const h = Math.round(Math.max(MIN_SIZE.h, from.h + dy));
  // The default height means "as tall as the text", which is not what was just asked for.
  return { ...from, w, h: h === usual ? h + 1 : h };
}

export function useGestures(surface: RefObject<HTMLElement | null>): void {
  const stores = {
    model: useModel(),
    display: useDisplay(),
    viewport: useViewport(),
    selection: useSelection(),
    overlays: useOverlays(),
    boxes: useBoxes(),
    navigation: useNavigation(),
    edits: useEdits(),
  };
  useLayoutEffect(() => attachGestures(surface.current!, stores), []);
}

/** Returns a function that detaches them. */
function attachGestures(surface: HTMLElement, stores: GestureStores): () => void {
  const { model, display, viewport, selection, overlays, boxes, navigation, edits } = stores;
  const pointers = new Map<number, Point>();
  let press: Press | undefined;
  let rectBeforeDrag: Rect | undefined;
  let wheelPansUntil = 0;
  let edgeFrame = 0;

  const onScreen = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };

  const cardAt = (event: MouseEvent): Card | undefined => {
    const id = (event.target as Element).closest<HTMLElement>(".canvas-world > .card")?.dataset.card;
    const point = toWorld(viewport.camera.peek(), onScreen(event));
    return model.card(id) ?? model.shown.peek().findLast(({ box }) => contains(box, point));
  };

  function onPointerDown(event: PointerEvent): void {
    if (event.button > 1) return;
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, onScreen(event));
    if (pointers.size > 1) return endDrag();
    const card = cardAt(event);
    let owner = ownerOf(event.target as Element);
    if (event.button === 1 && owner !== "control") owner = "background";
    if (card && owner !== "background" && !(owner === "move" && event.shiftKey)) selection.setCurrent(card);
    if (owner === "background" || owner === "move") getSelection()?.removeAllRanges();
    rectBeforeDrag = card?.rect;
    const startRect = owner === "resize" ? card?.box : card?.rect;
    const startOnScreen = onScreen(event);
    const start = toWorld(viewport.camera.peek(), startOnScreen);
    press = { owner, card, start, startRect, startOnScreen, hugsText: card?.hugsText ?? false, dragging: false };
  }

  function onPointerMove(event: PointerEvent): void {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const now = onScreen(event);
    pointers.set(event.pointerId, now);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) pinch(other, last, now);
    else if (press) drag(press, now, event);
  }

  function pinch(still: Point, from: Point, to: Point): void {
    const spread = ({ x, y }: Point) => Math.hypot(x - still.x, y - still.y) || 1;
    const middle = { x: (still.x + to.x) / 2, y: (still.y + to.y) / 2 };
    const camera = panBy(viewport.camera.peek(), (to.x - from.x) / 2, (to.y - from.y) / 2);
    viewport.jumpTo(zoomTo(camera, (camera.scale * spread(to)) / spread(from), middle));
  }

  function drag(held: Press, now: Point, event: PointerEvent): void {
    // A finger that the body did not take for scrolling is swiping across the canvas.
    const pans = held.owner === "background" || (held.owner === "body" && event.pointerType === "touch");
    if (!pans && held.owner !== "move" && held.owner !== "resize") return;
    const camera = viewport.camera.peek();
    const world = toWorld(camera, now);
    const [dx, dy] = [world.x - held.start.x, world.y - held.start.y];
    if (!held.dragging) {
      if (Math.hypot(dx, dy) * camera.scale < DRAG_THRESHOLD) return;
      if (held.owner === "body" && Math.abs(dy) > Math.abs(dx)) return;
      held.dragging = true;
      surface.setPointerCapture(event.pointerId);
      surface.dataset.dragging = held.owner;
    }
    if (pans) return viewport.jumpTo(aim(held.start, now, camera.scale));
    dragCard(held, now);
    if (!edgeFrame) panAtEdge(held, event.pointerId, performance.now());
  }

  /** Runs for as long as a card is held, since a pointer that rests at the edge sends no events. */
  function panAtEdge(held: Press, pointerId: number, last: number): void {
    edgeFrame = requestAnimationFrame((time) => {
      const now = pointers.get(pointerId) ?? held.startOnScreen;
      const { x, y } = edgePull(held.startOnScreen, now, viewport.screen.peek());
      const seconds = clamp(time - last, 0, LONGEST_FRAME_MS) / 1000;
      if (x !== 0 || y !== 0) {
        viewport.jumpTo(panBy(viewport.camera.peek(), x * seconds, y * seconds));
        dragCard(held, now);
      }
      panAtEdge(held, pointerId, time);
    });
  }

  function dragCard(held: Press, now: Point): void {
    const { card, startRect: from, start } = held;
    if (!card || !from) return;
    const world = toWorld(viewport.camera.peek(), now);
    const [dx, dy] = [world.x - start.x, world.y - start.y];
    card.gripped = true;
    card.rect =
      held.owner === "move"
        ? { ...from, x: Math.round(from.x + dx), y: Math.round(from.y + dy) }
        : resized(card, from, dx, dy, held.hugsText);
    display.redraw();
  }

  function endDrag(): void {
    const card = press?.card;
    press = undefined;
    delete surface.dataset.dragging;
    cancelAnimationFrame(edgeFrame);
    edgeFrame = 0;
    if (!card?.gripped || !card.rect || !rectBeforeDrag) return;
    const dropped = card.rect;
    card.gripped = false;
    card.rect = rectBeforeDrag;
    edits.moveCard(card, dropped);
  }

  function onPointerEnd(event: PointerEvent): void {
    pointers.delete(event.pointerId);
    const clicked = press && !press.dragging && event.type === "pointerup" && event.button === 0 ? press : undefined;
    endDrag();
    if (!clicked?.card || (clicked.owner !== "background" && clicked.owner !== "move")) return;
    if (IS_LIVE && event.shiftKey) selection.toggleChosen(clicked.card);
    if (!event.shiftKey && clicked.owner === "background") navigation.visit(clicked.card);
  }

  /** WebKit starts a selection even from what cannot be selected, once the drag reaches text. */
  function onSelectStart(event: Event): void {
    if (press && press.owner !== "body" && press.owner !== "control") event.preventDefault();
  }

  function onDoubleClick(event: MouseEvent): void {
    const owner = ownerOf(event.target as Element);
    const card = cardAt(event);
    if (!IS_LIVE) return;
    if (owner === "move") overlays.renaming.value = card;
    if (owner === "background" && !card) boxes.openOnCanvas(onScreen(event));
  }

  function onWheel(event: WheelEvent): void {
    const zooms = event.ctrlKey || event.metaKey;
    if (!zooms && event.timeStamp > wheelPansUntil && scrollsWithin(event)) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    const camera = viewport.camera.peek();
    if (zooms) {
      // A pinch sends small steps and a mouse wheel large ones.
      const step = Math.sign(dy) * Math.min(Math.abs(dy), 24);
      return viewport.jumpTo(zoomTo(camera, camera.scale * Math.exp(-step / 100), onScreen(event)));
    }
    wheelPansUntil = event.timeStamp + WHEEL_GESTURE_MS;
    viewport.jumpTo(event.shiftKey && dx === 0 ? panBy(camera, -dy, 0) : panBy(camera, -dx, -dy));
  }

  const listening = new AbortController();
  const { signal } = listening;
  surface.addEventListener("pointerdown", onPointerDown, { signal });
  addEventListener("selectstart", onSelectStart, { signal });
  surface.addEventListener("dblclick", onDoubleClick, { signal });
  surface.addEventListener("wheel", onWheel, { signal, passive: false });
  addEventListener("pointermove", onPointerMove, { signal });
  addEventListener("pointerup", onPointerEnd, { signal });
  addEventListener("pointercancel", onPointerEnd, { signal });
  return () => {
    listening.abort();
    cancelAnimationFrame(edgeFrame);
  };
}
