import type { RefObject } from "preact";
import type { AskMode, Colour, Lens } from "../api/types";
import { useLinkPicker } from "../card/link-picker";
import { imagesIn } from "../card/paste-image";
import { useDraftBox } from "../card/use-draft-box";
import { LONGEST_QUESTION } from "../model/asks";
import { HIGHLIGHT_COLOURS } from "../model/card-style";
import { LENS_LABELS, LENSES, lensPickedBy } from "../model/lenses";
import { hiddenAnswerBlock } from "../model/markdown/quiz";
import { imagesAsMarkdown } from "../model/pasted";
import type { Subject } from "../state/boxes";
import { useDrafts, useSender } from "../state/context";
import type { Draft } from "../state/drafts";
import { IconButton } from "../ui/icon";
import { isComposing, MOD_LABEL } from "../ui/keys";
import { MenuButton } from "../ui/menu";
import { isByTouch } from "../ui/preferences";
import { Swatch } from "../ui/swatch";
import { showError, showToast } from "../ui/toasts";
import { noticeSent } from "../ui/typing";
import { useGrowingField } from "../ui/use-growing-field";
import { Addressee, Disclosure } from "./addressee";
import { PastedImages, usePastedImages } from "./pasted-images";

interface ComposerProps {
  field: RefObject<HTMLTextAreaElement | null>;
  draftKey: string;
  subject: Subject;
  label: string;
  /** What Enter does. */
  purpose?: "ask" | "note";
  /** The cards to draw together, which makes the question optional. */
  synthesis?: string[];
  /** Closes the box. One that has no such thing stays, with the focus, for the next question. */
  onSent?: () => void;
  /** The box has left the page while the person was in it. */
  onTaken?: () => void;
}

