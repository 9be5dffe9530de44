import { batch, type Signal, signal } from "@preact/signals";
import type { AgentRef, Anchor } from "../api/types";
import { pdfAnchorsOverlap } from "../model/anchoring/pdf";
import type { Point } from "../model/layout/geometry";
import { readAllStored, readStored, watchStored, writeStored } from "../ui/storage";
import { showError } from "../ui/toasts";

/** Selected words in a card. */
export interface Passage {
  /** The card's id, under the name that stored drafts have. */
  nodeId: string;
  selectedText: string;
  anchor: Anchor;
}

export interface Draft {
  text: string;
  /** Names in the image store. */
  images: string[];
  addressee?: AgentRef | undefined;
  passage?: Passage | undefined;
  /** Where on the canvas its card is to go. */
  at?: Point | undefined;
  /** The cards chosen for a synthesis. */
  cards?: string[] | undefined;
  /** The ids of documents. */
  leftOut?: string[] | undefined;
  /** For an edit, the version that it began from. */
  basedOn?: number | undefined;
}

const EMPTY: Draft = { text: "", images: [] };
/** Enough of a passage to tell it from other words that come to stand at its offsets. */
const WORDS_IN_KEY = 40;
const PREFIX = "rabbithole.draft.";

/** A slash ends the id. One within it is stored as a tab, which no id holds. */
function prefixOf(holeId: string): string {
  return `${PREFIX}${holeId.replaceAll("/", "\t")}/`;
}

export function holesWithDrafts(): string[] {
  return Array.from(readAllStored(PREFIX).keys(), (key) => key.split("/", 1)[0]!.replaceAll("\t", "/"));
}

/** Takes all of a hole's drafts out of storage, and returns them. */
export function dropDrafts(holeId: string): Draft[] {
  const drafts = readAllStored<Draft>(prefixOf(holeId));
  for (const key of drafts.keys()) writeStored(prefixOf(holeId) + key, undefined);
  return [...drafts.values()];
}

export function isWritten({ text, images }: Draft): boolean {
  return text !== "" || images.length > 0;
}

/** The text may have changed between the two, so offsets count only where the words agree. */
function overlap(a: Anchor, b: Anchor): boolean {
  if (a.pdf || b.pdf) return Boolean(a.pdf && b.pdf && pdfAnchorsOverlap(a.pdf, b.pdf));
  const [start, end] = [Math.max(a.start, b.start), Math.min(a.end, b.end)];
  const shared = (anchor: Anchor) => anchor.exact.slice(start - anchor.start, end - anchor.start);
  const hasMoved = a.exact === b.exact && (a.prefix === b.prefix || a.suffix === b.suffix);
  return hasMoved || (start < end && shared(a) === shared(b));
}

/** Whatever has been typed in one hole but not sent. It outlives the box, the card and the page. */
export class Drafts {
  /** The keys of those that have text or images. The others hold only a choice, such as an addressee. */
  readonly written = signal<readonly string[]>([]);
  /** The passages that have a draft, by the draft's key. */
  readonly passages = signal<ReadonlyMap<string, Passage>>(new Map());
  /** The key of the one whose box has the focus. */
  readonly inHand = signal<string | undefined>(undefined);
  readonly dispose: () => void;
  readonly #prefix: string;
  readonly #drafts = new Map<string, Signal<Draft>>();
  #isStoring = true;

  constructor(holeId: string) {
    this.#prefix = prefixOf(holeId);
    for (const [key, draft] of readAllStored<Draft>(this.#prefix)) this.#show(key, draft);
    this.dispose = watchStored(this.#prefix, (key) => this.#show(key, readStored<Draft>(this.#prefix + key)));
  }

  get(key: string): Draft {
    return this.#slot(key).value;
  }

  update(key: string, change: Partial<Draft>): void {
    const draft = { ...this.#slot(key).peek(), ...change };
    const kept = isWritten(draft) || draft.addressee || draft.leftOut?.length ? draft : undefined;
    const isStored = writeStored(this.#prefix + key, kept);
    if (this.#isStoring && !isStored) showError("This browser will not store your draft. Send it before you leave the page.");
    this.#isStoring = isStored;
    this.#show(key, kept);
  }

  clear(key: string): void {
    this.update(key, { ...EMPTY, addressee: undefined });
  }

  /** Selecting any of a draft's words again brings that draft back. */
  keyFor({ nodeId, anchor }: Passage): string {
    for (const [key, other] of this.passages.peek()) {
      if (other.nodeId === nodeId && overlap(other.anchor, anchor)) return key;
    }
    const place = anchor.pdf ? anchor.pdf.fragments[0] : [anchor.start, anchor.end, anchor.exact.slice(0, WORDS_IN_KEY)];
    return `passage:${nodeId}:${JSON.stringify(place)}`;
  }

  #slot(key: string): Signal<Draft> {
    let slot = this.#drafts.get(key);
    if (!slot) this.#drafts.set(key, (slot = signal(EMPTY)));
    return slot;
  }

  #show(key: string, draft = EMPTY): void {
    const [written, isListed] = [this.written.peek(), isWritten(draft)];
    const passage = isListed ? draft.passage : undefined;
    batch(() => {
      this.#slot(key).value = draft;
      if (isListed !== written.includes(key))
        this.written.value = isListed ? [...written, key] : written.filter((other) => other !== key);
      if (this.passages.peek().get(key) === passage) return;
      const passages = new Map(this.passages.peek());
      if (passage) passages.set(key, passage);
      else passages.delete(key);
      this.passages.value = passages;
    });
  }
}
