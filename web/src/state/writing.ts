import type { Card } from "../model/card";
import type { HoleModel } from "../model/model";
import { showToast } from "../ui/toasts";
import { type Boxes, OPEN_BOX_MARK } from "./boxes";
import type { Display } from "./display";
import { editKey, followUpKey, homeOf, NEW_DOCUMENT_KEY, SYNTHESIS_KEY, WHOLE_HOLE_KEY } from "./draft-keys";
import { type Drafts, isWritten } from "./drafts";
import type { Focus } from "./focus";
import type { Navigation } from "./navigation";
import type { Overlays } from "./overlays";
import type { CardSelection } from "./selection";
import { type TextEdits, whyNotEditable } from "./text-edits";

interface Needs {
  model: HoleModel;
  display: Display;
  drafts: Drafts;
  selection: CardSelection;
  boxes: Boxes;
  focus: Focus;
  overlays: Overlays;
  navigation: Navigation;
  textEdits: TextEdits;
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

  edit(card: Card): void {
    const { model, navigation, textEdits, focus } = this.#stores;
    const obstacle = textEdits.has(card) ? undefined : whyNotEditable(card);
    const takeOver = () => {
      model.write({ type: "patch", nodeId: card.id, body: { following: false } });
      this.edit(card);
    };
    if (obstacle) return showToast(obstacle, card.node.document?.file?.following ? { label: "Stop following and edit", run: takeOver } : undefined);
    navigation.reach(card);
    textEdits.start(card);
    focus.moveTo(card, "editor");
  }

  askWholeHole(): void {
    this.#stores.boxes.openLoose(WHOLE_HOLE_KEY);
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
    const { drafts, model, boxes, navigation, focus, overlays } = this.#stores;
    const { kind, cardId } = homeOf(key, drafts.get(key));
    const card = model.card(cardId);
    if (card && kind === "follow-up") return this.startFollowUp(card);
    if (card && key === editKey(card)) return this.edit(card);
    if (kind === NEW_DOCUMENT_KEY) return void (overlays.dialog.value = "add");
    if (kind === SYNTHESIS_KEY && model.root && this.resumeSynthesis()) return focus.moveTo(model.root, "synthesis");
    if (card) navigation.visit(card, { landOn: kind === "passage" && !card.node.pdf ? OPEN_BOX_MARK : undefined });
    boxes.openLoose(key);
  }
}
