import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Card } from "../model/card";
import { rescueDraft } from "../state/boxes";
import { useFocusRequest, useWorkspace } from "../state/context";
import { noteEditKey } from "../state/draft-keys";
import { askAgain } from "../state/send";
import type { Workspace } from "../state/workspace";
import { isComposing } from "../ui/keys";
import { showError } from "../ui/toasts";
import { noticeSent } from "../ui/typing";
import { useGrowingField } from "../ui/use-growing-field";
import { useDraftBox } from "./use-draft-box";

/** The note whose editor has been cleared, which leaves no draft to say so. */
const emptied = /* @__PURE__ */ signal<Card | undefined>(undefined);

/** The note as the person sees it, once it is loaded. */
function textOf({ drafts }: Workspace, card: Card): string | undefined {
  return drafts.get(noteEditKey(card)).text || (emptied.value === card ? "" : card.body.value);
}

function endEdit({ drafts, editing }: Workspace, card: Card): void {
  if (editing.peek() === card) editing.value = undefined;
  if (emptied.peek() === card) emptied.value = undefined;
  drafts.clear(noteEditKey(card));
}

function saveEdit(workspace: Workspace, card: Card): void {
  const content = textOf(workspace, card)?.trim();
  if (content && content !== card.body.peek()) workspace.model.write({ type: "patch", nodeId: card.id, body: { content } });
  endEdit(workspace, card);
}

/** An edit in hand is saved first, so that the question is what the person sees. */
export function turnIntoAsk(workspace: Workspace, card: Card): void {
  if (textOf(workspace, card)?.trim() === "") return showError("The note is empty. Write the question in it first.");
  saveEdit(workspace, card);
  askAgain(workspace, card);
}

/** An edit is a draft until it is saved, so a reload in the middle loses nothing. */
export function NoteEditor({ card }: { card: Card }) {
  const workspace = useWorkspace();
  const { drafts, editing, model } = workspace;
  const field = useRef<HTMLTextAreaElement>(null);
  const key = noteEditKey(card);
  const text = textOf(workspace, card) ?? "";
  const box = useDraftBox(key, field, () => rescueDraft(workspace, card, key));
  useGrowingField(field, text);
  useFocusRequest(card, "note", field);

  useLayoutEffect(() => model.bodies.use(card), []);
  useLayoutEffect(() => () => void (emptied.peek() === card && (emptied.value = undefined)), []);

  const cancel = () => {
    endEdit(workspace, card);
    workspace.focus(card, "body");
  };

  const save = () => {
    saveEdit(workspace, card);
    noticeSent();
    workspace.focus(card, "body");
  };

  const onInput = (typed: string) => {
    emptied.value = typed === "" ? card : undefined;
    editing.value = card;
    drafts.update(key, { text: typed });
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
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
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
