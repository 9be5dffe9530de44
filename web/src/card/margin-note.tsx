import { useMemo, useRef } from "preact/hooks";
import type { Card } from "../model/card";
import { IS_LIVE } from "../model/link";
import { useFocusRequest, useOverlays, useWriting } from "../state/context";
import { Floating } from "../ui/floating";
import { chord, isTyping } from "../ui/keys";
import { isNarrow } from "../ui/preferences";
import { CardContent } from "./content";
import { CardHeader } from "./header";

/** A margin note, opened beside its pin. */
export function MarginNote({ card }: { card: Card }) {
  const overlays = useOverlays();
  const writing = useWriting();
  const text = useRef<HTMLDivElement>(null);
  useFocusRequest(card, "body", text);
  // The pin may not be drawn yet, as when a search lands here.
  const anchor = useMemo(() => {
    const pin = () => document.querySelector(`.pin[data-pin="${CSS.escape(card.id)}"]`);
    return {
      getBoundingClientRect: () => pin()?.getBoundingClientRect() ?? new DOMRect(innerWidth / 2, innerHeight / 3),
    };
  }, [card]);
  const editOnKey = (event: KeyboardEvent) => {
    if (!IS_LIVE || chord(event) !== "e" || isTyping(event)) return;
    event.preventDefault();
    writing.edit(card);
  };
  return (
    <Floating
      anchor={anchor}
      placement={isNarrow.value ? "bottom-end" : "right-start"}
      label="Note"
      class="margin-note"
      onClose={() => (overlays.openNote.value = undefined)}
      onKeyDown={editOnKey}
    >
      <CardHeader card={card} />
      <div ref={text} class="margin-note-text" role="group" aria-label="Text" tabIndex={0}>
        <CardContent card={card} />
      </div>
    </Floating>
  );
}
