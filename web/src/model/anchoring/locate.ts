/** Finds a quote again. The words count most, their surroundings next, and the old position only breaks ties. */

import search from "approx-string-match";
import type { Anchor } from "../../api/types";
import { countCopies, isOnNeighbour, LINE_END, SENTENCE_END, sharesNextWord, sharesUnit } from "./company";
import { best, fold, type Match, occurrences, type Span } from "./fold";
import { importedOffset, locateTypeset } from "./imported";
import type { Prose } from "./prose";

export interface Quote {
  selectedText: string;
  anchor?: Anchor | undefined;
}

/** A place where a quote may be. */
interface Candidate {
  found: Anchor;
  /** The share of the quote that differs. */
  errors: number;
  /** From 0 to 1, how like the anchor's they are. */
  surroundings: number;
  oneSideIntact: boolean;
}

/** The share of a quote's characters that an edit may change. */
const EDIT_ALLOWANCE = 0.25;
/** Change a letter of anything shorter and it is another word. */
const SHORTEST_EDITABLE = 8;
/** Anything shorter may well be the same by chance. */
const TELLING_LENGTH = 12;
/** Words this long, found once and unchanged, are the same words wherever they have moved. */
const DISTINCTIVE_LENGTH = 24;
/** A longer quote is found by its two ends, since the cost of a search grows with its length. */
const LONG_QUOTE = 400;
const END_LENGTH = 96;

/** `offset` is where `prose` starts among the offsets that the anchor counts in. `sources` are the whole card's markdown. */
export function locate(prose: Prose, { selectedText, anchor }: Quote, offset = 0, sources = [prose.text]): Match | undefined {
  const hint = (anchor?.start ?? 0) - offset;
  if (anchor?.exact) return locateUnmoved(prose, anchor, hint) ?? locateMoved(prose, anchor, hint, sources);
  const near = anchor ? importedOffset(prose, hint) : 0;
  return locateWords(prose, selectedText, near) ?? locateTypeset(prose, selectedText, near);
}

