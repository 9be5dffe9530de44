import { type Signal, signal } from "@preact/signals";
import type { Card } from "../model/card";
import type { Mode, View } from "../model/view";

interface Reading {
  readonly showsText: Signal<boolean>;
  /** As a share of the width at hand, which differs between the canvas and the reader. */
  readonly zooms: Signal<Partial<Record<Mode, number>>>;
  /** The page, and the share of it that has been scrolled past. */
  place?: number | undefined;
}

const ZOOMS = [0.5, 0.65, 0.8, 1, 1.25, 1.5, 2, 3, 4];

/** How each PDF is being read. It outlives the card's element, so that the canvas, the reader and Back agree. */
export class PdfReadings {
  readonly #readings = new Map<Card, Reading>();

  of(card: Card): Reading {
    let reading = this.#readings.get(card);
    if (!reading) this.#readings.set(card, (reading = { showsText: signal(false), zooms: signal({}) }));
    return reading;
  }

  show(card: Card, text: boolean): void {
    const { showsText } = this.of(card);
    if (text === showsText.peek()) return;
    card.markBoxes.value = new Map();
    showsText.value = text;
  }

  zoomOf(card: Card, mode: Mode): number {
    return ZOOMS.find((zoom) => zoom === this.of(card).zooms.value[mode]) ?? 1;
  }

  /** A step of 0 fits the width. */
  zoom(card: Card, mode: Mode, step: 1 | 0 | -1): void {
    const [{ zooms }, now] = [this.of(card), this.zoomOf(card, mode)];
    zooms.value = { ...zooms.peek(), [mode]: step === 0 ? 1 : (ZOOMS[ZOOMS.indexOf(now) + step] ?? now) };
  }

  get saved(): View["pdfs"] {
    return Object.fromEntries([...this.#readings].map(([{ id }, { showsText, place, zooms }]) => [id, { text: showsText.peek(), place, zooms: zooms.peek() }]));
  }

  restore(saved: View["pdfs"], cardOf: (id: string) => Card | undefined): void {
    const named = Object.keys(saved).flatMap((id) => cardOf(id) ?? []);
    for (const card of new Set([...this.#readings.keys(), ...named])) {
      this.of(card).place = saved[card.id]?.place;
      if (saved[card.id]?.zooms) this.of(card).zooms.value = saved[card.id]!.zooms!;
      this.show(card, saved[card.id]?.text ?? false);
    }
  }
}
