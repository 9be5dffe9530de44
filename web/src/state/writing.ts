import type { Card } from "../model/card";
import type { HoleModel } from "../model/model";
import { type Boxes, OPEN_BOX_MARK } from "./boxes";
import type { Display } from "./display";
import { followUpKey, homeOf, SYNTHESIS_KEY } from "./draft-keys";
import { type Drafts, isWritten } from "./drafts";
import type { Focus } from "./focus";
import type { Navigation } from "./navigation";
import type { NoteEdits } from "./note-edits";
import type { CardSelection } from "./selection";

interface Needs {
  model: HoleModel;
  display: Display;
  drafts: Drafts;
  selection: CardSelection;
  boxes: Boxes;
  focus: Focus;
  navigation: Navigation;
  noteEdits: NoteEdits;
}

/** Leads the person to where they can write, so that the very next key lands there. */
export class Writing {
  readonly #stores: Needs;

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  startFollowUp(card: Card): void {
    const { display, boxes, navigation, focus } = this.#stores;
    const hasNoBox = card.isDocked || (card.node.kind === "note" && display.mode.peek() === "canvas");
    if (hasNoBox) return boxes.openLoose(followUpKey(card));
    navigation.reach(card);
    focus.moveTo(card, "follow-up");
  }

  editNote(card: Card): void {
    const { navigation, noteEdits, focus } = this.#stores;
    navigation.reach(card);
    noteEdits.start(card);
    focus.moveTo(card, "note");
  }

  /** Chooses the cards of the synthesis being drafted. False if it has none left. */
  resumeSynthesis(): boolean {
    const { drafts, model, selection } = this.#stores;
    const draft = drafts.get(SYNTHESIS_KEY);
    const cards = isWritten(draft) ? (draft.cards ?? []).flatMap((id) => model.card(id) ?? []) : [];
    if (cards.length > 0) selection.chosen.value = new Set(cards);
    return cards.length > 0;
  }

  /** Opens a draft where it was typed, or in a box of its own if that place has gone. */
  openDraft(key: string): void {
    const { drafts, model, boxes, navigation, focus } = this.#stores;
    const { kind, cardId } = homeOf(key, drafts.get(key));
    const card = model.card(cardId);
    if (card && kind === "follow-up") return this.startFollowUp(card);
    if (card?.node.kind === "note" && kind === "note") return this.editNote(card);
    if (kind === SYNTHESIS_KEY && model.root && this.resumeSynthesis()) return focus.moveTo(model.root, "synthesis");
    if (card) navigation.visit(card, { landOn: kind === "passage" && !card.node.pdf ? OPEN_BOX_MARK : undefined });
    boxes.openLoose(key);
  }
}
