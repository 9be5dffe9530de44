// A draft's key says which box it was typed in.
import type { Card } from "../model/card";
import type { Draft } from "./drafts";

export const FREE_NOTE_KEY = "free-note";
export const SYNTHESIS_KEY = "synthesis";
export const WHOLE_HOLE_KEY = "whole-hole";
export const NEW_DOCUMENT_KEY = "new-document";
/** Holds no text, only the documents that asks of the whole hole leave out. */
export const LEFT_OUT_KEY = "left-out";

export const followUpKey = ({ id }: Card) => `follow-up:${id}`;
export const editKey = ({ id, node }: Card) => `${node.kind === "note" ? "note" : "edit"}:${id}`;
export const noteOnKey = ({ id }: Card) => `note-on.${id}`;

type KeyOfHole = typeof FREE_NOTE_KEY | typeof SYNTHESIS_KEY | typeof WHOLE_HOLE_KEY | typeof NEW_DOCUMENT_KEY;

export interface DraftHome {
  kind: "passage" | "follow-up" | "note" | "edit" | "note-on" | KeyOfHole;
  cardId?: string | undefined;
}

export function homeOf(key: string, { passage }: Pick<Draft, "passage">): DraftHome {
  if (passage) return { kind: "passage", cardId: passage.nodeId };
  const [, kind = key, cardId] = /^(follow-up|note-on|note|edit)[:.](.*)/s.exec(key) ?? [];
  return { kind: kind as DraftHome["kind"], cardId };
}
