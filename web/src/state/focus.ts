import { signal } from "@preact/signals";
import type { Card } from "../model/card";
import type { HoleModel } from "../model/model";
import type { Mode } from "../model/view";
import type { Display } from "./display";

export type CardPart = "body" | "follow-up" | "editor" | "synthesis" | "page-number";

interface Needs {
  model: HoleModel;
  display: Display;
}

/** Which part of which card has the keyboard, or is to get it. */
export class Focus {
  /** Taken up by its card as soon as that is on screen. */
  readonly request = signal<{ card: Card; part: CardPart; mode: Mode } | undefined>(undefined);
  readonly #stores: Needs;

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  moveTo(card: Card, part: CardPart): void {
    this.request.value = { card, part, mode: this.#stores.display.mode.peek() };
  }

  /** The card that has the focus in one of its fields. */
  typedIn(): Card | undefined {
    const field = document.activeElement?.closest("input, textarea, select");
    return this.#stores.model.card(field?.closest<HTMLElement>("[data-card]")?.dataset.card);
  }
}
