// A question is plain text, but for the links to cards that `[[` writes.

import { escaped } from "./markdown/portable";

const LINK = /\[((?:\\.|[^\\[\]\n])*)\]\((card:[^\s()]+)\)/g;

export function linkTo(title: string, cardId: string, holeId?: string): string {
  const address = [holeId, cardId].flatMap((id) => (id === undefined ? [] : encodeURIComponent(id).replace(/[()]/g, (char) => `%${char.charCodeAt(0).toString(16)}`)));
  return `[${escaped(title.replaceAll("[", "(").replaceAll("]", ")").replace(/\s+/g, " "))}](card:${address.join("/")})`;
}

/** Its stretches of text, and between them its links. */
export function partsOf(question: string): { words: string; href?: string }[] {
  const pieces = question.split(LINK);
  return pieces.flatMap((piece, index) => {
    if (index % 3 === 0) return [{ words: piece }];
    return index % 3 === 1 ? [{ words: piece.replace(/\\(.)/g, "$1"), href: pieces[index + 1]! }] : [];
  });
}

export function withoutLinks(question: string): string {
  return partsOf(question).map(({ words }) => words).join("");
}