/** Finds words that came with no surroundings, perhaps copied from the markdown. */
export function locateWords(prose: Prose, words: string, near: number): Match | undefined {
  const { text, folded } = prose;
  for (const wording of [words, words.replace(/\[([^\]]*)\]\([^)]*\)|[*_`]|~~|\\(?=\W)|^[#>-]+ /gm, "$1")]) {
    const spans = occurrences(folded.text, fold(wording).text).map((span) => folded.original(span));
    const faithfulness = ({ start, end }: Span) =>
      Number(!splitsWord(text, start) && !splitsWord(text, end)) + Number(text.slice(start, end) === wording.trim());
    const found = best(spans, (span) => faithfulness(span) - Math.abs(span.start - near) / (text.length + Math.abs(near)));
    if (found) return { ...found, score: faithfulness(found) > 0 ? 1 : 0.9 };
  }
  return undefined;
}

function locateUnmoved({ text }: Prose, { exact, prefix, suffix }: Anchor, start: number): Match | undefined {
  const unmoved = start >= prefix.length && text.startsWith(prefix + exact + suffix, start - prefix.length);
  return unmoved ? { start, end: start + exact.length, score: 1 } : undefined;
}

function locateMoved(prose: Prose, anchor: Anchor, hint: number, sources: readonly string[]): Match | undefined {
  if (anchor.exact.length > LONG_QUOTE) return locateByEnds(prose, anchor, hint, sources);
  const candidates = candidatesFor(prose, anchor);
  if (candidates.length === 0) return undefined;

  // An anchor that came without counts knows only of the copies in its own surroundings.
  const before = { ...countCopies(anchor, [anchor.prefix + anchor.exact + anchor.suffix]), ...anchor };
  // Then the marked copy may be the one that went, and a lookalike must not take its place.
  const lostACopy = countCopies(anchor, sources).copies < before.copies;
  const unchanged = candidates.filter(({ errors }) => errors === 0);
  const onTheirLine = unchanged.filter(({ found }) => sharesUnit(anchor, found, LINE_END));

  const matches = candidates.flatMap((candidate) => {
    const { found, errors, surroundings, oneSideIntact } = candidate;
    const isOnly = (among: Candidate[]) => !lostACopy && among.length === 1 && among[0] === candidate;
    const inTheirSentence = before.sentence_copies === 1 && sharesUnit(anchor, found, SENTENCE_END);
    const inTheirPlace = lostACopy ? surroundings >= 0.85 : surroundings >= 0.7 || oneSideIntact;
    const isTheirs = inTheirPlace || isOnly(onTheirLine) || (isOnly(unchanged) && standsAlone(prose, anchor, found));
    if (!inTheirSentence && (!isTheirs || isOnNeighbour(anchor, found))) return [];
    return [{ start: found.start, end: found.end, score: (2 * Number(inTheirSentence) + 1 - errors + surroundings) / 4 }];
  });
  return best(matches, ({ start, score }) => score - Math.abs(start - hint) / 1e12);
}

/** Whether the only copy of a quote is the marked one, although its surroundings have changed. */
function standsAlone({ text }: Prose, anchor: Anchor, found: Anchor): boolean {
  const { length } = fold(anchor.exact).text;
  if (length >= DISTINCTIVE_LENGTH || !(anchor.prefix + anchor.suffix).trim()) return true;
  const isSame = anchor.copies === 1 && found.exact === anchor.exact && !splitsWord(text, found.start) && !splitsWord(text, found.end);
  return isSame && (length >= TELLING_LENGTH || sharesNextWord(anchor, found));
}

function candidatesFor(prose: Prose, anchor: Anchor): Candidate[] {
  const { folded } = prose;
  const [prefix, quote, suffix] = [fold(anchor.prefix).text, fold(anchor.exact).text, fold(anchor.suffix).text];
  const unchanged = occurrences(folded.text, quote).map((span) => ({ ...span, errors: 0 }));
  return [...unchanged, ...editedCopies(folded.text, prefix, quote, suffix)].map(({ start, end, errors }) => {
    const sides = [
      { length: prefix.length, likeness: likeness(folded.text.slice(Math.max(0, start - prefix.length), start), prefix) },
      { length: suffix.length, likeness: likeness(folded.text.slice(end, end + suffix.length), suffix) },
    ];
    const span = folded.original({ start, end });
    return {
      found: prose.describe(errors ? wholeWords(prose, span) : span),
      errors: errors / quote.length,
      surroundings: sides.reduce((sum, side) => sum + side.length * side.likeness, 0) / (prefix.length + suffix.length || 1),
      oneSideIntact: sides.some((side) => side.length >= TELLING_LENGTH && side.likeness >= 0.85),
    };
  });
}

/** The closest copies of the quote, anywhere and in the place that best matches its surroundings. */
function editedCopies(text: string, prefix: string, quote: string, suffix: string) {
  const allowance = Math.floor(quote.length * EDIT_ALLOWANCE);
  if (quote.length < SHORTEST_EDITABLE) return [];
  const whole = prefix + quote + suffix;
  const regions = [{ start: 0, end: text.length }, ...search(text, whole, Math.floor(whole.length * 0.4)).slice(0, 8)];
  return regions.flatMap((region) =>
    search(text.slice(region.start, region.end), quote, allowance)
      .filter(({ errors }) => errors > 0)
      .map(({ start, end, errors }) => ({ start: start + region.start, end: end + region.start, errors })),
  );
}

function locateByEnds(prose: Prose, anchor: Anchor, hint: number, sources: readonly string[]): Match | undefined {
  // The counts are of the whole quote, and say nothing of its ends.
  const { start, end, prefix, exact, suffix } = anchor;
  const tailAt = exact.length - END_LENGTH;
  const head = locateMoved(prose, { start, end, prefix, exact: exact.slice(0, END_LENGTH), suffix: exact.slice(END_LENGTH, 1.5 * END_LENGTH) }, hint, sources);
  if (!head) return undefined;
  const tail = locateMoved(prose, { start, end, prefix: exact.slice(tailAt - END_LENGTH / 2, tailAt), exact: exact.slice(tailAt), suffix }, head.start + tailAt, sources);
  if (!tail || Math.abs(tail.end - head.start - exact.length) > exact.length / 2) return undefined;
  return { start: head.start, end: tail.end, score: Math.min(head.score, tail.score) };
}

function likeness(text: string, expected: string): number {
  if (text === expected) return 1;
  const errors = search(text, expected, Math.floor(expected.length / 2))[0]?.errors;
  return errors === undefined ? 0 : 1 - errors / expected.length;
}

/** Scripts without case are left out, as most of them put no space between words. */
function splitsWord(text: string, at: number): boolean {
  return at > 0 && /^[\p{Cased}\d]{2}$/u.test(text.slice(at - 1, at + 1));
}

/** An edit at either end can match a letter of the next word, so a word is taken only if half of it matched. */
function wholeWords(prose: Prose, span: Span): Span {
  const edge = (at: number, step: 1 | -1): number => {
    while (splitsWord(prose.text, at)) at += step;
    return at;
  };
  const outer = { start: edge(span.start, -1), end: edge(span.end, 1) };
  const inner = { start: edge(span.start, 1), end: edge(span.end, -1) };
  const start = span.start - outer.start <= inner.start - span.start ? outer.start : inner.start;
  const end = outer.end - span.end <= span.end - inner.end ? outer.end : inner.end;
  const nearest = prose.trim({ start, end });
  return nearest.start < nearest.end ? nearest : outer;
}
