import { untracked } from "@preact/signals";
import type { Card } from "../model/card";
import { clamp } from "../model/layout/geometry";
import type { Scene } from "./scene";

const TITLE_LINES = 3;
/** On screen. A narrower card has no room for words. */
const TITLED_WIDTH = 60;

const wrappedTitles = new WeakMap<Card, { key: string; lines: string[] }>();

export function isTitled({ box }: Card, scale: number): boolean {
  return Math.round(box.w * scale) >= TITLED_WIDTH;
}

/** A card seen from afar: its title, as large as will stay legible, over rules that stand for its text. */
export function paintCard(context: CanvasRenderingContext2D, card: Card, { camera, colours, picked }: Scene): void {
  const { box, node } = card;
  const { scale } = camera;
  const [x, y] = [Math.round(box.x * scale + camera.x), Math.round(box.y * scale + camera.y)];
  const [w, h] = [Math.max(3, Math.round(box.w * scale)), Math.max(3, Math.round(box.h * scale))];
  const outline = picked.has(card) ? 2 : 1;
  context.fillStyle = picked.has(card) ? colours.accent : w < TITLED_WIDTH ? colours.edge : colours.border;
  fillBox(context, x - outline, y - outline, w + 2 * outline, h + 2 * outline);
  context.fillStyle = node.kind === "note" ? colours.note : colours.card;
  fillBox(context, x, y, w, h);
  const tint = colours.tints[node.colour ?? "plain"];
  if (tint) {
    Object.assign(context, { fillStyle: tint, globalAlpha: w < TITLED_WIDTH ? 0.8 : 0.25 });
    fillBox(context, x, y, w, h);
    context.globalAlpha = 1;
  }

  const padding = clamp(w * 0.08, 2, 24);
  let top = y + Math.min(padding, h / 5);
  if (isTitled(card, scale)) {
    const size = Math.round(clamp(46 * scale, 9, 17));
    context.font = `600 ${size}px ${colours.font}`;
    context.textBaseline = "top";
    context.fillStyle = colours.title;
    for (const line of titleLines(context, card, w - 2 * padding, size)) {
      if (top + size > y + h) break;
      context.fillText(line, x + padding, top);
      top += size * 1.25;
    }
    top += size / 2;
  }
  const leading = Math.max(6, 30 * scale);
  context.fillStyle = colours.border;
  for (let row = 1; node.length > 0 && top < y + h - padding; row++, top += leading) {
    context.fillRect(
      x + padding,
      Math.round(top),
      (w - 2 * padding) * (row % 4 ? 1 : 0.6),
      Math.max(1, Math.round(8 * scale)),
    );
  }
  if (node.unread || node.status === "pending") {
    context.fillStyle = node.unread ? colours.accent : colours.activeEdge;
    context.beginPath();
    context.arc(x + w, y, clamp(w / 20, 2, 5), 0, 2 * Math.PI);
    context.fill();
  }
}

/** Thousands of cards at once, each a plain box on whole pixels, which is the cheapest thing to fill. */
export function paintSpecks(
  context: CanvasRenderingContext2D,
  cards: readonly Card[],
  scene: Pick<Scene, "camera" | "colours" | "picked">,
): void {
  const { x, y, scale } = scene.camera;
  const speck = ({ box }: Card, least: number) =>
    context.fillRect(
      Math.round(box.x * scale + x),
      Math.round(box.y * scale + y),
      Math.max(least, Math.floor(box.w * scale)),
      Math.max(least, Math.floor(box.h * scale - 0.5)),
    );
  context.fillStyle = scene.colours.edge;
  for (const card of cards) speck(card, 1);
  context.fillStyle = scene.colours.accent;
  for (const card of scene.picked) speck(card, 4);
}

/** Leaves only the outline of each speck. */
export function hollowSpecks(context: CanvasRenderingContext2D, cards: readonly Card[], scene: Scene): void {
  const { x, y, scale } = scene.camera;
  context.fillStyle = scene.colours.card;
  for (const { box } of cards) {
    const [w, h] = [Math.floor(box.w * scale) - 2, Math.floor(box.h * scale - 0.5) - 2];
    if (h > 0) context.fillRect(Math.round(box.x * scale + x) + 1, Math.round(box.y * scale + y) + 1, w, h);
  }
}

function fillBox(context: CanvasRenderingContext2D, x: number, y: number, w: number, h: number): void {
  if (w < 2 * TITLED_WIDTH) return context.fillRect(x, y, w, h);
  context.beginPath();
  context.roundRect(x, y, w, h, 5);
  context.fill();
}

export function titleLines(context: CanvasRenderingContext2D, card: Card, width: number, size: number): string[] {
  const text = untracked(() => card.label);
  const key = `${Math.floor(width / size)} ${text}`;
  const known = wrappedTitles.get(card);
  if (known?.key === key) return known.lines;

  const room = Math.floor(width / size) * size;
  const lines: string[] = [];
  let rest = text.slice(0, 200).replaceAll(/\s+/g, " ");
  while (rest && lines.length < TITLE_LINES) {
    const whole = context.measureText(rest).width;
    let end = whole <= room ? rest.length : Math.max(1, Math.floor((rest.length * room) / whole));
    while (end > 1 && context.measureText(rest.slice(0, end)).width > room) end--;
    const space = rest.lastIndexOf(" ", end);
    if (end < rest.length && space > 0) end = space;
    const isCut = end < rest.length && lines.length === TITLE_LINES - 1;
    lines.push(rest.slice(0, end).toWellFormed() + (isCut ? "…" : ""));
    rest = rest.slice(end).trimStart();
  }
  wrappedTitles.set(card, { key, lines });
  return lines;
}
