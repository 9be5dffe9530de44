import type { Card } from "../model/card";
import type { HoleModel } from "../model/model";
import { followUpsOf, headOf, isFollowUp, isLongDocument } from "../model/threads";
import { showToast } from "../ui/toasts";
import { type Boxes, OPEN_BOX_MARK } from "./boxes";
import type { Display } from "./display";
import { editKey, followUpKey, homeOf, NEW_DOCUMENT_KEY, SYNTHESIS_KEY, WHOLE_HOLE_KEY } from "./draft-keys";
import { type Drafts, isWritten } from "./drafts";
import type { Focus } from "./focus";
import type { Navigation } from "./navigation";
import type { Overlays } from "./overlays";
import type { Panes } from "./panes";
import type { CardSelection } from "./selection";
import { type TextEdits, whyNotEditable } from "./text-edits";

interface Needs {
  model: HoleModel;
  display: Display;
  panes: Panes;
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
    const { display, drafts, panes, boxes, navigation, focus } = this.#stores;
    const isReading = display.mode.peek() === "reader";
    // A conversation has one box, which follows on from its last card.
    const endsThread = isReading && followUpsOf(headOf(card)).at(-1) === card && !isWritten(drafts.get(followUpKey(card)));
    const owner = endsThread ? headOf(card) : card;
    const hasNoBox = owner.isDocked || (isReading ? isFollowUp(owner) : owner.node.kind === "note");
    if (hasNoBox) return boxes.openLoose(followUpKey(owner));
    // A long document's box stands where the answers do.
    if (isReading && isLongDocument(owner) && panes.threads.peek().length > 0) navigation.visit(owner);
    else navigation.reach(owner);
    focus.moveTo(owner, "follow-up");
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
