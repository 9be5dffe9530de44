/** Tells one copy of some words from another by their sentence or line, which goes with them when text is reordered. */

import type { Anchor } from "../../api/types";
import { fold } from "./fold";

export const LINE_END = /\n/;
export const SENTENCE_END = /\n|(?<=[.!?])\s|(?<=[。！？])/;

/** Enough words to tell a phrase from any other. */
const COUNTED_WORDS = 16;
/** What may part two words of one block in markdown: punctuation, markup, and a line break that starts no other block. */
const GAP = /(?:[^\p{L}\p{N}\n]|\n(?!\n|[ \t]*[-+*#|] ))*/u;

/** The quote and what stands beside it, up to the nearest `end` on each side. */
function within({ prefix, exact, suffix }: Anchor, end: RegExp): string[] {
  // The quote's own full stop may end its sentence.
  const [after = ""] = (exact.slice(-1) + suffix).split(end, 1);
  return [prefix.split(end).at(-1)!, exact, after.slice(1)];
}

export function sharesUnit(a: Anchor, b: Anchor, end: RegExp): boolean {
  const parts = within(b, end);
  return a.exact === b.exact && within(a, end).every((part, index) => fold(part).text === fold(parts[index]!).text);
}

export function sharesNextWord(a: Anchor, b: Anchor): boolean {
  const sides = ({ prefix, suffix }: Anchor) => [wordsOf(prefix).at(-1), wordsOf(suffix)[0]];
  return sides(a).some((word, side) => word && word === sides(b)[side]);
}

/** Whether `found` lies on what was another line beside the anchor's own. */
export function isOnNeighbour(anchor: Anchor, found: Anchor): boolean {
  const line = fold(within(found, LINE_END).join("")).text;
  const others = [...anchor.prefix.split(LINE_END).slice(0, -1), ...anchor.suffix.split(LINE_END).slice(1)];
  return !sharesUnit(anchor, found, LINE_END) && others.some((other) => fold(other).text === line);
}

/** How often the quote and its sentence stand in a card's markdown, which is at hand even where it is not rendered. */
export function countCopies(anchor: Anchor, sources: readonly string[]) {
  const count = (phrase: string) => {
    const words = wordsOf(phrase).slice(0, COUNTED_WORDS);
    const pattern = words.length > 0 ? new RegExp(words.join(GAP.source), "u") : phrase;
    return Math.max(1, sources.reduce((sum, source) => sum + source.split(pattern).length - 1, 0));
  };
  return { copies: count(anchor.exact), sentence_copies: count(within(anchor, SENTENCE_END).join("")) };
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}
