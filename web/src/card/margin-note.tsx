import { useMemo, useRef } from "preact/hooks";
import type { Card } from "../model/card";
import { HIGHLIGHT_COLOURS } from "../model/card-style";
import { IS_LIVE } from "../model/link";
import { useEdits, useFocusRequest, useModel, useOverlays, useTextEdits, useWriting } from "../state/context";
import { Floating } from "../ui/floating";
import { IconButton } from "../ui/icon";
import { chord, isTyping } from "../ui/keys";
import { isNarrow } from "../ui/preferences";
import { Swatch } from "../ui/swatch";
import { CardContent } from "./content";
import { CardHeader } from "./header";

/** A margin note, opened beside its pin. */
export function MarginNote({ card }: { card: Card }) {
  const overlays = useOverlays();
  const writing = useWriting();
  const textEdits = useTextEdits();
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
  const isBare = card.isHighlight && !textEdits.has(card);
  return (
    <Floating
      anchor={anchor}
      placement={isNarrow.value ? "bottom-end" : "right-start"}
      label={isBare ? "Highlight" : "Note"}
      class={isBare ? "highlight-tools" : "margin-note"}
      onClose={() => (overlays.openNote.value = undefined)}
      onKeyDown={editOnKey}
    >
      {isBare ? (
        <HighlightTools card={card} />
      ) : (
        <>
          <CardHeader card={card} />
          <div ref={text} class="margin-note-text" role="group" aria-label="Text" tabIndex={0}>
            <CardContent card={card} />
          </div>
        </>
      )}
    </Floating>
  );
}

function HighlightTools({ card }: { card: Card }) {
  const model = useModel();
  const edits = useEdits();
  const writing = useWriting();
  if (!IS_LIVE) return <span class="tag">Highlighted</span>;
  return (
    <>
      <span role="radiogroup" aria-label="Colour">
        {HIGHLIGHT_COLOURS.map((colour) => (
          <button key={colour} type="button" class="icon-button" role="radio" aria-label={colour} aria-checked={colour === card.node.colour} onClick={() => model.write({ type: "patch", nodeId: card.id, body: { colour } })}>
            <Swatch colour={colour} />
          </button>
        ))}
      </span>
      <IconButton icon="edit" label="Add a note to it" shortcut="E" onClick={() => writing.edit(card)} />
      <IconButton icon="close" label="Remove the highlight" onClick={() => edits.deleteCard(card)} />
    </>
  );
}
