import type { Citation } from "../api/types";
import type { Card } from "./card";
import type { Link } from "./markdown/links";
import type { HoleModel } from "./model";

const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");

/** The daemon's verdict on a citation in a card's text, once it has one. */
export function citationOf({ node }: Card, { cite = "", quote = "" }: Link): Citation | undefined {
  const named = node.citations?.filter(({ ref }) => ref === cite.trim()) ?? [];
  // The two parsers may undo an odd escape differently.
  return named.find((each) => each.quote === quote) ?? named.find((each) => letters(each.quote) === letters(quote));
}

/** As in "Tides, page 7". */
export function placeOf(model: HoleModel, citation: Citation | undefined): string {
  return [model.card(citation?.node_id)?.title ?? citation?.title, citation?.page && `page ${citation.page}`].filter(Boolean).join(", ");
}
