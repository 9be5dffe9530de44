// Three spaces meet on a page: the screen, the PDF's user space, and shares of the page as it is shown.

import type { PageViewport } from "pdfjs-dist";
import { boundsOfQuad, type Quad } from "../../model/anchoring/pdf";
import { bounds, clamp, type Point } from "../../model/layout/geometry";

/** From 0 to 1 across and down a page, so that it holds at any size. */
export interface Area {
  x: number;
  y: number;
  w: number;
  h: number;
}

type Viewport = Pick<PageViewport, "width" | "height" | "convertToPdfPoint" | "convertToViewportPoint">;

export function areaBetween(a: Point, b: Point): Area {
  const [left, right] = [Math.min(a.x, b.x), Math.max(a.x, b.x)].map((x) => clamp(x, 0, 1)) as [number, number];
  const [top, bottom] = [Math.min(a.y, b.y), Math.max(a.y, b.y)].map((y) => clamp(y, 0, 1)) as [number, number];
  return { x: left, y: top, w: right - left, h: bottom - top };
}

export function pointOn(page: DOMRect, x: number, y: number): Point {
  return { x: (x - page.left) / page.width, y: (y - page.top) / page.height };
}

export function areaOn(page: DOMRect, { left, top, right, bottom }: DOMRect): Area {
  return areaBetween(pointOn(page, left, top), pointOn(page, right, bottom));
}

export function onScreen(page: DOMRect, { x, y, w, h }: Area): DOMRect {
  return new DOMRect(page.left + x * page.width, page.top + y * page.height, w * page.width, h * page.height);
}

export function quadOf(viewport: Viewport, { x, y, w, h }: Area): Quad {
  const inUserSpace = (across: number, down: number) =>
    viewport.convertToPdfPoint(across * viewport.width, down * viewport.height).map((points) => Number(points.toFixed(4))) as Quad[0];
  const [from, to] = [inUserSpace(x, y), inUserSpace(x + w, y + h)];
  const { left, right, top, bottom } = boundsOfQuad([from, to, from, to]);
  return [[left, top], [right, top], [right, bottom], [left, bottom]];
}

export function areaOf(viewport: Viewport, quad: Quad): Area {
  const { left, right, top, bottom } = boundsOfQuad(quad);
  const shown = (x: number, y: number) => {
    const [across, down] = viewport.convertToViewportPoint(x, y);
    return { x: across / viewport.width, y: down / viewport.height };
  };
  return areaBetween(shown(left, top), shown(right, bottom));
}

/** Joins each run of words to the one before, where they stand on one line with no column between them. */
export function joinedIntoLines(runs: readonly Area[]): Area[] {
  const lines: Area[] = [];
  for (const run of runs.filter(({ w, h }) => w > 0 && h > 0)) {
    const line = lines.at(-1);
    const shared = line ? Math.min(line.y + line.h, run.y + run.h) - Math.max(line.y, run.y) : 0;
    const gap = line ? Math.max(run.x - line.x - line.w, line.x - run.x - run.w) : 0;
    if (!line || shared < Math.min(line.h, run.h) / 2 || gap > run.h * 1.5) lines.push(run);
    else lines[lines.length - 1] = bounds([line, run]);
  }
  return lines;
}

export function cover(target: HTMLElement, { x, y, w, h }: Area): HTMLElement {
  Object.assign(target.style, { left: `${x * 100}%`, top: `${y * 100}%`, width: `${w * 100}%`, height: `${h * 100}%` });
  return target;
}
