import { useEffect, useRef, useState } from "preact/hooks";
import type { Daemon } from "../api/daemon";
import type { Responder } from "../api/types";
import { holeHref, navigate } from "../app/router";
import { useGrowingField } from "../ui/use-growing-field";
import { disclosure } from "../hole/responders";
import { isComposing } from "../ui/keys";
import { Message } from "../ui/message";
import { readStored, writeStored } from "../ui/storage";
import { FilePicker, FileReport, useFiles } from "./files";

const DRAFT_KEY = "rabbithole.new-hole";
const LONGEST_QUESTION = 400;
const LONGEST_TITLE = 120;

interface Draft {
  /** Stays the same across retries, so they make one hole. */
  id: string;
  title: string;
  text: string;
}

function firstLine(text: string): string {
  const line =
    text
      .trim()
      .split("\n", 1)[0]
      ?.replace(/^#+\s*/, "") ?? "";
  return line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE).toWellFormed()}…` : line;
}

/** Starts a hole from a file, an address or pasted text, or from a bare question, which is then its first ask. */
export function NewHole({ daemon }: { daemon: Daemon }) {
  const [draft, setDraft] = useState(
    () => readStored<Draft>(DRAFT_KEY) ?? { id: crypto.randomUUID(), title: "", text: "" },
  );
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const [busy, setBusy] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  useGrowingField(field, draft.text);
  const text = draft.text.trim();
  const isOneLine = !text.includes("\n") && text.length <= LONGEST_QUESTION;
  const isAddress = /^https?:\/\/\S+$/i.test(text);
  const isQuestion = isOneLine && !isAddress && !draft.title.trim();
  const files = useFiles(daemon);

  const change = (fields: Partial<Draft>) => {
    const next = { ...draft, ...fields, id: crypto.randomUUID() };
    setDraft(next);
    writeStored(DRAFT_KEY, next);
  };

  const create = async () => {
    if (!text || busy) return;
    setBusy(true);
    setProblem(undefined);
    try {
      const title = draft.title.trim() || undefined;
      const source = isAddress ? { title, url: text } : { title: title ?? firstLine(text), content: draft.text };
      const hole = await daemon.createHole({ id: draft.id, ...source });
      if (isQuestion) {
        daemon.outbox.add(hole.hole_id, {
          type: "ask",
          nodeId: `${draft.id}-ask`,
          body: { question: text, parent_node_id: hole.root_id },
        });
      }
      writeStored(DRAFT_KEY, undefined);
      navigate(holeHref(hole.hole_id));
    } catch (error) {
      setProblem((error as Error).message);
      setBusy(false);
    }
  };

  const onSubmit = (event: Event) => {
    event.preventDefault();
    void create();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const sends = event.ctrlKey || event.metaKey || ((isQuestion || isAddress) && !event.shiftKey);
    if (event.key === "Enter" && sends && !isComposing(event)) onSubmit(event);
  };

  return (
    <form class="new-hole" aria-label="New hole" onSubmit={onSubmit}>
      <textarea
        ref={field}
        rows={2}
        dir="auto"
        aria-label="A question, or text to read"
        placeholder="Ask a question, paste text or a link, or drop a file…"
        value={draft.text}
        onInput={({ currentTarget }) => change({ text: currentTarget.value })}
        onKeyDown={onKeyDown}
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
        <FilePicker open={files.open} />
        <button type="submit" class="button primary" disabled={!text || busy}>
          {busy && isAddress ? "Fetching…" : text && isQuestion ? "Ask" : "Open"}
        </button>
      </div>
      {text && isQuestion && <StandbyDisclosure daemon={daemon} />}
      {problem && (
        <p class="problem" role="alert">
          <Message text={problem} />
        </p>
      )}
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
  return first ? <p class="disclosure">With no agent listening, {disclosure(first)}</p> : null;
}
