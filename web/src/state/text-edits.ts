import { signal } from "@preact/signals";
import { askAgain } from "../model/asks";
import type { Card } from "../model/card";
import type { TextTarget } from "../model/marks";
import type { HoleModel } from "../model/model";
import { showError, showToast } from "../ui/toasts";
import { wordsInView } from "./body-view";
import type { Display } from "./display";
import { editKey } from "./draft-keys";
import type { Drafts } from "./drafts";

interface Needs {
  model: HoleModel;
  display: Display;
  drafts: Drafts;
}

/** What keeps a card's text from being replaced just now. */
export function whyNotEditable({ node }: Card): string | undefined {
  if (node.status === "pending") return "This card is being answered. Wait for the answer, or stop it.";
  return node.document?.file?.following ? "This document follows its file. Edit the file, or stop following it." : undefined;
}

/** Cards whose text is being edited. An edit is a draft until it is saved, so a reload in the middle loses nothing. */
export class TextEdits {
  readonly #stores: Needs;
  readonly #editing = signal<Card | undefined>(undefined);
  /** The card whose editor has been cleared, which leaves no draft to say so. */
  readonly #emptied = signal<Card | undefined>(undefined);
  /** The words that were on show as each editor opened. */
  readonly #places = new WeakMap<Card, TextTarget>();

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  has(card: Card): boolean {
    return this.#editing.value === card || this.#draftOf(card) !== "";
  }

  /** The text as the person sees it, once it is loaded. */
  textOf(card: Card): string | undefined {
    return this.#draftOf(card) || (this.#emptied.value === card ? "" : card.body.value);
  }

  /** Whether someone has given the card another text since the person began to change this one. */
  isOvertaken(card: Card): boolean {
    const { basedOn } = this.#stores.drafts.get(editKey(card));
    return basedOn !== undefined && basedOn !== card.node.version;
  }

  /** The markdown line at which the card's editor opened. */
  get startLine(): number | undefined {
    const card = this.#editing.peek();
    return card && this.#places.get(card)?.line;
  }

  start(card: Card): void {
    const words = wordsInView(this.#stores.display.bodies.get(card));
    if (words) this.#places.set(card, words);
    this.#editing.value = card;
  }

  change(card: Card, text: string): void {
    const { drafts } = this.#stores;
    this.#emptied.value = text === "" ? card : undefined;
    this.#editing.value = card;
    drafts.update(editKey(card), { text, basedOn: drafts.get(editKey(card)).basedOn ?? card.node.version });
  }

  /** An editor that was left empty opens on the card's text again. */
  leave(card: Card): void {
    if (this.#emptied.peek() === card) this.#emptied.value = undefined;
  }

  /** Leaves the editor without saving. What was typed can be had back. */
  end(card: Card): void {
    const { drafts } = this.#stores;
    const [key, draft] = [editKey(card), drafts.get(editKey(card))];
    this.#close(card);
    if (draft.text && draft.text !== card.body.peek()) showToast("Edit discarded.", { label: "Undo", run: () => drafts.update(key, draft) });
  }

  save(card: Card): void {
    const { model } = this.#stores;
    const isNote = card.node.kind === "note";
    // Leading spaces may be a block of code.
    const content = isNote ? this.textOf(card)?.trim() : this.textOf(card);
    if (content?.trim() && content !== card.body.peek()) {
      const nodeId = card.id;
      model.write(isNote ? { type: "patch", nodeId, body: { content } } : { type: "rewrite", nodeId, body: { id: crypto.randomUUID(), content } });
    }
    this.#close(card);
  }

  /** An edit in hand is saved first, so that the question is what the person sees. */
  turnIntoAsk(card: Card): void {
    if (this.textOf(card)?.trim() === "") return showError("The note is empty. Write the question in it first.");
    this.save(card);
    askAgain(this.#stores.model, card);
  }

  #close(card: Card): void {
    const { display, drafts } = this.#stores;
    const target = this.#places.get(card);
    this.#places.delete(card);
    if (target) display.landing.value = { card, target, mode: display.mode.peek() };
    if (this.#editing.peek() === card) this.#editing.value = undefined;
    this.leave(card);
    drafts.clear(editKey(card));
  }

  #draftOf(card: Card): string {
    return this.#stores.drafts.get(editKey(card)).text;
  }
}
