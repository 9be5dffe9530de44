import { useMemo } from "preact/hooks";
import type { Card } from "../hole/card";
import { Floating } from "../ui/floating";
import { useWorkspace } from "../workspace/context";
import { CardContent } from "./content";
import { CardHeader } from "./header";

/** A margin note, opened beside its pin. */
export function MarginNote({ card }: { card: Card }) {
  const { openNote } = useWorkspace();
  // The pin may not be drawn yet, as when a search lands here.
  const anchor = useMemo(() => {
    const pin = () => document.querySelector(`.pin[data-pin="${CSS.escape(card.id)}"]`);
    return {
      getBoundingClientRect: () => pin()?.getBoundingClientRect() ?? new DOMRect(innerWidth / 2, innerHeight / 3),
    };
  }, [card]);
  return (
    <Floating
      anchor={anchor}
      placement="right-start"
      label="Note"
      class="margin-note"
      onClose={() => (openNote.value = undefined)}
    >
      <CardHeader card={card} />
      <div class="margin-note-text" role="group" aria-label="Text" tabIndex={0}>
        <CardContent card={card} />
      </div>
    </Floating>
  );
}
