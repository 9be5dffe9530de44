import { type Signal, signal } from "@preact/signals";
import { pdfAnchorsOverlap } from "../anchoring/pdf";
import type { Anchor } from "../api/types";
import { readAllStored, readStored, watchStored, writeStored } from "../ui/storage";

/** Selected words in a card. */
export interface Passage {
  nodeId: string;
  selectedText: string;
  anchor: Anchor;
}

export interface Draft {
  text: string;
  /** Names in the image store. */
  images: string[];
  passage?: Passage;
}

const EMPTY: Draft = { text: "", images: [] };

function overlap(a: Anchor, b: Anchor): boolean {
  return a.pdf && b.pdf ? pdfAnchorsOverlap(a.pdf, b.pdf) : a.start < b.end && b.start < a.end;
}

/** Whatever has been typed in one hole but not sent. It outlives the box, the card and the page. */
export class Drafts {
  /** The passages that have a draft, by the draft's key. */
  readonly passages = signal<ReadonlyMap<string, Passage>>(new Map());
  readonly dispose: () => void;
  readonly #prefix: string;
  readonly #drafts = new Map<string, Signal<Draft>>();

  constructor(holeId: string) {
    this.#prefix = `rabbithole.draft.${holeId}/`;
    for (const [key, draft] of readAllStored<Draft>(this.#prefix)) this.#show(key, draft);
    this.dispose = watchStored(this.#prefix, (key) => this.#show(key, readStored<Draft>(this.#prefix + key)));
  }

  get(key: string): Draft {
    return this.#slot(key).value;
  }

  update(key: string, change: Partial<Draft>): void {
    const draft = { ...this.#slot(key).peek(), ...change };
    const kept = draft.text || draft.images.length > 0 ? draft : undefined;
    writeStored(this.#prefix + key, kept);
    this.#show(key, kept);
  }

  clear(key: string): void {
    this.update(key, EMPTY);
  }

  /** Selecting any of a draft's words again brings that draft back. */
  keyFor({ nodeId, anchor }: Passage): string {
    for (const [key, other] of this.passages.peek()) {
      if (other.nodeId === nodeId && overlap(other.anchor, anchor)) return key;
    }
    return `passage:${nodeId}:${anchor.pdf ? JSON.stringify(anchor.pdf.fragments[0]) : `${anchor.start}:${anchor.end}`}`;
  }

  #slot(key: string): Signal<Draft> {
    let slot = this.#drafts.get(key);
    if (!slot) this.#drafts.set(key, (slot = signal(EMPTY)));
    return slot;
  }

  #show(key: string, draft: Draft | undefined): void {
    this.#slot(key).value = draft ?? EMPTY;
    if (this.passages.peek().get(key) === draft?.passage) return;
    const passages = new Map(this.passages.peek());
    if (draft?.passage) passages.set(key, draft.passage);
    else passages.delete(key);
    this.passages.value = passages;
  }
}
