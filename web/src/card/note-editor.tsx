import { useLayoutEffect, useRef } from "preact/hooks";
import type { Card } from "../model/card";
import { useBoxes, useFocus, useFocusRequest, useModel, useNoteEdits } from "../state/context";
import { noteEditKey } from "../state/draft-keys";
import { isComposing } from "../ui/keys";
import { noticeSent } from "../ui/typing";
import { useGrowingField } from "../ui/use-growing-field";
import { useDraftBox } from "./use-draft-box";

export function NoteEditor({ card }: { card: Card }) {
  const model = useModel();
  const boxes = useBoxes();
  const focus = useFocus();
  const noteEdits = useNoteEdits();
  const field = useRef<HTMLTextAreaElement>(null);
  const key = noteEditKey(card);
  const text = noteEdits.textOf(card) ?? "";
  const box = useDraftBox(key, field, () => boxes.rescueDraft(card, key));
  useGrowingField(field, text);
  useFocusRequest(card, "note", field);

  useLayoutEffect(() => model.bodies.use(card), []);
  useLayoutEffect(() => () => noteEdits.leave(card), []);

  const cancel = () => {
    noteEdits.end(card);
    focus.moveTo(card, "body");
  };

  const save = () => {
    noteEdits.save(card);
    noticeSent();
    focus.moveTo(card, "body");
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    save();
  };

  return (
    <div class="note-editor" {...box}>
      <textarea
        ref={field}
        aria-label="Note"
        dir="auto"
        rows={2}
        value={text}
        onInput={({ currentTarget }) => noteEdits.change(card, currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="actions">
        <button type="button" class="button" onClick={cancel}>
          Cancel
        </button>
        <button type="button" class="button primary" disabled={!text.trim()} onClick={save}>
          Save
        </button>
      </div>
    </div>
  );
}
