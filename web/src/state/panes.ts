import { batch, computed, signal } from "@preact/signals";
import type { Card } from "../model/card";
import type { HoleModel } from "../model/model";
import { headOf, isFollowUp } from "../model/threads";

export const THREADS_ON_SHOW = 2;

/** What the reader shows: a document, and beside it the conversations that lead to one answer. */
export class Panes {
  readonly source = computed(() => {
    const chosen = this.#source.value;
    return chosen && this.#model.has(chosen) ? chosen : this.#model.root;
  });

  /** The first card of each, outermost first. One that is deleted gives way to the one before. */
  readonly threads = computed(() =>
    this.#trail.value.filter((card) => this.#model.has(card) && !this.#model.isDocument(card) && !isFollowUp(card)),
  );

  /** False once the person turns to the source, so that nothing lies over it. */
  readonly mayCoverSource = signal(false);
  /** A follow-up that is to scroll into sight. */
  readonly sought = signal<Card | undefined>(undefined);

  readonly #model: HoleModel;
  readonly #source = signal<Card | undefined>(undefined);
  readonly #trail = signal<readonly Card[]>([]);

  constructor(model: HoleModel) {
    this.#model = model;
  }

  shows(card: Card): boolean {
    return [this.source.peek(), ...this.threads.peek().slice(-THREADS_ON_SHOW)].includes(headOf(card));
  }

  /** Whether it belongs to the conversations on show. */
  continuesWith(card: Card): boolean {
    return card.trail.includes(this.threads.peek()[0]!);
  }

  /** Going on in a conversation leaves the source as it is, even if a citation has put another there. */
  open(card: Card, { keepsAnswer = false } = {}): void {
    const document = card.trail.findLast((each) => this.#model.isDocument(each));
    const isInSource = headOf(card) === document;
    batch(() => {
      if (document && (isInSource || !this.continuesWith(card))) this.#source.value = document;
      if (!isInSource || !keepsAnswer) this.#trail.value = isInSource ? [] : card.trail;
      this.mayCoverSource.value = !isInSource;
      this.sought.value = isFollowUp(card) ? card : undefined;
    });
  }

  restore(source: Card | undefined, answer: Card | undefined, current: Card): void {
    batch(() => {
      this.#trail.value = answer?.trail ?? [];
      this.#source.value = source;
      if (this.shows(current)) this.mayCoverSource.value = headOf(current) !== this.source.peek();
      else this.open(current);
    });
  }
}
