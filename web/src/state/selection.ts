import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Card } from "../model/card";
import type { HoleModel } from "../model/model";
import type { Mode } from "../model/view";

/** The cards that the person is on, points at, or has chosen. */
export class CardSelection {
  /** The branch whose mark the keyboard is on, and the one under the pointer. */
  readonly walked = signal<Card | undefined>(undefined);
  readonly hovered = signal<Card | undefined>(undefined);
  /** Cards for a synthesis. */
  readonly chosen = signal<ReadonlySet<Card>>(new Set());

  /** The card that keys act on and the reader shows. If it is deleted, its nearest ancestor takes over. */
  readonly current = computed(() => this.#trail.value.findLast((card) => this.#model.has(card)) ?? this.#model.root);

  /** Branches whose mark and edge stand out. */
  readonly lit = computed(() =>
    [this.current.value, this.walked.value, this.hovered.value].filter((card) => card !== undefined),
  );

  readonly #model: HoleModel;
  readonly #trail = signal<readonly Card[]>([]);

  constructor(model: HoleModel) {
    this.#model = model;
  }

  setCurrent(card: Card): void {
    this.#model.markRead(card);
    if (this.#trail.peek().at(-1) === card) return;
    batch(() => {
      this.#trail.value = card.trail;
      this.walked.value = undefined;
      this.hovered.value = undefined;
    });
  }

  toggleChosen(card: Card): void {
    const chosen = new Set(this.chosen.peek());
    if (!chosen.delete(card)) chosen.add(card);
    this.chosen.value = chosen;
  }

  /** Keys must never act on a card that is folded away, so the collapsed one takes over. Returns a function that stops this. */
  keepCurrentShown(mode: ReadonlySignal<Mode>): () => void {
    return effect(() => {
      const card = this.current.value;
      const collapsed = mode.value === "canvas" ? card?.trail.find(({ node }) => node.collapsed) : undefined;
      if (collapsed && collapsed !== card) untracked(() => this.setCurrent(collapsed));
    });
  }

  /** An answer that ends while the person is on its card has been read. Returns a function that stops this. */
  keepCurrentRead(): () => void {
    return effect(() => {
      const card = this.current.value;
      if (card?.node.unread && document.visibilityState === "visible") untracked(() => this.#model.markRead(card));
    });
  }
}
