import type { VirtualElement } from "@floating-ui/dom";
import { toWorld } from "../canvas/camera";
import { centre, type Point } from "../canvas/geometry";
import type { DocumentSelection, MarkBox } from "../document";
import { scaleOf } from "../document/dom";
import type { Card } from "../hole/card";
import type { Workspace } from "../workspace/workspace";
import type { Passage } from "./drafts";
import type { Subject } from "./send";

/** A floating box in which to ask or write a note. */
export interface Box extends Subject {
  draftKey: string;
  anchor: VirtualElement;
  /** Opened by selecting, so the selection is still the browser's and can be copied. */
  passive: boolean;
}

/** A part of a document, wherever scrolling and the camera take it. */
function anchorWithin(host: HTMLElement, { x, y, width, height }: MarkBox): VirtualElement {
  return {
    getBoundingClientRect() {
      const { left, top } = host.getBoundingClientRect();
      const scale = scaleOf(host);
      return new DOMRect(left + x * scale, top + y * scale, width * scale, height * scale);
    },
  };
}

export function openSelectionBox(
  workspace: Workspace,
  card: Card,
  { host, rect, selectedText, anchor }: DocumentSelection,
  { passive = true } = {},
): void {
  const { left, top } = host.getBoundingClientRect();
  const scale = scaleOf(host);
  const part = {
    x: (rect.x - left) / scale,
    y: (rect.y - top) / scale,
    width: rect.width / scale,
    height: rect.height / scale,
  };
  const passage: Passage = { nodeId: card.id, selectedText, anchor };
  workspace.box.value = {
    parent: card,
    passage,
    draftKey: workspace.drafts.keyFor(passage),
    anchor: anchorWithin(host, part),
    passive,
  };
}

export function reopenDraft(workspace: Workspace, card: Card, draftKey: string): void {
  const passage = workspace.drafts.passages.peek().get(draftKey);
  const host = workspace.documents.get(card)?.host;
  const mark = card.markBoxes.peek().get(draftKey);
  if (passage && host && mark)
    workspace.box.value = { parent: card, passage, draftKey, anchor: anchorWithin(host, mark), passive: false };
}

/** For a note on the bare canvas, at a point of the screen or else in its middle. */
export function openFreeBox({ box, viewport }: Workspace, point: Point = centre(viewport.frame)): void {
  const left = innerWidth - viewport.screen.peek().w;
  const anchor = { getBoundingClientRect: () => new DOMRect(left + point.x, point.y, 0, 0) };
  box.value = { at: toWorld(viewport.resting, point), draftKey: "free-note", anchor, passive: false };
}

/** For a note on a whole card, where there is no canvas to put one on. */
export function openCardBox({ box }: Workspace, card: Card): void {
  const anchor = { getBoundingClientRect: () => new DOMRect(innerWidth / 3, innerHeight / 3, 0, 0) };
  box.value = { parent: card, draftKey: `note-on.${card.id}`, anchor, passive: false };
}
