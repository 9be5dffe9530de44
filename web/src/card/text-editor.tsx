import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Card } from "../model/card";
import { imagesAsMarkdown } from "../model/pasted";
import { useBoxes, useFocus, useFocusRequest, useModel, useTextEdits } from "../state/context";
import { editKey } from "../state/draft-keys";
import { whyNotEditable } from "../state/text-edits";
import { isComposing, MOD_LABEL } from "../ui/keys";
import { showError } from "../ui/toasts";
import { noticeSent } from "../ui/typing";
import { useGrowingField } from "../ui/use-growing-field";
import { useLinkPicker } from "./link-picker";
import { imagesIn, keepPastedImage } from "./paste-image";
import { VersionsButton } from "./source";
import { useDraftBox } from "./use-draft-box";

/** Edits a note, an answer or a document in place, as markdown. */
export function TextEditor({ card }: { card: Card }) {
  const model = useModel();
  const boxes = useBoxes();
  const focus = useFocus();
  const textEdits = useTextEdits();
  const field = useRef<HTMLTextAreaElement>(null);
  const key = editKey(card);
  const loaded = textEdits.textOf(card);
  const text = loaded ?? "";
  const isNote = card.node.kind === "note";
  const obstacle = whyNotEditable(card);
  const box = useDraftBox(key, field, () => boxes.rescueDraft(card, key));
  const picker = useLinkPicker(field, (next) => textEdits.change(card, next));
  useGrowingField(field, text);
  // Before the focus, which scrolls to the caret.
  useLayoutEffect(() => {
    if (isNote) return;
    const start = offsetOfLine(text, textEdits.startLine ?? 0);
    field.current?.setSelectionRange(start, start);
  }, [loaded === undefined]);
  useFocusRequest(card, "editor", field);

  useLayoutEffect(() => model.bodies.use(card), []);
  useLayoutEffect(() => () => textEdits.leave(card), []);

  const cancel = () => {
    textEdits.end(card);
    focus.moveTo(card, "body");
  };

  const save = () => {
    if (obstacle) return;
    textEdits.save(card);
    noticeSent();
    focus.moveTo(card, "body");
  };

  const pasteImages = (event: ClipboardEvent) => {
    const files = event.clipboardData?.getData("text/plain") ? [] : imagesIn(event.clipboardData);
    if (files.length === 0) return;
    event.preventDefault();
    Promise.all(files.map(keepPastedImage)).then((names) => {
      const element = field.current;
      if (!element) return;
      element.setRangeText(imagesAsMarkdown(names), element.selectionStart, element.selectionEnd, "end");
      textEdits.change(card, element.value);
    }, showError);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    picker.onKeyDown(event);
    const saves = event.ctrlKey || event.metaKey || (isNote && !event.shiftKey);
    if (event.key !== "Enter" || !saves || event.defaultPrevented || isComposing(event)) return;
    event.preventDefault();
    save();
  };

  return (
    <div class="text-editor" data-long={!isNote || undefined} {...box}>
      <textarea
        ref={field}
        aria-label={isNote ? "Note" : "Text of the card"}
        readOnly={loaded === undefined}
        dir="auto"
        rows={2}
        value={text}
        onInput={({ currentTarget }) => {
          textEdits.change(card, currentTarget.value);
          picker.onInput(currentTarget);
        }}
        onKeyDown={onKeyDown}
        onPaste={pasteImages}
        {...picker.aria}
      />
      {picker.list}
      {obstacle ? <Warning>{obstacle} Your edit is kept meanwhile.</Warning> : textEdits.isOvertaken(card) && <Overtaken card={card} />}
      <div class="actions">
        {!isNote && <small class="wide-only">{MOD_LABEL} Enter saves a new version</small>}
        <button type="button" class="button" onClick={cancel}>
          Cancel
        </button>
        <button type="button" class="button primary" disabled={!text.trim() || obstacle !== undefined} onClick={save}>
          Save
        </button>
      </div>
    </div>
  );
}

function offsetOfLine(text: string, line: number): number {
  return text.split("\n", line).reduce((offset, { length }) => offset + length + 1, 0);
}

function Overtaken({ card }: { card: Card }) {
  return (
    <Warning>
      The text has changed since you began. Saving keeps that one as an earlier version.{" "}
      <VersionsButton card={card} class="link" label="See it" />
    </Warning>
  );
}

function Warning({ children }: { children: ComponentChildren }) {
  return (
    <div class="aside" data-tone="warn" role="status">
      <p>{children}</p>
    </div>
  );
}
