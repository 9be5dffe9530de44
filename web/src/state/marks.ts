import { quoteOf } from "../model/anchoring/pdf";
import type { Card } from "../model/card";
import type { Mark, MarkBox } from "../model/marks";
import type { HoleModel } from "../model/model";
import { type Boxes, OPEN_BOX_MARK } from "./boxes";
import type { Display } from "./display";
import type { Drafts } from "./drafts";
import type { Navigation } from "./navigation";
import type { Overlays } from "./overlays";
import type { Panes } from "./panes";
import type { CardSelection } from "./selection";

interface Needs {
  model: HoleModel;
  display: Display;
  panes: Panes;
  drafts: Drafts;
  selection: CardSelection;
  boxes: Boxes;
  overlays: Overlays;
  navigation: Navigation;
}

/** The marks on cards' words, and where they lead. Each stands for a branch, a margin note or a draft. */
export class Marks {
  readonly #stores: Needs;

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  on(card: Card): Mark[] {
    const { display, panes, selection, boxes, drafts } = this.#stores;
    const lit = [...selection.lit.value, ...(display.mode.value === "reader" ? panes.threads.value : [])];
    const box = boxes.shown.value;
    const marks = card.children.flatMap((child): Mark[] => {
      const { origin, kind, colour } = child.node;
      if (!origin || !quoteOf(origin)) return [];
      const { selected_text: selectedText, anchor } = origin;
      const mark = { id: child.id, selectedText, anchor, active: lit.includes(child) };
      return [kind === "note" ? { ...mark, kind, colour } : { ...mark, kind: "ask" }];
    });
    for (const [id, { nodeId, selectedText, anchor }] of drafts.passages.value) {
      if (nodeId === card.id && id !== box?.draftKey) marks.push({ id, selectedText, anchor, kind: "draft" });
    }
    if (box?.parent === card && box.passage) {
      marks.push({
        id: OPEN_BOX_MARK,
        selectedText: box.passage.selectedText,
        anchor: box.passage.anchor,
        kind: "draft",
        active: true,
      });
    }
    return marks;
  }

  /** The id of the mark at a point of the screen, other than that of the open box. */
  at(card: Card, { clientX, clientY }: MouseEvent): string | undefined {
    const ids = this.#stores.display.bodies.get(card)?.marksAt(clientX, clientY);
    return ids?.find((id) => id !== OPEN_BOX_MARK);
  }

  /** What a body calls so that pins and edges follow its marks. */
  laidOut(card: Card, boxes: ReadonlyMap<string, MarkBox>): void {
    card.markBoxes.value = boxes;
    this.#stores.display.redraw();
  }

  hover(id: string | undefined): void {
    const { model, selection } = this.#stores;
    selection.hovered.value = model.card(id);
  }

  follow(card: Card, id: string): void {
    const { model, boxes, overlays, navigation } = this.#stores;
    const branch = model.card(id);
    if (!branch) boxes.reopenDraft(card, id);
    else if (branch.isDocked) overlays.openNote.value = branch;
    else navigation.visit(branch);
  }
}
