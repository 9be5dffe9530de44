import type { Colour, NewAsk, Rect } from "../api/types";
import { type Card, DEFAULT_SIZES, HEADER_HEIGHT } from "../model/card";
import { besideDocuments, freePlace } from "../model/layout/arrange";
import { departureY } from "../model/layout/edges";
import type { Size } from "../model/layout/geometry";
import { claimPlace } from "../model/layout/moves";
import type { HoleModel } from "../model/model";
import { isFollowUp } from "../model/threads";
import { type Creation, parentIdOf } from "../model/writes";
import { isByTouch, isNarrow } from "../ui/preferences";
import { showToast } from "../ui/toasts";
import { OPEN_BOX_MARK, type Subject } from "./boxes";
import type { Display } from "./display";
import type { Focus } from "./focus";
import type { LeftOut } from "./left-out";
import type { Navigation } from "./navigation";
import type { Panes } from "./panes";
import type { CardSelection } from "./selection";
import type { Viewport } from "./viewport";

export type Question = Pick<
  NewAsk,
  "question" | "lens" | "mode" | "attachments" | "agent_id" | "synthesis" | "second_opinion_of"
>;

/** As much of a new card as has to be in view. */
const GLIMPSE_HEIGHT = 340;

interface Needs {
  model: HoleModel;
  display: Display;
  panes: Panes;
  viewport: Viewport;
  selection: CardSelection;
  focus: Focus;
  navigation: Navigation;
  leftOut: LeftOut;
}

/** Makes new asks and notes, finds each a place, and brings it into view. */
export class Sender {
  readonly #stores: Needs;

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  ask(subject: Subject, question: Question): void {
    if (subject.isWholeHole) return this.#askWholeHole(question);
    const about = { ...subject, parent: subject.parent ?? this.#stores.model.root };
    const body = { ...question, ...origin(about), rect: this.#placeFor(about, DEFAULT_SIZES.answer) };
    this.#create({ type: "ask", nodeId: crypto.randomUUID(), body });
  }

  /** A note on words goes in the margin, and any other note gets a card. One with no text is a highlight. */
  addNote(subject: Subject, content: string, colour?: Colour): void {
    const docked = subject.passage !== undefined && subject.parent !== undefined;
    const rect = docked ? undefined : this.#placeFor(subject, DEFAULT_SIZES.note);
    this.#create({ type: "note", nodeId: crypto.randomUUID(), body: { content, colour, docked, rect, ...origin(subject) } });
  }

  askSecondOpinion(card: Card): void {
    const { origin: first, parent_id } = card.node;
    const { question = "", ...asked } = first ?? {};
    const rect = card.rect && freePlace(this.#stores.model, { ...card.rect, ...DEFAULT_SIZES.answer });
    const body = { ...asked, question, rect, parent_node_id: parent_id, second_opinion_of: card.id };
    this.#create({ type: "ask", nodeId: crypto.randomUUID(), body });
  }

  #askWholeHole(question: Question): void {
    const { model, selection, leftOut } = this.#stores;
    const rect = freePlace(model, besideDocuments(model, selection.current.peek()));
    const left_out = leftOut.documents.peek().map(({ id }) => id);
    const body = { ...question, rect, whole_hole: true, left_out: left_out.length > 0 ? left_out : undefined };
    this.#create({ type: "ask", nodeId: crypto.randomUUID(), body });
  }

  #placeFor({ parent, passage, at }: Subject, size: Size): Rect | undefined {
    const { model, display, viewport } = this.#stores;
    if (at) return freePlace(model, { x: Math.round(at.x), y: Math.round(at.y), ...size });
    if (!parent?.rect) return undefined;
    // Its hidden branches come back first, since they may want the same place.
    if (parent.node.collapsed) model.setCollapsed(parent, false);
    if (display.mode.peek() !== "canvas") return claimPlace(model, parent, size, parent.rect.y, () => true);
    // Level with the marked words, as far as that keeps the card alongside its parent.
    const level = departureY(parent, passage ? OPEN_BOX_MARK : "") - HEADER_HEIGHT / 2;
    const y = Math.max(parent.rect.y, Math.min(level, parent.rect.y + parent.box.h - size.h));
    return claimPlace(model, parent, size, y, (rect) => viewport.holds([glimpseOf(rect), wordsAskedOn(parent)]));
  }

  #create(write: Creation): void {
    const { model, display, panes, viewport, selection, focus, navigation } = this.#stores;
    const parent = model.card(parentIdOf(write));
    if (parent?.node.collapsed) model.setCollapsed(parent, false);
    model.write(write);
    const card = model.card(write.nodeId);
    if (!card || card.isDocked) return;
    // No card on show would lead to it.
    if (card.isAskedOfHole) return navigation.visit(card);
    // Enter opens it.
    if (parent === selection.current.peek()) selection.walked.value = card;
    const offer = () => showToast(write.type === "ask" ? "Asked." : "Noted.", { label: "Open", run: () => navigation.visit(card) });
    if (display.mode.peek() === "canvas") {
      if (!parent) selection.setCurrent(card);
      const [glimpse, words] = [glimpseOf(card.box), parent && wordsAskedOn(parent)];
      if (!words || viewport.holds([glimpse, words])) viewport.show(glimpse, words);
      // Someone at a keyboard may be typing their next question already.
      else if (focus.typedIn() && !isByTouch.peek()) offer();
      // Leaving the words behind is a visit like any other: keys act on the new card, and Back returns.
      else navigation.visit(card);
    } else if (isNarrow.peek() && !isFollowUp(card)) navigation.visit(card);
    else {
      panes.open(card, { keepsAnswer: true });
      if (!panes.shows(selection.current.peek()!)) selection.setCurrent(card);
    }
  }
}

function glimpseOf(rect: Rect): Rect {
  return { ...rect, h: Math.min(rect.h, GLIMPSE_HEIGHT) };
}

/** The lines around the open box's words, or else the follow-up box. */
function wordsAskedOn(parent: Card): Rect {
  return { ...parent.box, y: departureY(parent, OPEN_BOX_MARK) - 40, h: 80 };
}

function origin({ parent, passage }: Subject) {
  // The words of a card that has gone are still quoted, but have no place in another.
  const anchor = passage?.nodeId === parent?.id ? passage?.anchor : undefined;
  return { parent_node_id: parent?.id, selected_text: passage?.selectedText, anchor };
}
