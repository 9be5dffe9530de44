import { signal } from "@preact/signals";
import type { Card } from "../model/card";

/** What is open over the cards, or beside them. */
export class Overlays {
  readonly dialog = signal<"search" | "keys" | "add" | "connect" | undefined>(undefined);
  readonly outlineOpen = signal(false);
  /** The outline lists what was asked, in place of every card's title. */
  readonly questionsOnly = signal(false);
  /** The margin note that is open. */
  readonly openNote = signal<Card | undefined>(undefined);
  /** The card whose title is a field. */
  readonly renaming = signal<Card | undefined>(undefined);
}
