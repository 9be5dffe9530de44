import { signal } from "@preact/signals";
import type { Rect } from "../api/types";
import type { Card } from "../model/card";
import { aim, between, bringIntoView, type Camera, fit, panBy, scaleToFit, visibleRect, zoomTo } from "../model/layout/camera";
import { READABLE_SCALE } from "../model/layout/culling";
import { bounds, centre, clamp, overlaps, type Size } from "../model/layout/geometry";
import { isNarrow, reducesMotion } from "../ui/preferences";

export const ZOOM_STEP = 1.3;

const FLIGHT_MS = 320;
/** The room that the toolbars take. */
const TOP_INSET = 64;
const BOTTOM_INSET = 20;
const TOOLS: Size = { w: 236, h: 150 };
/** Showing a card never leaves the text smaller than this, if the card fits the screen. */
const COMFORTABLE_SCALE = 0.7;
const SMALLEST_READING_SCALE = 0.85;

/** The camera of one canvas, and the ways it moves. */
export class Viewport {
  readonly camera = signal<Camera>({ x: 0, y: 0, scale: 1 });
  readonly screen = signal<Size>({ w: innerWidth, h: innerHeight });
  #flight = 0;
  #destination: Camera | undefined;

  /** Where the camera is, or will be once it lands. */
  get resting(): Camera {
    return this.#destination ?? this.camera.peek();
  }

  /** The part of the screen in which to show things. */
  get frame(): Rect {
    const { w, h } = this.screen.peek();
    const side = isNarrow.peek() ? 8 : 28;
    return { x: side, y: TOP_INSET, w: w - 2 * side, h: h - TOP_INSET - BOTTOM_INSET };
  }

  resize(size: Size, kept: Rect | undefined): void {
    const [before, { resting }] = [this.screen.peek(), this];
    this.screen.value = size;
    const camera = kept ? this.narrowed(resting, before.w - size.w, kept) : resting;
    if (camera !== resting) this.flyTo(camera);
  }

  /** Suits a camera to a screen that has lost some width, as beside the outline: `kept` stays in view if it was. */
  narrowed(camera: Camera, lost: number, kept: Rect): Camera {
    const { w, h } = this.screen.peek();
    if (lost <= 0 || !overlaps(kept, visibleRect(camera, { w: w + lost, h }))) return camera;
    return { ...bringIntoView(camera, kept, this.frame), y: camera.y };
  }

  jumpTo(camera: Camera): void {
    cancelAnimationFrame(this.#flight);
    this.#destination = undefined;
    this.camera.value = camera;
  }

  flyTo(to: Camera): void {
    const from = this.camera.peek();
    if (reducesMotion.peek() || (to.x === from.x && to.y === from.y && to.scale === from.scale)) return this.jumpTo(to);
    cancelAnimationFrame(this.#flight);
    this.#destination = to;
    const start = performance.now();
    const step = (now: number) => {
      const progress = clamp((now - start) / FLIGHT_MS, 0, 1);
      if (progress === 1) return this.jumpTo(to);
      this.camera.value = between(from, to, 1 - (1 - progress) ** 3);
      this.#flight = requestAnimationFrame(step);
    };
    this.#flight = requestAnimationFrame(step);
  }

  nudge(dx: number, dy: number): void {
    this.flyTo(panBy(this.resting, dx, dy));
  }

  zoomBy(factor: number): void {
    this.flyTo(zoomTo(this.resting, this.resting.scale * factor, centre(this.frame)));
  }

  fit(cards: readonly Card[]): void {
    const rects = cards.filter((card) => card.rect).map((card) => card.box);
    this.flyTo(fit(bounds(rects), this.frame));
  }

  /** A camera for reading one card, with room on its right for a branch if the screen allows. */
  readingCamera(rect: Rect, roomBeside = 0): Camera {
    const { frame } = this;
    const scale = Math.min(frame.w / rect.w, clamp(frame.h / rect.h, SMALLEST_READING_SCALE, 1));
    const x = frame.x + Math.max(0, (frame.w - (rect.w + roomBeside) * scale) / 2);
    const y = frame.y + clamp((frame.h - rect.h * scale) / 2, 0, 80);
    return aim(rect, { x, y }, scale);
  }

  /** Whether some of `rect` can be read, both now and once the camera lands. */
  shows(rect: Rect): boolean {
    return [this.camera.peek(), this.resting].every(
      (camera) => camera.scale >= READABLE_SCALE && overlaps(rect, visibleRect(camera, this.screen.peek())),
    );
  }

  /** Whether text as wide as `width` is too small to read in comfort, and need not be on this screen. */
  isFar(scale: number, width: number): boolean {
    return scale < Math.min(COMFORTABLE_SCALE, this.frame.w / width) * 0.8;
  }

  hasInFrame(rect: Rect, camera = this.resting): boolean {
    const { frame } = this;
    return overlaps(rect, visibleRect(panBy(camera, -frame.x, -frame.y), frame));
  }

  /** Pans to `rect` if none of it is in view. */
  glanceAt(rect: Rect): void {
    if (!this.hasInFrame(rect)) this.flyTo(bringIntoView(this.resting, rect, this.frame));
  }

  /** Whether these can be read together. */
  holds(rects: readonly Rect[]): boolean {
    return scaleToFit(bounds(rects), this.frame) >= COMFORTABLE_SCALE;
  }

  /** Moves as little as will make `rect` readable, keeping `context` in view too where both fit. */
  show(rect: Rect, context?: Rect): void {
    const { frame, resting } = this;
    const screen = this.screen.peek();
    const both = bounds(context ? [rect, context] : [rect]);
    const keepsContext = context && this.holds([rect, context]);
    if (this.isFar(resting.scale, rect.w)) return this.flyTo(keepsContext ? fit(both, frame) : this.readingCamera(rect));
    const scale = Math.min(
      resting.scale,
      keepsContext ? Math.min(frame.w / both.w, frame.h / both.h) : frame.w / rect.w,
    );
    const zoomed = scale === resting.scale ? resting : zoomTo(resting, scale, centre(frame));
    const wanted = keepsContext ? both : rect;
    const nearest = bringIntoView(zoomed, wanted, frame);
    const corner = visibleRect(panBy(nearest, TOOLS.w - screen.w, TOOLS.h - screen.h), TOOLS);
    const clearOfTools = [
      { ...frame, w: screen.w - TOOLS.w - frame.x },
      { ...frame, h: screen.h - TOOLS.h - frame.y },
    ].find(({ w, h }) => wanted.w * scale <= w && wanted.h * scale <= h);
    this.flyTo(clearOfTools && overlaps(rect, corner) ? bringIntoView(nearest, wanted, clearOfTools) : nearest);
  }
}
