/** Links that stay in Rabbithole: to a card, to words in it, to a page of a PDF, to a file of a folder, or a citation. */

import { decode } from "./addresses";

export interface Link {
  /** Absent for this hole. */
  hole?: string | undefined;
  /** Absent for a page of the PDF that the link's own card grew from. */
  card?: string | undefined;
  text?: string | undefined;
  page?: number | undefined;
  /** A path within one of the hole's folders. */
  file?: string | undefined;
  /** In a file, from 1. */
  line?: number | undefined;
  /** A citation's `ref`. */
  cite?: string | undefined;
  quote?: string | undefined;
}

/** Reads `card:NODE`, `card:HOLE/NODE` and `#card=NODE&text=WORDS`, each of which may name a page, and `#page=7`. */
export function parseLink(href: string): Link | undefined {
  const [, hole, card, fragment = ""] = /^(?:card:(?:([^/#]+)\/)?([^#]+))?(?:#(.*))?$/is.exec(href) ?? [];
  const named = new URLSearchParams(fragment);
  const word = (name: string) => named.get(name) || undefined;
  const count = (name: string) => (/^0*[1-9]\d{0,8}$/.test(word(name) ?? "") ? Number(word(name)) : undefined);
  const link = {
    hole: hole ? decode(hole) : word("hole"),
    card: card ? decode(card) : word("card"),
    text: word("text"),
    page: count("page"),
    file: word("file"),
    line: count("line"),
    cite: word("cite"),
    quote: word("quote"),
  };
  return link.card || link.page || link.file || link.cite ? link : undefined;
}

/** The form that a link takes in the page, where a browser knows no `card:`. */
export function asFragment(link: Link): string {
  return `#${new URLSearchParams(Object.entries(link).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])))}`;
}
