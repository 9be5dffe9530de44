import { signal } from "@preact/signals";
import { askAgain } from "../model/asks";
import type { Card } from "../model/card";
import type { HoleModel } from "../model/model";
import { showError } from "../ui/toasts";
import { noteEditKey } from "./draft-keys";
import type { Drafts } from "./drafts";

interface Needs {
  model: HoleModel;
  drafts: Drafts;
}

/** Notes that are being edited. An edit is a draft until it is saved, so a reload in the middle loses nothing. */
export class NoteEdits {
  readonly #stores: Needs;
  readonly #editing = signal<Card | undefined>(undefined);
  /** The note whose editor has been cleared, which leaves no draft to say so. */
  readonly #emptied = signal<Card | undefined>(undefined);

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  has(card: Card): boolean {
    return this.#editing.value === card || this.#draftOf(card) !== "";
  }

  /** The note as the person sees it, once it is loaded. */
  textOf(card: Card): string | undefined {
    return this.#draftOf(card) || (this.#emptied.value === card ? "" : card.body.value);
  }

  start(card: Card): void {
    this.#editing.value = card;
  }

  change(card: Card, text: string): void {
    this.#emptied.value = text === "" ? card : undefined;
    this.start(card);
    this.#stores.drafts.update(noteEditKey(card), { text });
  }

  /** An editor that was left empty opens on the note's text again. */
  leave(card: Card): void {
    if (this.#emptied.peek() === card) this.#emptied.value = undefined;
  }

  end(card: Card): void {
    if (this.#editing.peek() === card) this.#editing.value = undefined;
    this.leave(card);
    this.#stores.drafts.clear(noteEditKey(card));
  }

  save(card: Card): void {
    const content = this.textOf(card)?.trim();
    if (content && content !== card.body.peek()) this.#stores.model.write({ type: "patch", nodeId: card.id, body: { content } });
    this.end(card);
  }

  /** An edit in hand is saved first, so that the question is what the person sees. */
  turnIntoAsk(card: Card): void {
    if (this.textOf(card)?.trim() === "") return showError("The note is empty. Write the question in it first.");
    this.save(card);
    askAgain(this.#stores.model, card);
  }

  #draftOf(card: Card): string {
    return this.#stores.drafts.get(noteEditKey(card)).text;
  }
}
