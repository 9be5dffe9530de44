// A draft's key says which box it was typed in.
import type { Card } from "../model/card";
import type { Draft } from "./drafts";

export const FREE_NOTE_KEY = "free-note";
export const SYNTHESIS_KEY = "synthesis";

export const followUpKey = ({ id }: Card) => `follow-up:${id}`;
export const noteEditKey = ({ id }: Card) => `note:${id}`;
export const noteOnKey = ({ id }: Card) => `note-on.${id}`;

export interface DraftHome {
  kind: "passage" | "follow-up" | "note" | "note-on" | typeof FREE_NOTE_KEY | typeof SYNTHESIS_KEY;
  cardId?: string | undefined;
}

export function homeOf(key: string, { passage }: Pick<Draft, "passage">): DraftHome {
  if (passage) return { kind: "passage", cardId: passage.nodeId };
  const [, kind = key, cardId] = /^(follow-up|note-on|note)[:.](.*)/s.exec(key) ?? [];
  return { kind: kind as DraftHome["kind"], cardId };
}
