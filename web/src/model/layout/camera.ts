import type { Rect } from "../../api/types";
import { centre, clamp, type Point, type Size } from "./geometry";

/** A point on the canvas appears on screen at `point * scale + (x, y)`. */
export interface Camera {
  x: number;
  y: number;
  scale: number;
}

const MIN_SCALE = 0.0002;
const MAX_SCALE = 2.5;
const EDGE = { width: 48, speed: 900 };

export function toWorld({ x, y, scale }: Camera, point: Point): Point {
  return { x: (point.x - x) / scale, y: (point.y - y) / scale };
}

export function visibleRect(camera: Camera, screen: Size): Rect {
  return { ...toWorld(camera, { x: 0, y: 0 }), w: screen.w / camera.scale, h: screen.h / camera.scale };
}

export function panBy(camera: Camera, dx: number, dy: number): Camera {
  return { ...camera, x: camera.x + dx, y: camera.y + dy };
}

/** Keeps something at its place on the screen as it moves on the canvas. */
export function follow(camera: Camera, from: Point, to: Point): Camera {
  return panBy(camera, (from.x - to.x) * camera.scale, (from.y - to.y) * camera.scale);
}

/** How fast to pan, in pixels a second, while a drag that began at `start` is near an edge that it has moved towards. */
export function edgePull(start: Point, now: Point, screen: Size): Point {
  const pull = (from: number, at: number, length: number) => {
    const depth = at < from ? Math.max(0, EDGE.width - at) : at > from ? Math.min(0, length - EDGE.width - at) : 0;
    return clamp(depth / EDGE.width, -1, 1) * EDGE.speed;
  };
  return { x: pull(start.x, now.x, screen.w), y: pull(start.y, now.y, screen.h) };
}

/** Puts a point of the canvas at a point of the screen. */
export function aim(world: Point, onScreen: Point, scale: number): Camera {
  return { x: onScreen.x - world.x * scale, y: onScreen.y - world.y * scale, scale };
}

/** Zooms while whatever is under `pivot` stays there. */
export function zoomTo(camera: Camera, scale: number, pivot: Point): Camera {
  return aim(toWorld(camera, pivot), pivot, clamp(scale, MIN_SCALE, MAX_SCALE));
}

/** The largest scale, up to life size, at which `rect` fits in `frame`. */
export function scaleToFit(rect: Size, frame: Size): number {
  return clamp(Math.min(frame.w / rect.w, frame.h / rect.h), MIN_SCALE, 1);
}

export function fit(rect: Rect, frame: Rect): Camera {
  return aim(centre(rect), centre(frame), scaleToFit(rect, frame));
}

/** Pans as little as will bring `rect` into `frame`. Of one too large, the top left is shown. */
export function bringIntoView(camera: Camera, rect: Rect, frame: Rect): Camera {
  const shift = (start: number, length: number, low: number, room: number) =>
    Math.max(low - start, Math.min(0, low + room - start - length));
  const { x, y, scale } = camera;
  return panBy(
    camera,
    shift(rect.x * scale + x, rect.w * scale, frame.x, frame.w),
    shift(rect.y * scale + y, rect.h * scale, frame.y, frame.h),
  );
}

/** Part of the way from one camera to another. Every point of the canvas travels in a straight line. */
export function between(from: Camera, to: Camera, progress: number): Camera {
  const mix = (a: number, b: number) => a + (b - a) * progress;
  return { x: mix(from.x, to.x), y: mix(from.y, to.y), scale: mix(from.scale, to.scale) };
}

export function parseCamera(value: unknown): Camera | undefined {
  const { x, y, scale } = (value ?? {}) as Camera;
  return [x, y, scale].every(Number.isFinite) ? { x, y, scale: clamp(scale, MIN_SCALE, MAX_SCALE) } : undefined;
}
