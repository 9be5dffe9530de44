import { useEffect } from "preact/hooks";
import type { Card } from "../model/card";
import { useModel } from "../state/context";

/** A card's label in a list. A note's is its words, so they are fetched. */
export function useLabel(card: Card): string {
  const { bodies } = useModel();
  const isNote = card.node.kind === "note";
  useEffect(() => (isNote ? bodies.use(card) : undefined), [card, isNote]);
  return card.label;
}
