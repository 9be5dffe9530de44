// Every draft is listed, so none depends on its words or its card to be found again.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Thumbnail } from "../card/thumbnail";
import type { HoleModel } from "../model/model";
import { useBoxes, useDrafts, useModel, useWriting } from "../state/context";
import { homeOf } from "../state/draft-keys";
import { type Draft, Drafts } from "../state/drafts";
import { forgetImages, loadImage, storeImage } from "../sync/image-store";
import { Floating } from "../ui/floating";
import { Icon, IconButton } from "../ui/icon";
import { plural } from "../ui/plural";
import { copyText, showToast } from "../ui/toasts";

/** Counts the drafts other than the one being typed, and opens their list. */
export function DraftsButton() {
  const model = useModel();
  const boxes = useBoxes();
  const drafts = useDrafts();
  const writing = useWriting();
  const [anchor, setAnchor] = useState<HTMLElement | undefined>(undefined);
  const keys = drafts.written.value.filter((key) => key !== drafts.inHand.value && key !== boxes.shown.value?.draftKey);
  const close = () => setAnchor(undefined);
  useLayoutEffect(() => void (keys.length === 0 && close()), [keys.length]);
  if (keys.length === 0) return null;

  const open = (key: string) => {
    close();
    writing.openDraft(key);
  };
  return (
    <>
      <button
        type="button"
        class="drafts-count"
        aria-label={plural(keys.length, "draft")}
        title="What you have typed and not sent"
        aria-expanded={anchor !== undefined}
        onClick={(event) => setAnchor(anchor ? undefined : event.currentTarget)}
      >
        <Icon name="edit" />
        {keys.length} <span class="wide-only">{keys.length === 1 ? "draft" : "drafts"}</span>
      </button>
      {anchor && (
        <Floating anchor={anchor} placement="bottom-start" label="Drafts" class="drafts-panel" onClose={close}>
          <ul class="draft-list">
            {keys.map((key) => (
              <li key={key}>
                <button type="button" class="draft" onClick={() => open(key)}>
                  <small dir="auto">{describe(model, key, drafts.get(key))}</small>
                  <DraftText draft={drafts.get(key)} />
                </button>
                <DraftActions drafts={drafts} draftKey={key} />
              </li>
            ))}
          </ul>
        </Floating>
      )}
    </>
  );
}

/** The drafts of a hole that cannot be opened. */
export function LeftDrafts({ holeId }: { holeId: string }) {
  const drafts = useMemo(() => new Drafts(holeId), [holeId]);
  useLayoutEffect(() => drafts.dispose, [drafts]);
  const keys = drafts.written.value;
  if (keys.length === 0) return null;
  return (
    <section class="left-drafts island" aria-label="Drafts">
      <h2 class="eyebrow">Typed here and not sent</h2>
      <ul class="draft-list">
        {keys.map((key) => (
          <li key={key}>
            <div class="draft">
              <DraftText draft={drafts.get(key)} />
            </div>
            <DraftActions drafts={drafts} draftKey={key} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function describe(model: HoleModel, key: string, draft: Draft): string {
  const { kind, cardId } = homeOf(key, draft);
  const card = model.card(cardId);
  const title = card && model.has(card) ? card.title : "a card that has gone";
  return {
    passage: `About “${draft.passage?.selectedText || "a part of a page"}” in ${title}`,
    "follow-up": `Follow-up to ${title}`,
    note: card ? "Edit of a note" : "Edit of a note that has gone",
    edit: `Edit of ${title}`,
    "note-on": `Note on ${title}`,
    "free-note": "Note",
    synthesis: "Synthesis",
    "whole-hole": "Ask of the whole hole",
    "new-document": "New document",
  }[kind];
}

function DraftText({ draft: { text, images } }: { draft: Draft }) {
  return (
    <>
      <span class="draft-text" dir="auto">
        {text}
      </span>
      {images.length > 0 && (
        <span class="thumbnails">
          {images.map((name) => (
            <Thumbnail key={name} name={name} />
          ))}
        </span>
      )}
    </>
  );
}

function DraftActions({ drafts, draftKey }: { drafts: Drafts; draftKey: string }) {
  const { text } = drafts.get(draftKey);
  return (
    <>
      <IconButton icon="copy" label="Copy the draft" disabled={!text} onClick={() => void copyText(text, "Draft")} />
      <IconButton icon="close" label="Discard the draft" onClick={() => void discard(drafts, draftKey)} />
    </>
  );
}

async function discard(drafts: Drafts, key: string): Promise<void> {
  const draft = drafts.get(key);
  const images = await Promise.all(draft.images.map(async (name) => ({ name, image: await loadImage(name) })));
  drafts.clear(key);
  void forgetImages(draft.images);
  const restore = () => {
    for (const { name, image } of images) if (image) void storeImage(name, image);
    const since = drafts.get(key);
    const text = [draft.text, since.text].filter(Boolean).join("\n");
    drafts.update(key, { ...draft, text, images: [...draft.images, ...since.images] });
  };
  showToast("Draft discarded.", { label: "Undo", run: restore });
}
