import { computed } from "@preact/signals";
import { COLOURS } from "../model/card-style";
import { appliedTheme } from "../ui/preferences";

/** The tokens that a 2D canvas needs, which cannot read CSS variables for itself. */
export const palette = computed(() => {
  void appliedTheme.value;
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(name).trim();
  return {
    background: token("--canvas-bg"),
    dot: token("--canvas-dot"),
    edge: token("--edge"),
    activeEdge: token("--edge-strong"),
    landmark: token("--fg-faint"),
    card: token("--node-bg"),
    note: token("--note-bg"),
    border: token("--border"),
    title: token("--fg-bold"),
    accent: token("--accent"),
    tints: Object.fromEntries(COLOURS.map((colour) => [colour, token(`--${colour}`)])),
    font: token("--font-doc"),
  };
});

export type Palette = typeof palette.value;

/** Sizes a canvas for the display, and returns a context that draws in CSS pixels. */
export function prepareCanvas(canvas: HTMLCanvasElement, w: number, h: number): CanvasRenderingContext2D | null {
  const [width, height] = [Math.round(w * devicePixelRatio), Math.round(h * devicePixelRatio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { alpha: false });
  context?.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}
