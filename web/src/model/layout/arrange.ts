import { batch, type ReadonlySignal } from "@preact/signals";
import type { Placement, Rect } from "../../api/types";
import { type Card, DEFAULT_SIZES, inReadingOrder, lookOf, walk } from "../card";
import type { Write } from "../writes";
import { bounds, overlaps, type Size } from "./geometry";
import { beside, COLUMN_GAP, Placer } from "./placement";

/** What it takes of a hole to place its cards. */
interface Arranged {
  readonly root: Card | undefined;
  readonly documents: ReadonlySignal<readonly Card[]>;
  readonly roots: ReadonlySignal<readonly Card[]>;
  readonly shown: ReadonlySignal<readonly Card[]>;
  write(write: Write): void;
  repaint(): void;
}

const ORIGIN: Rect = { x: 0, y: 0, w: 0, h: 0 };
const DOCUMENT_GAP = 48;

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
      const rect = placer.placeNear(wantedPlace(model, card));
      card.rect = rect;
      cards.push({ id: card.id, rect });
    }
    model.repaint();
  });
  model.write({ type: "layout", body: { cards, only_unplaced: true } });
}

function wantedPlace(model: Arranged, card: Card): Rect {
  const size = DEFAULT_SIZES[lookOf(card.node)];
  if (card.parent?.rect) return beside(card.parent.rect, size);
  if (card.node.document) return underDocuments(model);
  return card.isAskedOfHole ? besideDocuments(model) : besideRoot(model, size);
}

/** Documents stand in a column, which leaves each the room on its right for its branches. */
export function underDocuments(model: Arranged): Rect {
  const last = model.documents.peek().findLast((card) => card.rect)?.footprint;
  return { ...DEFAULT_SIZES.document, x: last?.x ?? 0, y: last ? last.y + last.h + DOCUMENT_GAP : 0 };
}

/** Where an ask of the whole hole would like to be: level with the document that the person is on, or else the first. */
export function besideDocuments(model: Arranged, near?: Card): Rect {
  const documents = model.documents.peek();
  const top = near?.trail[0];
  return beside((top && documents.includes(top) ? top : model.root)?.rect ?? ORIGIN, DEFAULT_SIZES.answer);
}

/** Free cards go left of the documents, out of the way of their branches. */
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
  const roots = model.roots.peek();
  const origin = model.root?.rect ?? ORIGIN;
  const shape = {
    children: (card: Card) => inReadingOrder(card.children.filter((child) => shown.has(child))),
    size: (card: Card) => card.footprint,
  };
  const positions = tidy(roots.filter((card) => !card.isAskedOfHole), origin, shape);
  // What was asked of all the documents goes beyond the branches of each.
  const taken = bounds([...positions].map(([{ footprint }, place]) => ({ ...footprint, ...place })));
  const beyond = { x: taken.x + taken.w + COLUMN_GAP, y: origin.y };
  for (const [card, place] of tidy(roots.filter((each) => each.isAskedOfHole), beyond, shape)) positions.set(card, place);
  return walk(roots).flatMap((card) => {
    const { rect, parent } = card;
    const parentPlace = parent && positions.get(parent);
    if (rect && !positions.has(card) && parent?.rect && parentPlace) {
      positions.set(card, { x: rect.x + parentPlace.x - parent.rect.x, y: rect.y + parentPlace.y - parent.rect.y });
    }
    const place = positions.get(card);
    return rect && place ? [{ id: card.id, rect: { ...rect, ...place } }] : [];
  });
}
