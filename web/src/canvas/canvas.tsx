import { useComputed } from "@preact/signals";
import { useRef } from "preact/hooks";
import { IS_LIVE } from "../model/link";
import { useBoxes, useEdits, useModel, useViewport } from "../state/context";
import { ZOOM_STEP } from "../state/viewport";
import { IconButton } from "../ui/icon";
import { CanvasCard } from "./canvas-card";
import { useGestures } from "./gestures";
import { Minimap } from "./minimap";
import { useStage } from "./stage";

export function Canvas() {
  const surface = useRef<HTMLDivElement>(null);
  const painting = useRef<HTMLCanvasElement>(null);
  const world = useRef<HTMLDivElement>(null);
  const mounted = useStage(surface, painting, world);
  useGestures(surface);

  return (
    <main class="canvas" aria-label="Canvas">
      <div ref={surface} class="canvas-surface">
        <canvas ref={painting} class="canvas-painting" aria-hidden="true" />
        <div ref={world} class="canvas-world">
          {mounted.map((card) => (
            <CanvasCard key={card.id} card={card} />
          ))}
          {IS_LIVE && <FirstHint />}
        </div>
      </div>
      <CanvasTools />
    </main>
  );
}

function FirstHint() {
  const model = useModel();
  const boxes = useBoxes();
  const isFresh = useComputed(() => model.shown.value.length === 1 && model.root?.children.length === 0);
  const root = model.root?.rect;
  if (!root || !isFresh.value || boxes.shown.value) return null;
  return (
    <p class="first-hint" style={{ translate: `${root.x + root.w}px ${root.y}px` }}>
      <mark>Select any words</mark> to ask about them. The answer branches out beside them.
    </p>
  );
}

function CanvasTools() {
  const model = useModel();
  const boxes = useBoxes();
  const viewport = useViewport();
  const edits = useEdits();
  const zoom = useComputed(() => {
    const percent = viewport.camera.value.scale * 100;
    return `${percent < 1 ? percent.toFixed(1) : Math.round(percent)}%`;
  });
  return (
    <div class="canvas-tools island">
      <Minimap />
      <div class="canvas-buttons" role="group" aria-label="Canvas tools">
        <IconButton
          icon="minus"
          label="Zoom out"
          shortcut="-"
          class="wide-only"
          onClick={() => viewport.zoomBy(1 / ZOOM_STEP)}
        />
        <button
          type="button"
          class="zoom-level"
          title="Zoom to 100% (0)"
          onClick={() => viewport.zoomBy(1 / viewport.resting.scale)}
        >
          {zoom}
        </button>
        <IconButton
          icon="plus"
          label="Zoom in"
          shortcut="+"
          class="wide-only"
          onClick={() => viewport.zoomBy(ZOOM_STEP)}
        />
        <IconButton icon="fit" label="Zoom to fit" shortcut="F" onClick={() => viewport.fit(model.shown.peek())} />
        {IS_LIVE && <IconButton icon="tidy" label="Tidy" shortcut="T" onClick={() => edits.tidy()} />}
        {IS_LIVE && <IconButton icon="note" label="New note" shortcut="N" onClick={() => boxes.openOnCanvas()} />}
      </div>
    </div>
  );
}
