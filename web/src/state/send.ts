import type { NewAsk, Rect } from "../api/types";
import { quoteOf } from "../model/anchoring/pdf";
import { type Card, DEFAULT_SIZES, HEADER_HEIGHT } from "../model/card";
import { claimPlace } from "../model/layout/arrange";
import { departureY } from "../model/layout/edges";
import type { Point, Size } from "../model/layout/geometry";
import { beside } from "../model/layout/placement";
import type { Creation, HeldCreation } from "../model/writes";
import { isByTouch, isNarrow } from "../ui/preferences";
import { showToast } from "../ui/toasts";
import type { Passage } from "./drafts";
import type { Workspace } from "./workspace";

/** The id of the mark on the words being asked about. */
export const OPEN_BOX_MARK = "open-box";

export const LONGEST_QUESTION = 100_000;

/** What an ask or a note is about. With no parent, it is about nothing in particular. */
export interface Subject {
  parent?: Card | undefined;
  passage?: Passage | undefined;
  /** Where on the canvas the card should go, if not beside its parent. */
  at?: Point | undefined;
}

export type Question = Pick<
  NewAsk,
  "question" | "lens" | "attachments" | "agent_id" | "synthesis" | "second_opinion_of"
>;

/** As much of a new card as has to be in view. */
const GLIMPSE_HEIGHT = 340;

export function ask(workspace: Workspace, subject: Subject, question: Question): void {
  const about = { ...subject, parent: subject.parent ?? workspace.model.root };
  const body = { ...question, ...origin(about), rect: placeFor(workspace, about, DEFAULT_SIZES.answer) };
  create(workspace, { type: "ask", nodeId: crypto.randomUUID(), body });
}

/** A note on words goes in the margin, and any other note gets a card. */
export function addNote(workspace: Workspace, subject: Subject, content: string): void {
  const docked = subject.passage !== undefined && subject.parent !== undefined;
  const rect = docked ? undefined : placeFor(workspace, subject, DEFAULT_SIZES.note);
  create(workspace, { type: "note", nodeId: crypto.randomUUID(), body: { content, docked, rect, ...origin(subject) } });
}

export function askSecondOpinion(workspace: Workspace, card: Card): void {
  const { origin: first, parent_id } = card.node;
  const { question = "", ...asked } = first ?? {};
  const rect = card.rect && claimPlace(workspace.model, { ...card.rect, ...DEFAULT_SIZES.answer });
  const body = { ...asked, question, rect, parent_node_id: parent_id, second_opinion_of: card.id };
  create(workspace, { type: "ask", nodeId: crypto.randomUUID(), body });
}

/** Also turns a note into an ask. */
export function askAgain({ model }: Workspace, card: Card, agentId?: string): void {
  model.write({ type: "again", nodeId: card.id, body: { id: crypto.randomUUID(), agent_id: agentId } });
}

/** Hands a queued ask to one agent, or to anyone. */
export function readdress({ model }: Workspace, card: Card, agentId?: string): void {
  model.write({ type: "readdress", nodeId: card.id, body: { agent_id: agentId } });
}

/** Sends a refused ask or note again. If its parent has gone, it goes to the document instead. */
export function resend({ model }: Workspace, held: HeldCreation): void {
  const { write } = held;
  const parent = model.card(write.body.parent_node_id);
  const orphaned = { parent_node_id: undefined, anchor: undefined, second_opinion_of: undefined, docked: false };
  model.link?.discard(held);
  model.write({ ...write, body: { ...write.body, ...(parent ? {} : orphaned) } } as Creation);
}

function origin({ parent, passage }: Subject) {
  // The words of a card that has gone are still quoted, but have no place in another.
  const anchor = passage?.nodeId === parent?.id ? passage?.anchor : undefined;
  return { parent_node_id: parent?.id, selected_text: passage?.selectedText, anchor };
}

function placeFor({ model, mode }: Workspace, { parent, passage, at }: Subject, size: Size): Rect | undefined {
  if (at) return claimPlace(model, { x: Math.round(at.x), y: Math.round(at.y), ...size });
  if (!parent?.rect) return undefined;
  // Level with the marked words, as far as that keeps the card alongside its parent.
  const level =
    mode.peek() === "canvas" ? departureY(parent, passage ? OPEN_BOX_MARK : "") - HEADER_HEIGHT / 2 : -Infinity;
  const y = Math.max(parent.rect.y, Math.min(level, parent.rect.y + parent.box.h - size.h));
  return claimPlace(model, beside(parent.rect, size, y));
}

function create(workspace: Workspace, write: Creation): void {
  const { model, viewport, mode } = workspace;
  const parent = model.card(write.body.parent_node_id);
  if (parent?.node.collapsed) workspace.setCollapsed(parent, false);
  model.write(write);
  const card = model.card(write.nodeId);
  if (!card || card.isDocked) return;
  const offer = () => showToast(write.type === "ask" ? "Asked." : "Noted.", { label: "Open", run: () => workspace.visit(card) });
  if (mode.peek() === "canvas") {
    if (!parent) workspace.setCurrent(card);
    const glimpse = { ...card.box, h: Math.min(card.box.h, GLIMPSE_HEIGHT) };
    const words = parent && { ...parent.box, y: departureY(parent, OPEN_BOX_MARK) - 40, h: 80 };
    if (!words || viewport.holds([glimpse, words])) viewport.show(glimpse, words);
    // Someone at a keyboard may be typing their next question already.
    else if (workspace.typedIn() && !isByTouch.peek()) offer();
    // Leaving the words behind is a visit like any other: keys act on the new card, and Back returns.
    else workspace.visit(card);
  } else if (isNarrow.peek() && (quoteOf(card.node.origin) || parent?.node.pdf)) offer();
}
