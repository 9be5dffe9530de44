import { signal, useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Responder } from "../../api/types";
import { PastedImages, usePastedImages } from "../../asking/pasted-images";
import { imagesIn } from "../../card/paste-image";
import { LONGEST_QUESTION } from "../../model/asks";
import { firstLine, isAddress, withScheme } from "../../model/pasted";
import { disclosure } from "../../model/responders";
import { holeHref, navigate } from "../../state/address";
import type { Daemon } from "../../sync/daemon";
import { isComposing, MOD_LABEL } from "../../ui/keys";
import { Problem } from "../../ui/message";
import { readStored, watchStored, writeStored } from "../../ui/storage";
import { showToast } from "../../ui/toasts";
import { noticeSent } from "../../ui/typing";
import { useGrowingField } from "../../ui/use-growing-field";
import { FileReport, OpenFiles, useFiles } from "./files";
import { type Intent, likelyIntent } from "./intent";
import { useWait } from "./use-wait";

const DRAFT_KEY = "rabbithole.new-hole";

interface Draft {
  /** Stays the same across retries, so they make one hole. */
  id: string;
  title: string;
  text: string;
  /** Pasted into a question. */
  images?: string[];
}

const storedDraft = () => readStored<Draft>(DRAFT_KEY) ?? { id: crypto.randomUUID(), title: "", text: "" };

/** A question is its hole's document, and also its first ask. */
async function startHole(daemon: Daemon, { id, images, ...draft }: Draft, intent: Intent, cancelled: AbortSignal): Promise<string> {
  const [text, title] = [draft.text.trim(), draft.title.trim() || undefined];
  if (intent === "open" && images?.length) throw new Error("Pasted images go only with a question. Remove them, or ask.");
  if (intent === "ask" && text.length > LONGEST_QUESTION)
    throw new Error("A question can have 100,000 characters. Shorten it, or open it and then ask about it.");
  const source = intent === "open" && isAddress(text) ? { title, url: withScheme(text) } : { title: title ?? firstLine(text), content: draft.text };
  const { hole_id: holeId, root_id } = await daemon.createHole({ id, ...source }, cancelled);
  const body = { question: text, parent_node_id: root_id, attachments: images };
  if (intent === "ask") daemon.outbox.add(holeId, { type: "ask", nodeId: `${id}-ask`, body });
  return holeId;
}

/** Starts a hole from a file, an address, pasted text or a question. */
export function NewHole({ daemon }: { daemon: Daemon }) {
  const kept = useMemo(() => signal(storedDraft()), []);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const busy = useSignal<AbortController | undefined>(undefined);
  const field = useRef<HTMLTextAreaElement>(null);
  const draft = kept.value;
  useEffect(() => watchStored(DRAFT_KEY, () => (kept.value = storedDraft())), []);
  useGrowingField(field, draft.text);
  const files = useFiles(daemon);
  const startWait = useWait();

  const change = (fields: Partial<Draft>) => {
    kept.value = { ...kept.peek(), ...fields, id: crypto.randomUUID() };
    writeStored(DRAFT_KEY, kept.peek());
  };
  const images = usePastedImages(() => kept.value.images ?? [], (names) => change({ images: names }));

  const text = draft.text.trim();
  const hasImages = images.names.length + images.pending > 0;
  const likely = hasImages ? "ask" : likelyIntent(text, draft.title.trim() !== "");
  const offersBoth = text !== "" && (hasImages || !isAddress(text));
  const enterBreaksLine = offersBoth && likely === "open";

  const create = async (intent: Intent) => {
    if (!text || busy.peek()) return;
    const [sent, isWaiting] = [kept.peek(), startWait()];
    const { signal: cancelled } = (busy.value = new AbortController());
    setProblem(undefined);
    try {
      const href = holeHref(await startHole(daemon, sent, intent, cancelled));
      // What has been typed since is the start of another hole.
      const now = kept.peek().text;
      change({ title: "", images: [], text: now.startsWith(sent.text) ? now.slice(sent.text.length) : now });
      if (!isWaiting()) return showToast("Your hole is ready.", { label: "Open", run: () => navigate(href) });
      noticeSent();
      navigate(href);
    } catch (error) {
      if (!cancelled.aborted) setProblem((error as Error).message);
    } finally {
      busy.value = undefined;
    }
  };
  const send = (intent: Intent) => images.whenReady(() => void create(intent));

  const onSubmit = (event: Event) => {
    event.preventDefault();
    send(likely);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const sends = event.ctrlKey || event.metaKey || !(enterBreaksLine || event.shiftKey);
    if (event.key === "Enter" && sends && !isComposing(event)) onSubmit(event);
  };

  // In an empty box, an image is a file to open like any other.
  const onPaste = (event: ClipboardEvent) => {
    const pasted = imagesIn(event.clipboardData);
    if (!(text || hasImages) || pasted.length === 0 || event.clipboardData?.getData("text/plain")) return;
    event.preventDefault();
    images.add(pasted);
  };

  const action = (intent: Intent, label: string) => {
    const disabled = !text || busy.value !== undefined;
    return intent === likely ? (
      <button type="submit" class="button primary" disabled={disabled}>
        {label}
      </button>
    ) : (
      <button type="button" class="button" disabled={disabled} onClick={() => send(intent)}>
        {label}
      </button>
    );
  };

  return (
    <form class="new-hole" aria-label="New hole" onSubmit={onSubmit}>
      <PastedImages images={images} onRemoved={() => field.current?.focus()} />
      <textarea
        ref={field}
        rows={2}
        dir="auto"
        aria-label="A question, or text to read"
        placeholder="Ask a question, paste text or a link, or drop a file…"
        value={draft.text}
        onInput={({ currentTarget }) => change({ text: currentTarget.value })}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      <div class="new-hole-row">
        <input
          aria-label="Title"
          placeholder="Title (optional)"
          dir="auto"
          maxLength={2000}
          value={draft.title}
          onInput={({ currentTarget }) => change({ title: currentTarget.value })}
        />
        <OpenFiles open={files.open} />
        {busy.value && !offersBoth && (
          <button type="button" class="button" onClick={() => busy.value?.abort()}>
            Cancel
          </button>
        )}
        {text && action("open", busy.value && !offersBoth ? "Fetching…" : "Open")}
        {(offersBoth || !text) && action("ask", "Ask")}
      </div>
      {offersBoth && (
        <p class="disclosure">
          {likely === "ask"
            ? "Enter asks this. Open makes it a document to read, and asks nothing."
            : `${MOD_LABEL} Enter opens this as a document to read. Ask sends it as a question.`}
          <StandbyDisclosure daemon={daemon} />
        </p>
      )}
      <Problem text={problem} />
      <FileReport {...files} />
    </form>
  );
}

/** A new hole has no agent of its own, so its question may go straight to a responder. */
function StandbyDisclosure({ daemon }: { daemon: Daemon }) {
  const [responders, setResponders] = useState<Responder[]>([]);
  // The page says elsewhere that the daemon is away.
  useEffect(() => void daemon.responders().then(setResponders, () => undefined), []);
  const first = responders.find(({ standby }) => standby);
  return first ? <span> If you ask with no agent listening, {disclosure(first)}</span> : null;
}
