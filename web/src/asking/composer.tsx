import type { RefObject } from "preact";
import { useState } from "preact/hooks";
import { LENS_LABELS, LENSES, lensPickedBy } from "../hole/lenses";
import { IconButton } from "../ui/icon";
import { isComposing, MOD_LABEL } from "../ui/keys";
import { showError } from "../ui/toasts";
import { useGrowingField } from "../ui/use-growing-field";
import { useWorkspace } from "../workspace/context";
import { Addressee, Disclosure } from "./addressee";
import { forgetImages } from "./image-store";
import { keepPastedImage, MOST_IMAGES } from "./paste-image";
import { addNote, ask, type Subject } from "./send";
import { Thumbnail } from "./thumbnail";

const LONGEST_QUESTION = 100_000;

interface ComposerProps {
  field: RefObject<HTMLTextAreaElement | null>;
  draftKey: string;
  subject: Subject;
  label: string;
  /** What Enter does. */
  purpose?: "ask" | "note";
  /** The cards to draw together, which makes the question optional. */
  synthesis?: string[];
  onSent?: () => void;
}

/** Where every ask and note is written. What is typed lives in the drafts, not here. */
export function Composer({ field, draftKey, subject, label, purpose = "ask", synthesis, onSent }: ComposerProps) {
  const workspace = useWorkspace();
  const { drafts } = workspace;
  const { text, images } = drafts.get(draftKey);
  const [addressee, setAddressee] = useState("");
  const { passage } = subject;
  useGrowingField(field, text);

  const pickedLens = passage && lensPickedBy(text);
  const words = pickedLens ? "" : text.trim();
  const canAsk = Boolean(words || pickedLens || images.length > 0 || synthesis);

  const finish = () => {
    drafts.clear(draftKey);
    onSent?.();
  };

  const sendAsk = (lens = pickedLens) => {
    if (!canAsk && !lens) return;
    if (words.length > LONGEST_QUESTION)
      return showError("A question can have 100,000 characters. Shorten it, or keep it as a note.");
    const attachments = images.length > 0 ? images : undefined;
    ask(workspace, subject, { question: words, lens, attachments, synthesis, agent_id: addressee || undefined });
    finish();
  };

  const sendNote = () => {
    if (!text.trim() || synthesis) return;
    if (images.length > 0) return showError("A note cannot hold pasted images. Remove them, or ask instead.");
    addNote(workspace, subject, text.trim());
    finish();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    if (purpose === "note" || event.ctrlKey || event.metaKey) sendNote();
    else sendAsk();
  };

  const attach = async (file: File) => {
    const name = await keepPastedImage(file);
    const held = drafts.get(draftKey).images;
    if (held.length < MOST_IMAGES) return drafts.update(draftKey, { images: [...held, name], passage });
    await forgetImages([name]);
    throw new Error(`An ask can carry ${MOST_IMAGES} images. Remove one to add another.`);
  };

  const onPaste = (event: ClipboardEvent) => {
    const files = [...(event.clipboardData?.files ?? [])].filter(({ type }) => type.startsWith("image/"));
    if (files.length === 0) return;
    // Spreadsheets copy a picture of the cells along with their text.
    if (!event.clipboardData?.getData("text/plain")) event.preventDefault();
    for (const file of files) attach(file).catch(showError);
  };

  const removeImage = (name: string) => {
    drafts.update(draftKey, { images: images.filter((other) => other !== name) });
    void forgetImages([name]);
  };

  return (
    <div class="composer" data-filled={canAsk || undefined}>
      {images.length > 0 && (
        <div class="thumbnails">
          {images.map((name) => (
            <Thumbnail key={name} name={name} onRemove={() => removeImage(name)} />
          ))}
        </div>
      )}
      <div class="composer-row">
        <textarea
          ref={field}
          rows={1}
          dir="auto"
          aria-label={label}
          placeholder={`${label}…`}
          enterkeyhint="send"
          value={text}
          onInput={({ currentTarget }) => drafts.update(draftKey, { text: currentTarget.value, passage })}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <Addressee value={addressee} onChange={setAddressee} />
        {!synthesis && (
          <IconButton
            icon="note"
            label="Keep as a note"
            shortcut={purpose === "note" ? "Enter" : `${MOD_LABEL} Enter`}
            class={purpose === "note" ? "primary" : ""}
            disabled={!text.trim()}
            onClick={sendNote}
          />
        )}
        <IconButton
          icon="send"
          label="Ask"
          class={purpose === "ask" ? "primary" : ""}
          disabled={!canAsk}
          onClick={() => sendAsk()}
        />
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
              onClick={() => sendAsk(lens)}
            >
              <kbd aria-hidden="true">{lens === pickedLens ? "↵" : index + 1}</kbd>
              {LENS_LABELS[lens]}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
