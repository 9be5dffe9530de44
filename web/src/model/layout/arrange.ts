// Where cards belong: a new one, a few that have lost their places, or all of them.

import { batch, type ReadonlySignal } from "@preact/signals";
import type { Rect } from "../../api/types";
import { type Card, DEFAULT_SIZES, HEADER_HEIGHT, inReadingOrder, lookOf } from "../card";
import type { Write } from "../writes";
import type { Size } from "./geometry";
import { alongside, around, beside, COLUMN_GAP, Placer, type Side, type Wishes } from "./placement";
import { tidy } from "./tidy";

/** What it takes of a hole to place its cards. */
export interface Arranged {
  readonly root: Card | undefined;
  readonly documents: ReadonlySignal<readonly Card[]>;
  readonly roots: ReadonlySignal<readonly Card[]>;
  readonly shown: ReadonlySignal<readonly Card[]>;
  write(write: Write): void;
  repaint(): void;
}

export type Places = Map<Card, Rect>;

const ORIGIN: Rect = { x: 0, y: 0, w: 0, h: 0 };
const DOCUMENT_GAP = 48;
/** Between two columns of documents, for a column of branches from each. */
const DOCUMENT_AISLE = 2 * DEFAULT_SIZES.answer.w + 3 * COLUMN_GAP;
/** A hole that is first opened with more cards than this starts out tidy. */
const MANY_CARDS = 12;
/** Every tab must work out the same first places, whatever its own shape. */
const USUAL_SCREEN: Size = { w: 1384, h: 816 };

export function placerAround(cards: readonly Card[], expected?: number): Placer {
  return new Placer(
    cards.filter((card) => card.rect).map((card) => card.footprint),
    expected,
  );
}

/** `wanted` if it is free, or else the free place nearest it. */
export function freePlace(model: Arranged, wanted: Rect): Rect {
  return takeNear(placerAround(model.shown.peek()), wanted);
}

function takeNear(placer: Placer, wanted: Rect): Rect {
  if (!placer.isClear(wanted)) return placer.place(around(wanted));
  placer.take(wanted);
  return wanted;
}

/** Gives a place to each card on show that has none, and stores it unless another tab was first. */
export function placeNewCards(model: Arranged): void {
  const shown = model.shown.peek();
  const unplaced = shown.filter((card) => !card.rect);
  if (unplaced.length === 0) return;
  const startsTidy = unplaced.length === shown.length && shown.length > MANY_CARDS;
  const places = startsTidy ? tidyPlaces(model, USUAL_SCREEN) : findPlaces(model, unplaced);
  batch(() => {
    for (const [card, rect] of places) card.rect = rect;
    model.repaint();
  });
  model.write({ type: "layout", body: { cards: placementsOf(places), only_unplaced: true } });
}

export function placementsOf(places: Places) {
  return [...places].map(([{ id }, rect]) => ({ id, rect }));
}

/** Free places for some of the cards on show, parents first, each by its parent. */
export function findPlaces(model: Arranged, cards: readonly Card[]): Places {
  const [shown, moving] = [model.shown.peek(), new Set(cards)];
  const placer = placerAround(
    shown.filter((card) => !moving.has(card)),
    shown.length,
  );
  const places: Places = new Map();
  const rectOf: RectOf = (card) => card && (places.get(card) ?? card.rect);
  for (const card of cards) {
    const { w, h } = sizeOf(card);
    const wishes = card.parent && branchWishes(model, card.parent, { w, h }, undefined, rectOf);
    places.set(card, wishes ? placer.place(wishes) : takeNear(placer, card.rect ?? placeForRoot(model, card, rectOf)));
  }
  return places;
}

type RectOf = (card: Card | undefined) => Rect | undefined;
const ownRect: RectOf = (card) => card?.rect;

function sizeOf(card: Card): Size {
  return card.rect ?? DEFAULT_SIZES[lookOf(card.node)];
}

/** Where a branch of `parent` would like to be, with its top at `y`. A trail carries on the way it was going. */
export function branchWishes(model: Arranged, parent: Card, size: Size, y?: number, rectOf = ownRect): Wishes | undefined {
  const [rect, before] = [rectOf(parent), rectOf(parent.parent)];
  if (!rect) return undefined;
  const side: Side = before && rect.x < (rect.x === before.x ? (rectOf(model.root)?.x ?? 0) : before.x) ? -1 : 1;
  return alongside(rect, size, y ?? rect.y, side);
}

function placeForRoot(model: Arranged, card: Card, rectOf: RectOf): Rect {
  if (card.node.document) return afterDocuments(model, rectOf);
  if (card.isAskedOfHole) return besideDocuments(model, undefined, rectOf);
  const root = rectOf(model.root);
  return root ? beside(root, sizeOf(card), root.y, -1) : { ...ORIGIN, ...sizeOf(card) };
}

/** Documents stand in columns, with room between for their branches. The more there are, the taller a column gets. */
export function afterDocuments(model: Arranged, rectOf = ownRect): Rect {
  const placed = model.documents.peek().flatMap((card) => rectOf(card) ?? []);
  const [first, last] = [placed[0], placed.at(-1)];
  if (!first || !last) return { ...ORIGIN, ...DEFAULT_SIZES.document };
  const isFull = placed.filter(({ x }) => x === last.x).length >= Math.max(3, Math.sqrt(2 * placed.length));
  const corner = isFull ? { x: last.x + last.w + DOCUMENT_AISLE, y: first.y } : { x: last.x, y: last.y + last.h + DOCUMENT_GAP };
  return { ...corner, ...DEFAULT_SIZES.document };
}

/** Where an ask of the whole hole would like to be: level with the document that the person is on, or else the first. */
export function besideDocuments(model: Arranged, near?: Card, rectOf = ownRect): Rect {
  const top = near?.trail[0];
  return beside(rectOf(top && model.documents.peek().includes(top) ? top : model.root) ?? ORIGIN, DEFAULT_SIZES.answer);
}

/** New places for all the cards on show. What hangs from no document goes beyond the branches of each. */
export function tidyPlaces(model: Arranged, screen: Size): Places {
  const documents = new Set(model.documents.peek());
  const positions = tidy<Card>(
    {
      groups: [[...documents], model.roots.peek().filter((card) => !documents.has(card))],
      children: (card) => inReadingOrder(card.shownChildren),
      size: (card) => (card.node.collapsed ? { w: sizeOf(card).w, h: HEADER_HEIGHT } : sizeOf(card)),
    },
    model.root?.rect ?? ORIGIN,
    screen,
  );
  const places: Places = new Map();
  for (const [card, { x, y }] of positions) places.set(card, { x, y, w: sizeOf(card).w, h: sizeOf(card).h });
  return places;
}
