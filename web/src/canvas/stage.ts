import { effect, type Signal, untracked, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { type Card, DEFAULT_SIZES } from "../model/card";
import { chooseMounted, READABLE_SCALE } from "../model/layout/culling";
import { useDisplay, useFocus, useModel, useOverlays, useSelection, useViewport } from "../state/context";
import type { Stores } from "../state/stores";
import { paintScene } from "./paint";
import { palette, prepareCanvas } from "./palette";

/** Rendering a card costs a few milliseconds, so only so many join in one frame. */
const MOUNTS_PER_FRAME = 2;
const SETTLE_MS = 160;
/** The current card has this many frames at most to get its text on screen before others join it. */
const OPENING_FRAMES = 20;

type StageStores = Stores<"model" | "display" | "viewport" | "selection" | "focus" | "overlays">;

interface StageParts {
  surface: HTMLElement;
  painting: HTMLCanvasElement;
  world: HTMLElement;
  /** The cards that should be in the DOM, in the hole's order. */
  mounted: Signal<readonly Card[]>;
}

/** Keeps the stage running on three elements. Returns the cards that should be in the DOM. */
export function useStage(
  surface: RefObject<HTMLElement | null>,
  painting: RefObject<HTMLCanvasElement | null>,
  world: RefObject<HTMLElement | null>,
): readonly Card[] {
  const stores = {
    model: useModel(),
    display: useDisplay(),
    viewport: useViewport(),
    selection: useSelection(),
    focus: useFocus(),
    overlays: useOverlays(),
  };
  const mounted = useSignal<readonly Card[]>([]);
  useLayoutEffect(
    () => runStage(stores, { surface: surface.current!, painting: painting.current!, world: world.current!, mounted }),
    [],
  );
  return mounted.value;
}

/** Draws a frame whenever something moved: one transform, one painting, and a new set of cards if need be. */
function runStage(stores: StageStores, { surface, painting, world, mounted }: StageParts): () => void {
  const { model, display, viewport, selection, focus, overlays } = stores;
  let frame = 0;
  let settling: ReturnType<typeof setTimeout> | undefined;
  let lastScale = viewport.camera.peek().scale;
  let openingFrames = OPENING_FRAMES;

  function isOpening(current: Card | undefined): boolean {
    if (openingFrames === 0) return false;
    openingFrames = current?.body.peek() === undefined && !current?.node.pdf ? openingFrames - 1 : 0;
    return true;
  }

  /** Lets at most `budget` cards join the DOM, besides the current one. Returns all that are in it. */
  function mount(budget: number): Set<Card> {
    const [camera, cards, current] = [viewport.camera.peek(), model.shown.peek(), selection.current.peek()];
    // Whole pixels keep text sharp.
    world.style.transform = `translate(${snap(camera.x)}px, ${snap(camera.y)}px) scale(${camera.scale})`;
    world.toggleAttribute("data-far", viewport.isFar(camera.scale, DEFAULT_SIZES.document.w));
    if (camera.scale !== lastScale) sharpenOnceSettled();
    lastScale = camera.scale;

    const before = new Set(mounted.peek());
    const next = chooseMounted(cards, before, { camera, screen: viewport.screen.peek(), budget });
    // The current card may hold the focus, a selection or half a question.
    if (current?.rect && camera.scale >= READABLE_SCALE && cards.includes(current)) next.mounted.add(current);
    // Whoever is typing keeps their field, wherever the camera goes.
    const typedIn = focus.typedIn();
    if (typedIn && cards.includes(typedIn)) next.mounted.add(typedIn);
    if (next.mounted.size !== before.size || [...before].some((card) => !next.mounted.has(card))) {
      mounted.value = cards.filter((card) => next.mounted.has(card) && card.rect);
    }
    if (next.unfinished) schedule();
    return next.mounted;
  }

  function draw(): void {
    frame = 0;
    const camera = viewport.camera.peek();
    const screen = viewport.screen.peek();
    const cards = model.shown.peek();
    const current = selection.current.peek();
    const inDom = mount(isOpening(current) ? 0 : MOUNTS_PER_FRAME);

    const context = prepareCanvas(painting, screen.w, screen.h);
    const picked = new Set([...selection.chosen.peek(), ...(current ? [current] : [])]);
    const lit = selection.lit.peek().filter((card) => cards.includes(card));
    if (context) paintScene(context, { cards, camera, screen, colours: palette.peek(), mounted: inDom, picked, lit });
  }

  /** `will-change` lets the cards move as one picture, but that picture keeps the scale it was drawn at. */
  function sharpenOnceSettled(): void {
    clearTimeout(settling);
    settling = setTimeout(() => {
      world.style.willChange = "auto";
      requestAnimationFrame(() => requestAnimationFrame(() => world.style.removeProperty("will-change")));
    }, SETTLE_MS);
  }

  function schedule(): void {
    frame ||= requestAnimationFrame(draw);
  }

  const measure = () => viewport.resize({ w: surface.clientWidth, h: surface.clientHeight }, selection.current.peek()?.box);
  const resizes = new ResizeObserver(measure);
  resizes.observe(surface);
  measure();
  mount(0);

  const stopWatching = effect(() => {
    const sources = [
      viewport.camera,
      viewport.screen,
      model.paintVersion,
      display.drawVersion,
      selection.lit,
      selection.chosen,
      palette,
    ];
    for (const source of sources) void source.value;
    schedule();
  });

  // The next key may come before the next frame, and must find its field.
  const stopHurrying = effect(() => {
    const wantsField = overlays.renaming.value ?? (focus.request.value?.part ?? "body") !== "body";
    if (wantsField) untracked(() => mount(0));
  });

  return () => {
    stopWatching();
    stopHurrying();
    resizes.disconnect();
    cancelAnimationFrame(frame);
    clearTimeout(settling);
  };
}

function snap(length: number): number {
  return Math.round(length * devicePixelRatio) / devicePixelRatio;
}
