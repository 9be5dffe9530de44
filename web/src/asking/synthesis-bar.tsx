import { useLayoutEffect, useRef } from "preact/hooks";
import { bounds } from "../model/layout/geometry";
import { COLUMN_GAP } from "../model/layout/placement";
import { useFocusRequest, useWorkspace } from "../state/context";
import { SYNTHESIS_KEY } from "../state/draft-keys";
import { resumeSynthesis } from "../state/writing";
import { IconButton } from "../ui/icon";
import { plural } from "../ui/plural";
import { Composer } from "./composer";

/** Shown while cards are chosen. */
export function SynthesisBar() {
  const workspace = useWorkspace();
  const field = useRef<HTMLTextAreaElement>(null);
  const cards = [...workspace.chosen.value].filter((card) => workspace.model.has(card));
  const ids = cards.map(({ id }) => id);
  useFocusRequest(workspace.model.root, "synthesis", field);
  useLayoutEffect(() => void resumeSynthesis(workspace), []);
  useLayoutEffect(() => void (ids.length > 0 && workspace.drafts.update(SYNTHESIS_KEY, { cards: ids })), [ids.join()]);
  if (cards.length === 0) return null;

  const { x, y, w } = bounds(cards.map(({ box }) => box));
  const clear = () => (workspace.chosen.value = new Set());
  return (
    <section class="synthesis-bar island" aria-label="Synthesis">
      <header>
        <span>Synthesise {plural(cards.length, "card")}</span>
        <IconButton icon="close" label="Choose none" shortcut="Esc" onClick={clear} />
      </header>
      <Composer
        field={field}
        draftKey={SYNTHESIS_KEY}
        subject={{ at: { x: x + w + COLUMN_GAP, y } }}
        label="Say what to draw out, or just send"
        synthesis={ids}
        onSent={clear}
      />
    </section>
  );
}
