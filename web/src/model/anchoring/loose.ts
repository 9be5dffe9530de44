/** Finds words across two readings of one PDF, which differ in spacing, hyphens, signs and now and then a letter. */

import search from "approx-string-match";
import { Folded, foldCharacter, type Span } from "./fold";

const ALLOWANCE = 0.25;
/** Fewer letters than this must match exactly. */
const SHORTEST_INEXACT = 12;
/** Words that run on to another page, or into a formula, are known by this many letters of an end. */
const END_LETTERS = 40;

function lettersOf(text: string): Folded {
  const folded = new Folded();
  let at = 0;
  for (const char of text) folded.add(foldCharacter(char).replace(/[^\p{L}\p{N}]/gu, ""), at, (at += char.length));
  return folded;
}

/** `letters` is how many of theirs were found. */
export function locateLoosely(text: string, words: string): (Span & { letters: number }) | undefined {
  const [folded, wanted] = [lettersOf(text), lettersOf(words).text];
  if (!wanted) return undefined;
  for (const part of [wanted, wanted.slice(0, END_LETTERS), wanted.slice(-END_LETTERS)]) {
    const [found] = search(folded.text, part, part.length < SHORTEST_INEXACT ? 0 : Math.floor(part.length * ALLOWANCE));
    if (found) return { ...folded.original(found), letters: part.length - found.errors };
  }
  return undefined;
}
