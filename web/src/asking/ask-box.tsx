import { useLayoutEffect, useRef } from "preact/hooks";
import { Quote } from "../card/quote";
import type { Card } from "../model/card";
import { lensPickedBy } from "../model/lenses";
import type { Box } from "../state/boxes";
import { useBoxes, useDrafts, useModel } from "../state/context";
import { homeOf } from "../state/draft-keys";
import { isWritten } from "../state/drafts";
import { Floating } from "../ui/floating";
import { chord, isOnControl, isTyping } from "../ui/keys";
import { copyText } from "../ui/toasts";
import { Composer } from "./composer";
import { DocumentChoice } from "./document-choice";

/** Keys that mean the person has started on their question. */
const STARTS_TYPING = /^(.|Mod\+Alt\+.|Alt\+.|Dead|Process|Backspace|Mod\+v)$/u;

export function AskBox({ box }: { box: Box }) {
  const model = useModel();
  const boxes = useBoxes();
  const drafts = useDrafts();
  const field = useRef<HTMLTextAreaElement>(null);
  const parent = box.parent && model.has(box.parent) ? box.parent : undefined;

  // The box leaves the selection alone, so that it can be copied or extended, until the first key is typed.
  useLayoutEffect(() => {
    const takeKey = (event: KeyboardEvent) => {
      const keys = chord(event);
      const inBox = (event.target as Element).closest(".ask-box") !== null;
      const moves = !inBox && (keys === "Tab" || (keys === "Enter" && !isOnControl(event)));
      if (isTyping(event) || (inBox && keys === " ") || !(moves || STARTS_TYPING.test(keys))) return;
      if (moves) event.preventDefault();
      field.current?.focus({ preventScroll: true });
      field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
    };
    addEventListener("keydown", takeKey, { capture: true });
    return () => removeEventListener("keydown", takeKey, { capture: true });
  }, []);

  const close = () => {
    // A lens's digit alone is no draft, and would spoil the next one pressed.
    if (box.passage && lensPickedBy(drafts.get(box.draftKey).text)) drafts.update(box.draftKey, { text: "" });
    if (!isWritten(drafts.get(box.draftKey))) drafts.clear(box.draftKey);
    // An ask that waited for its image may leave after another box has opened.
    if (boxes.shown.peek()?.draftKey === box.draftKey) boxes.shown.value = undefined;
  };
  const finish = () => {
    if (boxes.shown.peek()?.draftKey === box.draftKey) getSelection()?.removeAllRanges();
    close();
  };
  // A press elsewhere may be a Shift-click that extends the selection.
  const onClose = (cause: Event) => (cause.type === "keydown" ? finish() : close());

  // Once the box has the focus, the words that it is about are no longer the browser's to copy.
  const copyPassage = (event: KeyboardEvent) => {
    const words = box.passage?.selectedText;
    if (words && chord(event) === "Mod+c" && field.current?.selectionStart === field.current?.selectionEnd) void copyText(words, "Selection");
  };
  const label = labelOf(box);
  return (
    <Floating
      anchor={box.anchor}
      placement={box.passage || box.isLoose ? "bottom" : "bottom-start"}
      label={label}
      class={box.isWholeHole ? "ask-box of-hole" : "ask-box"}
      passive={box.passive}
      onClose={onClose}
      onKeyDown={copyPassage}
    >
      {!box.isWholeHole && <About box={box} parent={parent} />}
      <Composer
        key={box.draftKey}
        field={field}
        draftKey={box.draftKey}
        subject={{ ...box, parent }}
        label={label}
        purpose={box.purpose}
        onSent={finish}
      />
      {box.isWholeHole && <DocumentChoice />}
    </Floating>
  );
}

function labelOf({ passage, isWholeHole, purpose }: Box): string {
  if (passage) return "Ask about this";
  if (isWholeHole) return "Ask the whole hole";
  return purpose === "ask" ? "Ask a follow-up" : "Write a note";
}

/** What a box is about, when that cannot be seen beside it. */
function About({ box, parent }: { box: Box; parent: Card | undefined }) {
  const { kind } = homeOf(box.draftKey, box);
  const isOneOfMany = useModel().documents.value.length > 1;
  if (kind === "free-note" || (parent && !box.isLoose)) return null;
  const gone = kind === "synthesis" ? "Its cards have gone." : "Its card has gone.";
  return (
    <div class="box-about">
      <p dir="auto">{parent ? `On ${parent.label}` : `${gone} An ask goes to the ${isOneOfMany ? "first " : ""}document, and a note onto the canvas.`}</p>
      {box.passage?.selectedText && <Quote class="origin-quote" text={box.passage.selectedText} />}
    </div>
  );
}
