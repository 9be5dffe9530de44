import { computed, signal } from "@preact/signals";
import { RequestError } from "../api/client";
import { type HeldWrite, isCreation, type Write } from "../model/writes";
import { readAllStored, readStored, watchStored, writeStored } from "../ui/storage";
import { deliver } from "./deliver";

const PREFIX = "rabbithole.outbox.";
const RETRY_MS = 2000;

/**
 * Holds every write in localStorage until the daemon acknowledges it. Any tab may send any tab's
 * writes: a lock keeps them in order, and their ids make a second delivery harmless.
 */
export class Outbox {
  readonly #entries = signal(readAllStored<HeldWrite>(PREFIX));
  readonly held = computed(() => [...this.#entries.value.values()].toSorted((a, b) => a.at - b.at));
  readonly obstacle = signal<string | undefined>(undefined);
  /** Told when a change to something that exists is refused, and so is dropped. */
  onDropped: ((held: HeldWrite, reason: string) => void) | undefined;
  /** Writes that the browser had no room for, which closing the tab would lose. */
  readonly #unsaved = new Set<string>();
  #flushing = false;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    watchStored(PREFIX, (id) => {
      this.#show(id, readStored<HeldWrite>(PREFIX + id));
      // The tab that wrote it sends it, unless that tab closes first.
      this.#flushLater();
    });
    addEventListener("beforeunload", (event) => {
      if (this.#unsaved.size > 0) event.preventDefault();
    });
  }

  add(holeId: string, write: Write): void {
    const at = Math.max(Date.now(), (this.held.peek().at(-1)?.at ?? 0) + 1);
    const held = { id: crypto.randomUUID(), holeId, at, write };
    // First positions can be large, and the next tab would work them out again.
    if (write.type === "layout" && write.body.only_unplaced) this.#show(held.id, held);
    else this.#keep(held.id, held);
    void this.flush();
  }

  discard(held: HeldWrite): void {
    this.#keep(held.id, undefined);
  }

  /** Drops a hole's writes, once none is on its way, and returns them. */
  discardAll(holeId: string): Promise<Write[]> {
    return navigator.locks.request(PREFIX, () => {
      const dropped = this.held.peek().filter((held) => held.holeId === holeId);
      for (const held of dropped) this.discard(held);
      return dropped.map(({ write }) => write);
    });
  }

  async flush(): Promise<void> {
    if (this.#flushing) return;
    this.#flushing = true;
    try {
      if (this.#next()) await navigator.locks.request(PREFIX, () => this.#sendAll());
      this.obstacle.value = undefined;
    } catch (error) {
      this.obstacle.value = (error as Error).message;
    } finally {
      this.#flushing = false;
      this.#flushLater();
    }
  }

  #next(): HeldWrite | undefined {
    return this.held.peek().find((held) => !held.refusal);
  }

  #flushLater(): void {
    clearTimeout(this.#retry);
    if (this.#next()) this.#retry = setTimeout(() => void this.flush(), RETRY_MS);
    else this.obstacle.value = undefined;
  }

  async #sendAll(): Promise<void> {
    const held = this.#next();
    if (!held) return;
    try {
      await deliver(held);
      this.discard(held);
    } catch (error) {
      if (!(error instanceof RequestError) || error.isTemporary) throw error;
      this.#refuse(held, error.message);
    }
    return this.#sendAll();
  }

  #refuse(held: HeldWrite, refusal: string): void {
    const { id, write } = held;
    if (isCreation(write)) return this.#keep(id, { ...held, refusal });
    if ((write.type === "patch" || write.type === "rewrite") && write.body.content !== undefined) {
      this.#keep(id, { ...held, write: { type: "note", nodeId: id, body: { content: write.body.content } } });
      const outcome =
        write.type === "patch"
          ? "That note could not be changed, so your words are kept as a new one."
          : `Your edit could not be saved, so it is kept as a note. ${refusal}`;
      return this.onDropped?.(held, outcome);
    }
    this.discard(held);
    this.onDropped?.(held, refusal);
  }

  #keep(id: string, held: HeldWrite | undefined): void {
    if (writeStored(PREFIX + id, held) || !held) this.#unsaved.delete(id);
    else this.#unsaved.add(id);
    this.#show(id, held);
  }

  #show(id: string, held: HeldWrite | undefined): void {
    const entries = new Map(this.#entries.peek());
    if (held) entries.set(id, held);
    else entries.delete(id);
    this.#entries.value = entries;
  }
}
