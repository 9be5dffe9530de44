import { computed, signal } from "@preact/signals";
import type { DocumentAdded, Passage } from "../api/types";
import { afterDocuments, freePlace } from "../model/layout/arrange";
import type { HoleModel } from "../model/model";
import { addressesIn } from "../model/pasted";
import { messageOf } from "../ui/errors";

/** A document on its way into the hole. */
export interface Addition {
  /** Becomes its card's id, so that trying again cannot add it twice. */
  id: string;
  name: string;
  send: (id: string) => Promise<DocumentAdded>;
  /** The library passage that it is added for. */
  passage?: Passage | undefined;
  problem?: string | undefined;
}

/** The documents that this tab adds. Pasted text goes by the outbox. The others may be large or slow, so they queue here. */
export class Additions {
  /** Those still to be read, in order, and those that failed. */
  readonly all = signal<readonly Addition[]>([]);
  readonly underWay = computed(() => this.all.value.find(({ problem }) => problem === undefined));
  /** The cards that this tab has asked for. */
  readonly own = new Set<string>();
  /** Told of each that ends, with the id of its card unless it failed. The hole may have had that card already. */
  onEnded: ((addition: Addition, cardId?: string) => void) | undefined;
  readonly #model: HoleModel;
  #isSending = false;

  constructor(model: HoleModel) {
    this.#model = model;
  }

  /** Adds each address in the text, or else the text itself. */
  paste(text: string): void {
    const addresses = addressesIn(text);
    for (const url of addresses) this.download(url, { url });
    if (addresses.length > 0 || !text.trim()) return;
    const nodeId = crypto.randomUUID();
    const rect = freePlace(this.#model, afterDocuments(this.#model));
    this.own.add(nodeId);
    this.#model.write({ type: "document", nodeId, body: { content: text, rect } });
  }

  download(name: string, source: { url: string } | { passage_id: string }, passage?: Passage): void {
    this.queue({ name, passage, send: (id) => this.#model.link.addDocument(id, source) });
  }

  queue(addition: Omit<Addition, "id">): void {
    const id = crypto.randomUUID();
    this.own.add(id);
    this.#put({ ...addition, id });
  }

  retry(addition: Addition): void {
    this.#put({ ...addition, problem: undefined });
  }

  dismiss({ id }: Addition): void {
    this.all.value = this.all.peek().filter((other) => other.id !== id);
  }

  #put(addition: Addition): void {
    this.all.value = [...this.all.peek().filter(({ id }) => id !== addition.id), addition];
    void this.#sendNext();
  }

  async #sendNext(): Promise<void> {
    const next = this.underWay.peek();
    if (!next || this.#isSending) return;
    this.#isSending = true;
    try {
      const { node_id: cardId } = await next.send(next.id);
      this.onEnded?.(next, cardId);
      this.dismiss(next);
    } catch (error) {
      const failed = { ...next, problem: messageOf(error) };
      this.all.value = this.all.peek().map((each) => (each === next ? failed : each));
      this.onEnded?.(failed);
    }
    this.#isSending = false;
    return this.#sendNext();
  }
}