/** Where every ask and note is written. What is typed lives in the drafts, not here. */
export function Composer({ field, draftKey, subject, label, purpose = "ask", synthesis, onSent, onTaken }: ComposerProps) {
  const drafts = useDrafts();
  const sender = useSender();
  const { text, addressee } = drafts.get(draftKey);
  const { passage, at } = subject;
  const change = (fields: Partial<Draft>) => drafts.update(draftKey, { ...fields, passage, at, cards: synthesis });
  const heldImages = () => drafts.get(draftKey).images;
  const images = usePastedImages(heldImages, (names) => change({ images: names }));
  const box = useDraftBox(draftKey, field, onTaken);
  const picker = useLinkPicker(field, (next) => change({ text: next }));
  useGrowingField(field, text);

  const pickedLens = passage && lensPickedBy(text);
  const words = pickedLens ? "" : text.trim();
  const canAsk = Boolean(words || pickedLens || images.names.length + images.pending > 0 || synthesis);

  const canHighlight = passage !== undefined && passage.nodeId === subject.parent?.id && !canAsk;

  // By touch that would bring up the keyboard.
  const refocus = () => isByTouch.peek() || field.current?.focus({ preventScroll: true });

  const finish = () => {
    // More may have been typed while an image was being scaled.
    const now = drafts.get(draftKey).text;
    const rest = now.startsWith(text) ? now.slice(text.length) : now;
    change({ text: rest, images: [] });
    noticeSent();
    if (onSent && !rest) onSent();
  };

  const sendAsk = (lens: Lens | undefined, mode?: AskMode) => {
    const attachments = heldImages().length > 0 ? heldImages() : undefined;
    if (!words && !lens && !mode && !attachments && !synthesis) return;
    if (words.length > LONGEST_QUESTION)
      return showError("A question can have 100,000 characters. Shorten it, or keep it as a note.");
    sender.ask(subject, { question: words, lens, mode, attachments, synthesis, agent_id: addressee?.id });
    finish();
  };

  const highlight = (colour: Colour) => {
    sender.addNote(subject, "", colour);
    finish();
  };

  const sendNote = () => {
    const content = [text.trim(), imagesAsMarkdown(heldImages())].filter(Boolean).join("\n\n");
    if (!content && canHighlight) return highlight(HIGHLIGHT_COLOURS[0]);
    if (!content || synthesis) return;
    sender.addNote(subject, content);
    finish();
  };

  const send = (as: "ask" | "note", lens = pickedLens) => {
    // A button is disabled once the box is empty, and would drop the focus.
    if (!onSent) refocus();
    images.whenReady(() => (as === "note" ? sendNote() : sendAsk(lens)));
  };

  const makeQuestion = () => {
    if (!words) return showToast("Type a question first. The selected words will be its answer.");
    sender.addNote(subject, hiddenAnswerBlock(words, passage!.selectedText));
    finish();
  };

  const studyItems = () => [
    [
      { label: "Quiz me on this", run: () => images.whenReady(() => sendAsk(undefined, "quiz")) },
      { label: words ? "Check my explanation" : "Tutor me on this", run: () => images.whenReady(() => sendAsk(undefined, "tutor")) },
      ...(passage?.selectedText ? [{ label: "Make a question of my own", run: makeQuestion }] : []),
    ],
  ];

  const onKeyDown = (event: KeyboardEvent) => {
    picker.onKeyDown(event);
    if (event.key !== "Enter" || event.shiftKey || event.defaultPrevented || isComposing(event)) return;
    event.preventDefault();
    send(event.ctrlKey || event.metaKey ? "note" : purpose);
  };

  const takeImages = (event: Event, from: DataTransfer | null) => {
    const files = imagesIn(from);
    if (files.length === 0) return;
    // Spreadsheets copy a picture of the cells along with their text.
    if (event.type === "drop" || !from?.getData("text/plain")) event.preventDefault();
    images.add(files);
    refocus();
  };

  return (
    <div
      class="composer"
      data-filled={canAsk || undefined}
      onPaste={(event) => takeImages(event, event.clipboardData)}
      onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => takeImages(event, event.dataTransfer)}
      {...box}
    >
      <PastedImages images={images} onRemoved={refocus} />
      <div class="composer-row">
        <textarea
          ref={field}
          rows={1}
          dir="auto"
          aria-label={label}
          placeholder={`${label}…`}
          enterkeyhint="send"
          value={text}
          onInput={({ currentTarget }) => {
            change({ text: currentTarget.value });
            picker.onInput(currentTarget);
          }}
          onKeyDown={onKeyDown}
          {...picker.aria}
        />
        {picker.list}
        <Addressee value={addressee} onChange={(agent) => change({ addressee: agent })} />
        {canHighlight ? (
          <div class="highlighters" role="group" aria-label="Highlight">
            {HIGHLIGHT_COLOURS.map((colour, index) => (
              <button key={colour} type="button" aria-label={`Highlight in ${colour}`} title={index === 0 ? `Highlight (${MOD_LABEL} Enter)` : "Highlight"} onClick={() => highlight(colour)}>
                <Swatch colour={colour} />
              </button>
            ))}
          </div>
        ) : (
          <>
            {!synthesis && (
              <IconButton
                icon="note"
                label="Keep as a note"
                shortcut={purpose === "note" ? "Enter" : `${MOD_LABEL} Enter`}
                class={purpose === "note" ? "primary" : ""}
                disabled={!text.trim() && images.names.length + images.pending === 0}
                onClick={() => send("note")}
              />
            )}
            <IconButton icon="send" label="Ask" class={purpose === "ask" ? "primary" : ""} disabled={!canAsk} onClick={() => send("ask")} />
          </>
        )}
      </div>
      <Disclosure addressee={addressee} lead={purpose === "note" ? "If you ask, " : ""} />
      {passage && (
        <div class="lenses" role="group" aria-label="Lenses">
          {LENSES.map((lens, index) => (
            <button
              key={lens}
              type="button"
              class="lens"
              data-picked={lens === pickedLens || undefined}
              onClick={() => send("ask", lens)}
            >
              <kbd aria-hidden="true">{lens === pickedLens ? "↵" : index + 1}</kbd>
              {LENS_LABELS[lens]}
            </button>
          ))}
          <MenuButton label="Study this" groups={studyItems} />
        </div>
      )}
    </div>
  );
}
