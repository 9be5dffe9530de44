import { type Signal, signal } from "@preact/signals";
import type { Card } from "../model/card";
import type { View } from "../model/view";

interface Reading {
  readonly showsText: Signal<boolean>;
  /** The page, and the share of it that has been scrolled past. */
  place?: number | undefined;
}

/** How each PDF is being read. It outlives the card's element, so that the canvas, the reader and Back agree. */
export class PdfReadings {
  readonly #readings = new Map<Card, Reading>();

  of(card: Card): Reading {
    let reading = this.#readings.get(card);
    if (!reading) this.#readings.set(card, (reading = { showsText: signal(false) }));
    return reading;
  }

  show(card: Card, text: boolean): void {
    const { showsText } = this.of(card);
    if (text === showsText.peek()) return;
    card.markBoxes.value = new Map();
    showsText.value = text;
  }

  get saved(): View["pdfs"] {
    return Object.fromEntries([...this.#readings].map(([{ id }, { showsText, place }]) => [id, { text: showsText.peek(), place }]));
  }

  restore(saved: View["pdfs"], cardOf: (id: string) => Card | undefined): void {
    const named = Object.keys(saved).flatMap((id) => cardOf(id) ?? []);
    for (const card of new Set([...this.#readings.keys(), ...named])) {
      this.of(card).place = saved[card.id]?.place;
      this.show(card, saved[card.id]?.text ?? false);
    }
  }
}
