import { batch, type ReadonlySignal } from "@preact/signals";
import type { Placement, Rect } from "../../api/types";
import { type Card, DEFAULT_SIZES, inReadingOrder, lookOf, walk } from "../card";
import type { Write } from "../writes";
import { overlaps, type Size } from "./geometry";
import { beside, COLUMN_GAP, Placer } from "./placement";

/** What it takes of a hole to place its cards. */
interface Arranged {
  readonly root: Card | undefined;
  readonly roots: ReadonlySignal<readonly Card[]>;
  readonly shown: ReadonlySignal<readonly Card[]>;
  write(write: Write): void;
  repaint(): void;
}

const ORIGIN: Rect = { x: 0, y: 0, w: 0, h: 0 };

function placerAround(cards: readonly Card[], expected?: number): Placer {
  return new Placer(
    cards.filter((card) => card.rect).map((card) => card.footprint),
    expected,
  );
}

/** The free place nearest `wanted`. A finished card that is shorter than its rect gives up the rest, if need be. */
export function claimPlace(model: Arranged, wanted: Rect): Rect {
  const placed = model.shown.peek().filter((card) => card.rect);
  const needed = (card: Card) =>
    card.node.status === "answered" && card.node.kind !== "note" ? card.box : card.footprint;
  const place = new Placer(placed.map(needed)).placeNear(wanted);
  const cards = placed
    .filter((card) => overlaps(card.footprint, place))
    .map(({ id, box }) => ({ id, rect: { ...box, h: Math.min(box.h + 1, place.y - box.y) } }));
  if (cards.length > 0) model.write({ type: "layout", body: { cards } });
  return place;
}

/** Gives a place to each card on show that has none, and stores it unless another tab was first. */
export function placeNewCards(model: Arranged): void {
  const shown = model.shown.peek();
  const unplaced = shown.filter((card) => !card.rect);
  if (unplaced.length === 0) return;
  const placer = placerAround(shown, shown.length);
  const cards: Placement[] = [];
  batch(() => {
    for (const card of unplaced) {
      const size = DEFAULT_SIZES[lookOf(card.node)];
      const rect = placer.placeNear(card.parent?.rect ? beside(card.parent.rect, size) : besideRoot(model, size));
      card.rect = rect;
      cards.push({ id: card.id, rect });
    }
    model.repaint();
  });
  model.write({ type: "layout", body: { cards, only_unplaced: true } });
}

/** Free cards go left of the document, out of the way of its branches. */
function besideRoot(model: Arranged, size: Size): Rect {
  const root = model.root?.rect;
  return root ? { ...size, x: root.x - size.w - COLUMN_GAP, y: root.y } : { ...ORIGIN, ...size };
}

/** Moves any card of a branch that has just reappeared off the cards that took its place meanwhile. */
export function makeRoom(model: Arranged, top: Card): void {
  const branch = new Set(walk([top]));
  const shown = model.shown.peek().filter((card) => card.rect);
  const others = shown.filter((card) => !branch.has(card)).map((card) => card.footprint);
  const taken = new Placer(others);
  const covers = (rect: Rect) => !taken.isClear(rect) && others.some((other) => overlaps(other, rect));
  const covering = new Set(shown.filter((card) => branch.has(card) && covers(card.footprint)));
  if (covering.size === 0) return;
  const placer = placerAround(shown.filter((card) => !covering.has(card)));
  const cards = [...covering].map((card) => {
    const { x, y } = placer.placeNear(card.footprint);
    return { id: card.id, rect: { ...(card.rect ?? card.box), x, y } };
  });
  model.write({ type: "layout", body: { cards } });
}

/** New places for every card. Those hidden under a collapsed card travel with it. */
export async function tidyPlacements(model: Arranged): Promise<Placement[]> {
  const { tidy } = await import("./tidy");
  const shown = new Set(model.shown.peek());
  const positions = tidy(model.roots.peek(), model.root?.rect ?? ORIGIN, {
    children: (card) => inReadingOrder(card.children.filter((child) => shown.has(child))),
    size: (card) => card.footprint,
  });
  return walk(model.roots.peek()).flatMap((card) => {
    const { rect, parent } = card;
    const parentPlace = parent && positions.get(parent);
    if (rect && !positions.has(card) && parent?.rect && parentPlace) {
      positions.set(card, { x: rect.x + parentPlace.x - parent.rect.x, y: rect.y + parentPlace.y - parent.rect.y });
    }
    const place = positions.get(card);
    return rect && place ? [{ id: card.id, rect: { ...rect, ...place } }] : [];
  });
}
