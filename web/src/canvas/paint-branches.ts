// From afar, edges are too fine to follow. So each branch of a document lies on ground of its own tint, and bears its name.

import { untracked } from "@preact/signals";
import type { Rect } from "../api/types";
import type { Card } from "../model/card";
import { READABLE_SCALE } from "../model/layout/culling";
import { centre, clamp, overlaps } from "../model/layout/geometry";
import { isTitled, titleLines } from "./paint-cards";
import type { Scene } from "./scene";

/** On the canvas. Enough to join a card's patch to that of the next. */
const MARGIN = { x: 56, y: 36 };
const OPACITY = 0.24;
/** On screen. */
const LABEL = { size: 12, leading: 15, width: 132, padding: 4, most: 40 };

interface Branch {
  top: Card;
  number: number;
  cards: number;
}

/** For each list of the cards on show, the branch that each is in. */
const known = new WeakMap<readonly Card[], Map<Card, Branch>>();

export function paintBranches(context: CanvasRenderingContext2D, inView: readonly Card[], { cards, camera, colours }: Scene): void {
  const { x, y, scale } = camera;
  if (scale >= READABLE_SCALE) return;
  const branches = branchesOf(cards);
  const tints = Object.values(colours.tints);
  context.globalAlpha = OPACITY * clamp((READABLE_SCALE - scale) / 0.1, 0, 1);
  for (const [index, tint] of tints.entries()) {
    context.beginPath();
    for (const card of inView) {
      if ((branches.get(card)?.number ?? -1) % tints.length !== index) continue;
      const { box } = card;
      const [left, top] = [(box.x - MARGIN.x) * scale + x, (box.y - MARGIN.y) * scale + y];
      context.rect(Math.round(left), Math.round(top), Math.ceil((box.w + 2 * MARGIN.x) * scale), Math.ceil((box.h + 2 * MARGIN.y) * scale));
    }
    context.fillStyle = tint;
    context.fill();
  }
  context.globalAlpha = 1;
}

/** Names the documents and then the largest branches, once their cards are too small for titles. No name covers another. */
export function paintLandmarks(context: CanvasRenderingContext2D, inView: readonly Card[], { cards, camera, colours }: Scene): void {
  const untitled = inView.filter((card) => !isTitled(card, camera.scale));
  if (untitled.length === 0) return;
  const branches = branchesOf(cards);
  const weightOf = (card: Card) => (card.parent ? (branches.get(card)?.cards ?? 0) : cards.length);
  const landmarks = untitled.filter((card) => (card.parent ? branches.get(card)?.top === card : card.node.kind !== "note"));
  const taken: Rect[] = [];
  context.font = `600 ${LABEL.size}px ${colours.font}`;
  context.textBaseline = "top";
  for (const card of landmarks.toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, LABEL.most)) {
    const lines = titleLines(context, card, LABEL.width, LABEL.size);
    const w = Math.max(...lines.map((line) => context.measureText(line).width)) + 2 * LABEL.padding;
    const h = lines.length * LABEL.leading + LABEL.padding;
    // It starts on its card and runs the way that the branch does.
    const { box, parent } = card;
    const share = !parent ? 0.5 : box.x < parent.box.x ? 1 : 0;
    const left = (box.x + share * box.w) * camera.scale + camera.x - share * w;
    const label = { x: Math.round(left), y: Math.round(centre(box).y * camera.scale + camera.y - h / 2), w, h };
    if (taken.some((other) => overlaps(other, label))) continue;
    taken.push(label);
    context.fillStyle = colours.card;
    context.fillRect(label.x, label.y, w, h);
    context.fillStyle = colours.title;
    for (const [row, line] of lines.entries()) context.fillText(line, label.x + LABEL.padding, label.y + LABEL.padding + row * LABEL.leading);
  }
}

/** A single card is no branch. */
function branchesOf(cards: readonly Card[]): Map<Card, Branch> {
  let branches = known.get(cards);
  if (branches) return branches;
  known.set(cards, (branches = new Map()));
  let count = 0;
  for (const card of cards) {
    const { parent } = card;
    const isTop = parent && !parent.parent && untracked(() => card.shownChildren.length > 0);
    const branch = isTop ? { top: card, number: count++, cards: 0 } : parent && branches.get(parent);
    if (!branch) continue;
    branch.cards++;
    branches.set(card, branch);
  }
  return branches;
}
