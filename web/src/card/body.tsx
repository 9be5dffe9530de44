// What markdown and a PDF's pages have in common as a card's body: marks, pins and landings.

import { computed, effect } from "@preact/signals";
import type { RefObject } from "preact";
import { useRef } from "preact/hooks";
import type { Card } from "../model/card";
import type { BodyView } from "../state/body-view";
import { useBoxes, useMarks } from "../state/context";
import type { Stores } from "../state/stores";
import { MarkPins } from "./pins";

/** Long enough to tell a click on a mark from the start of a double click on a word. */
const DOUBLE_CLICK_MS = 220;

interface BodyHostProps {
  card: Card;
  host: RefObject<HTMLDivElement | null>;
  class?: string;
  /** Every drag belongs to the body, also one that would pan the canvas. */
  drags?: boolean;
}

/** The element that a view draws in, with the pins of its marks in the margin. */
export function BodyHost({ card, host, class: extra = "", drags }: BodyHostProps) {
  const boxes = useBoxes();
  const marks = useMarks();
  const click = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);

  const onPointerMove = (event: PointerEvent) => {
    const id = event.buttons === 0 && event.pointerType === "mouse" ? marks.at(card, event) : undefined;
    host.current?.classList.toggle("on-mark", id !== undefined);
    marks.hover(id);
  };

  const onClick = (event: MouseEvent) => {
    clearTimeout(click.current);
    const id =
      event.detail === 1 && !(event.target as Element).closest("a, button, summary") ? marks.at(card, event) : undefined;
    if (id === undefined || getSelection()?.isCollapsed === false) return;
    const isAsking = () => getSelection()?.toString() || boxes.shown.peek();
    click.current = setTimeout(() => isAsking() || marks.follow(card, id), DOUBLE_CLICK_MS);
  };

  return (
    <div class="card-document">
      <div
        ref={host}
        class={`card-text ${extra}`}
        data-drags={drags || undefined}
        onPointerMove={onPointerMove}
        onPointerLeave={() => marks.hover(undefined)}
        onClick={onClick}
      />
      <MarkPins card={card} />
    </div>
  );
}

/** Gives a view its marks, and its landings once `isReady`. Returns a function that ends that, and the view. */
export function bindBody(stores: Stores<"display" | "marks">, card: Card, view: BodyView, isReady: () => boolean): () => void {
  const { display, marks } = stores;
  display.bodies.set(card, view);
  const stops = [
    computed(() => marks.on(card)).subscribe((all) => view.setMarks(all)),
    effect(() => {
      const landing = display.landing.value;
      if (landing?.card !== card || landing.mode !== display.mode.peek() || !isReady()) return;
      // A frame later, the scroll position that the card remembers has been restored.
      const frame = requestAnimationFrame(() => {
        display.landing.value = undefined;
        view.reveal(landing.target);
      });
      return () => cancelAnimationFrame(frame);
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    if (display.bodies.get(card) === view) display.bodies.delete(card);
    view.destroy();
  };
}
