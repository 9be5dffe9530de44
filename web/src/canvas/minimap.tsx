import { effect, useComputed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { aim, type Camera, fit, toWorld, visibleRect } from "../model/layout/camera";
import { bounds, centre, clamp } from "../model/layout/geometry";
import { useModel, useSelection, useViewport } from "../state/context";
import { afterPaint } from "../ui/after-paint";
import { paintSpecks } from "./paint-cards";
import { palette, prepareCanvas } from "./palette";

const MAP = { w: 196, h: 88 };
const MARGIN = 10;
const REPAINT_MS = 200;
/** With fewer cards and one document there is nowhere to get lost. */
const FEWEST_CARDS = 4;

export function Minimap() {
  const model = useModel();
  return useComputed(() => model.shown.value.length >= FEWEST_CARDS || model.documents.value.length > 1).value ? <Overview /> : null;
}

function Overview() {
  const model = useModel();
  const viewport = useViewport();
  const { current } = useSelection();
  const painting = useRef<HTMLCanvasElement>(null);
  const window = useRef<HTMLDivElement>(null);
  const mapCamera = useRef<Camera>({ x: 0, y: 0, scale: 1 });

  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const moveWindow = () => {
      const view = visibleRect(viewport.camera.value, viewport.screen.value);
      const { x, y, scale } = mapCamera.current;
      const [left, top] = [clamp(view.x * scale + x, 0, MAP.w - 6), clamp(view.y * scale + y, 0, MAP.h - 6)];
      const right = clamp((view.x + view.w) * scale + x, left + 6, MAP.w);
      const bottom = clamp((view.y + view.h) * scale + y, top + 6, MAP.h);
      window.current?.setAttribute(
        "style",
        `translate: ${left}px ${top}px; width: ${right - left}px; height: ${bottom - top}px`,
      );
    };
    const paint = () => {
      timer = undefined;
      const cards = model.shown.peek().filter(({ box }) => box.w > 0);
      const context = painting.current && prepareCanvas(painting.current, MAP.w, MAP.h);
      if (!context) return;
      const frame = { x: MARGIN, y: MARGIN, w: MAP.w - 2 * MARGIN, h: MAP.h - 2 * MARGIN };
      const colours = { ...palette.peek(), accent: palette.peek().activeEdge };
      mapCamera.current = fit(bounds(cards.map(({ box }) => box)), frame);
      context.fillStyle = colours.background;
      context.fillRect(0, 0, MAP.w, MAP.h);
      const scene = { camera: mapCamera.current, colours, picked: new Set(cards.filter((card) => card === current.peek())) };
      paintSpecks(context, cards, scene);
      const documents = model.documents.peek();
      if (documents.length > 1) paintSpecks(context, documents, { ...scene, colours: { ...colours, edge: colours.landmark } });
      moveWindow();
    };
    void afterPaint().then(paint);
    const stops = [
      effect(moveWindow),
      effect(() => {
        for (const source of [model.paintVersion, current, palette]) void source.value;
        timer ??= setTimeout(paint, REPAINT_MS);
      }),
      () => clearTimeout(timer),
    ];
    return () => stops.forEach((stop) => stop());
  }, []);

  const lookAt = (event: PointerEvent) => {
    if (event.buttons !== 1) return;
    painting.current?.setPointerCapture(event.pointerId);
    const point = toWorld(mapCamera.current, { x: event.offsetX, y: event.offsetY });
    viewport.jumpTo(aim(point, centre(viewport.frame), viewport.resting.scale));
  };

  return (
    <div class="minimap" role="img" aria-label="Map of the canvas">
      <canvas
        ref={painting}
        style={{ width: `${MAP.w}px`, height: `${MAP.h}px` }}
        onPointerDown={lookAt}
        onPointerMove={lookAt}
      />
      <div ref={window} class="minimap-window" />
    </div>
  );
}
