/** Links that stay in Rabbithole: to a card, to words in it, or to a page of a PDF. */

import { decode } from "./addresses";

export interface Link {
  /** Absent for this hole. */
  hole?: string | undefined;
  /** Absent for a page of the PDF that the link's own card grew from. */
  card?: string | undefined;
  text?: string | undefined;
  page?: number | undefined;
}

/** Reads `card:NODE`, `card:HOLE/NODE` and `#card=NODE&text=WORDS`, each of which may name a page, and `#page=7`. */
export function parseLink(href: string): Link | undefined {
  const [, hole, card, fragment = ""] = /^(?:card:(?:([^/#]+)\/)?([^#]+))?(?:#(.*))?$/is.exec(href) ?? [];
  const named = new URLSearchParams(fragment);
  const link = {
    hole: hole ? decode(hole) : named.get("hole") || undefined,
    card: card ? decode(card) : named.get("card") || undefined,
    text: named.get("text") || undefined,
    page: /^0*[1-9]\d{0,8}$/.test(named.get("page") ?? "") ? Number(named.get("page")) : undefined,
  };
  return link.card || link.page ? link : undefined;
}

/** The form that a link takes in the page, where a browser knows no `card:`. */
export function asFragment(link: Link): string {
  return `#${new URLSearchParams(Object.entries(link).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])))}`;
}
