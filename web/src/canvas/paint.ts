import type { Rect } from "../api/types";
import type { Card } from "../model/card";
import { type Camera, visibleRect } from "../model/layout/camera";
import { READABLE_SCALE, within } from "../model/layout/culling";
import { departureY, edgeBetween } from "../model/layout/edges";
import { bounds, grow, overlaps } from "../model/layout/geometry";
import { paintBranches, paintLandmarks } from "./paint-branches";
import { hollowSpecks, paintCard, paintSpecks } from "./paint-cards";
import type { Scene } from "./scene";

/** With more cards than this in view, each is a speck and their edges would be a fog. */
const CROWD = 500;
/** With more branches than this, a card shows only the edges whose far end is in view. */
const LARGE_FAMILY = 24;
/** An edge this long is drawn only while one of its ends is near. */
const LONG_EDGE = 3000;
/** Above this scale a speck is large enough to look like a card. */
const HOLLOW_SCALE = 0.04;
const DOT_SPACING = 32;

/** Paints all of the canvas that is not DOM: the ground, the edges, and the cards too far away to read. */
export function paintScene(context: CanvasRenderingContext2D, scene: Scene): void {
  const { cards, camera, screen, colours } = scene;
  const view = visibleRect(camera, screen);
  const inView = within(cards, view);
  paintGround(context, scene);
  if (inView.length > CROWD) {
    paintSpecks(context, inView, scene);
    if (camera.scale > HOLLOW_SCALE) hollowSpecks(context, inView, scene);
  } else {
    paintBranches(context, inView, scene);
    const width = camera.scale < 0.5 ? 1 : 1.5 * camera.scale;
    strokeEdges(context, camera, branchesToJoin(cards, view), colours.edge, width);
  }
  strokeEdges(context, camera, scene.lit, colours.activeEdge, Math.max(1.25, 2 * camera.scale));
  if (inView.length > CROWD) return;
  for (const card of inView) if (!scene.mounted.has(card)) paintCard(context, card, scene);
  if (camera.scale < READABLE_SCALE) paintLandmarks(context, inView, scene);
}

function paintGround(context: CanvasRenderingContext2D, { camera, screen, colours }: Scene): void {
  context.fillStyle = colours.background;
  context.fillRect(0, 0, screen.w, screen.h);
  if (camera.scale < 0.25) return;
  const step = DOT_SPACING * camera.scale * 2 ** Math.max(0, Math.ceil(Math.log2(0.75 / camera.scale)));
  context.fillStyle = colours.dot;
  for (let x = camera.x % step; x < screen.w; x += step) {
    for (let y = camera.y % step; y < screen.h; y += step) context.fillRect(Math.round(x), Math.round(y), 1.5, 1.5);
  }
}

function branchesToJoin(cards: readonly Card[], view: Rect): Card[] {
  const near = grow(view, 200);
  return cards.filter(({ parent, box }) => {
    if (!parent) return false;
    if (overlaps(box, near)) return true;
    const isShort = Math.abs(box.x - parent.box.x) < LONG_EDGE && Math.abs(box.y - parent.box.y) < LONG_EDGE;
    if (isShort) return overlaps(bounds([box, parent.box]), near);
    return overlaps(parent.box, near) && parent.children.length <= LARGE_FAMILY;
  });
}

function strokeEdges(
  context: CanvasRenderingContext2D,
  camera: Camera,
  branches: readonly Card[],
  colour: string,
  width: number,
): void {
  const { x, y, scale } = camera;
  context.strokeStyle = colour;
  context.lineWidth = width;
  for (const { id, parent, box } of branches) {
    if (!parent || box.w === 0) continue;
    const [from, a, b, to] = edgeBetween(parent.box, departureY(parent, id), box);
    context.beginPath();
    context.moveTo(from.x * scale + x, from.y * scale + y);
    context.bezierCurveTo(
      a.x * scale + x,
      a.y * scale + y,
      b.x * scale + x,
      b.y * scale + y,
      to.x * scale + x,
      to.y * scale + y,
    );
    context.stroke();
  }
}
