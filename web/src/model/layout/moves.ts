// Only the person's own drag may leave one card on another. After any other change, cards give way.
// Each of these returns the places that it took cards from, which is what undoing it needs.

import type { Rect } from "../../api/types";
import { type Card, walk } from "../card";
import { type Arranged, branchWishes, findPlaces, placementsOf, placerAround, type Places } from "./arrange";
import { overlaps, type Size } from "./geometry";
import { shove } from "./shove";

/** The cards hidden under a collapsed one travel with it. */
export function moveCards(model: Arranged, wanted: Places): Places {
  const places = new Map(wanted);
  for (const [card, to] of wanted) {
    const { rect: from, node } = card;
    if (!from || !node.collapsed) continue;
    for (const hidden of walk(card.children)) {
      const { rect } = hidden;
      if (rect && !places.has(hidden)) places.set(hidden, { ...rect, x: rect.x + to.x - from.x, y: rect.y + to.y - from.y });
    }
  }
  const before: Places = new Map([...places].map(([card, to]) => [card, card.rect ?? to]));
  if (places.size > 0) model.write({ type: "layout", body: { cards: placementsOf(places) } });
  return before;
}

/** A card has grown from `before` to `now`: those beside it slide right, and those under it down. */
export function makeWay(model: Arranged, card: Card, before: Rect, now = card.footprint): Places {
  const others = footprints(model, (other) => other !== card && !overlaps(other.footprint, before));
  const sideways = now.w > before.w ? shove(others, { ...now, h: Math.min(before.h, now.h) }, "right") : [];
  const downward = now.h > before.h ? shove(new Map([...others, ...sideways]), now, "down") : [];
  return moveCards(model, cornersAt([...sideways, ...downward]));
}

/** Moves or resizes one card. */
export function reshape(model: Arranged, card: Card, rect: Rect): Places {
  const { footprint } = card;
  return new Map([...moveCards(model, new Map([[card, rect]])), ...makeWay(model, card, footprint)]);
}

/** Returns cards to their places. Any that has taken one meanwhile finds another. */
export function putBack(model: Arranged, places: Places): void {
  moveCards(model, places);
  const [returned, others] = split(model, (card) => places.has(card));
  rehome(model, [...covering(others, returned), ...underAnother(returned)]);
}

/** Returns to an earlier layout of the whole hole. The cards made since then follow their parents. */
export function putAllBack(model: Arranged, places: Places): void {
  moveCards(model, places);
  const [returned, others] = split(model, (card) => places.has(card));
  rehome(model, [...others, ...underAnother(returned)]);
}

/** A card that was collapsed when it left its place needs more room now. Parents keep theirs. */
function underAnother(cards: readonly Card[]): Card[] {
  const placer = placerAround([]);
  return cards.filter(({ footprint }, index) => {
    const isUnder = !placer.isClear(footprint) && cards.slice(0, index).some((earlier) => overlaps(earlier.footprint, footprint));
    placer.take(footprint);
    return isUnder;
  });
}

/** Branches have reappeared. Any card of theirs whose place was taken meanwhile finds another. */
export function makeRoom(model: Arranged, tops: readonly Card[]): Places {
  const branches = new Set(walk(tops));
  const [returned, others] = split(model, (card) => branches.has(card));
  return rehome(model, [...new Set([...covering(returned, others), ...underAnother(returned)])]);
}

/**
 * A place for a new branch of `parent`, with its top near `y`: the best free one that `isInSight`.
 * If there is none, the cards next to the parent slide outward to make one.
 */
export function claimPlace(model: Arranged, parent: Card, size: Size, y: number, isInSight: (rect: Rect) => boolean): Rect | undefined {
  const wishes = branchWishes(model, parent, size, y);
  if (!wishes) return undefined;
  const placer = placerAround(model.shown.peek());
  const [{ rect: nearest }] = wishes;
  const free = placer.choices(wishes).find(isInSight);
  if (free || !isInSight(nearest)) return free ?? placer.place(wishes);
  const others = footprints(model, (card) => card !== parent);
  moveCards(model, cornersAt([...shove(others, nearest, nearest.x < parent.box.x ? "left" : "right")]));
  return nearest;
}

function rehome(model: Arranged, cards: readonly Card[]): Places {
  return moveCards(model, cards.length > 0 ? findPlaces(model, cards) : new Map());
}

/** The placed cards on show that pass a test, and those that fail it. */
function split(model: Arranged, test: (card: Card) => boolean): [Card[], Card[]] {
  const placed = model.shown.peek().filter((card) => card.rect);
  return [placed.filter(test), placed.filter((card) => !test(card))];
}

function covering(cards: readonly Card[], others: readonly Card[]): Card[] {
  const [taken, rects] = [placerAround(others), others.map((card) => card.footprint)];
  return cards.filter(({ footprint }) => !taken.isClear(footprint) && rects.some((rect) => overlaps(rect, footprint)));
}

function footprints(model: Arranged, test: (card: Card) => boolean): Places {
  return new Map(model.shown.peek().flatMap((card) => (card.rect && test(card) ? [[card, card.footprint] as const] : [])));
}

/** A footprint may be just a header, and its card keeps its size. */
function cornersAt(moved: readonly (readonly [Card, Rect])[]): Places {
  return new Map(moved.map(([card, to]) => [card, { ...(card.rect ?? to), x: to.x, y: to.y }]));
}
