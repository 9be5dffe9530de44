import { batch } from "@preact/signals";
import type { Bodies } from "../api/types";
import type { Card } from "./card";

const RETRY_MS = 1000;

interface Chunk {
  seq: number;
  text: string;
}

/** A body is absent from the table until wanted, then being fetched, then current as of `seq`. */
type State = { early: Chunk[] } | { seq: number };

/** Fetches the bodies of cards on show, and appends each chunk to them exactly once. */
export class BodyLoader {
  readonly #fetchBodies: (ids: string[]) => Promise<Bodies>;
  readonly #states = new WeakMap<Card, State>();
  readonly #readers = new Map<Card, number>();
  #scheduled = false;

  constructor(fetchBodies: (ids: string[]) => Promise<Bodies>) {
    this.#fetchBodies = fetchBodies;
  }

  /** Keeps a card's body current until the returned function is called. */
  use(card: Card): () => void {
    this.#readers.set(card, (this.#readers.get(card) ?? 0) + 1);
    this.#schedule();
    return () => {
      const left = (this.#readers.get(card) ?? 1) - 1;
      if (left > 0) this.#readers.set(card, left);
      else this.#readers.delete(card);
    };
  }

  /** Takes bodies that were fetched along with the outline, before any change was applied. */
  adopt({ seq, bodies }: Bodies, cardOf: (id: string) => Card | undefined): void {
    for (const [id, text] of Object.entries(bodies)) {
      const card = cardOf(id);
      if (!card) continue;
      card.body.value = text;
      this.#states.set(card, { seq });
    }
  }

  append(card: Card, chunk: Chunk): void {
    const state = this.#states.get(card);
    if (!state) return;
    if ("early" in state) state.early.push(chunk);
    else if (chunk.seq > state.seq) card.body.value = (card.body.peek() ?? "") + chunk.text;
  }

  /** The old text stays on show until the new one arrives. */
  invalidate(card: Card): void {
    this.#states.delete(card);
    if (this.#readers.has(card)) this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      const wanted = [...this.#readers.keys()].filter((card) => !this.#states.has(card) && !card.isProvisional);
      if (wanted.length > 0) void this.#load(wanted);
    });
  }

  async #load(cards: Card[]): Promise<void> {
    const fetching = cards.map((card) => ({ card, state: { early: [] as Chunk[] } }));
    for (const { card, state } of fetching) this.#states.set(card, state);
    const result = await this.#fetchBodies(cards.map((card) => card.id)).catch(() => undefined);
    const stillWanted = fetching.filter(({ card, state }) => this.#states.get(card) === state);
    batch(() => {
      for (const { card, state } of stillWanted) {
        const text = result?.bodies[card.id];
        if (!result || text === undefined) {
          this.#states.delete(card);
          continue;
        }
        const later = state.early.filter((chunk) => chunk.seq > result.seq);
        card.body.value = text + later.map((chunk) => chunk.text).join("");
        this.#states.set(card, { seq: result.seq });
      }
    });
    if (stillWanted.some(({ card }) => !this.#states.has(card))) setTimeout(() => this.#schedule(), RETRY_MS);
  }
}
