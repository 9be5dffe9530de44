import type { Quote } from "./locate";

const MOST_CLUES = 12;

/**
 * The sections most worth rendering in search of a quote, best first, judged from their markdown alone.
 * Clues are pairs of words, which markup seldom parts, and single words in case it does.
 */
export function shortlist(sources: readonly string[], { selectedText, anchor }: Quote, near: number, count: number): number[] {
  const quote = (anchor?.exact || selectedText).slice(0, 200);
  const clues = [...cluesIn(quote), ...cluesIn(`${anchor?.prefix ?? ""}\n${anchor?.suffix ?? ""}`)];
  const scores = sources.map(() => 0);
  for (const clue of clues) {
    const holders = sources.flatMap((source, index) => (source.includes(clue) ? [index] : []));
    // The rarer a clue, the more it tells.
    for (const index of holders) scores[index]! += 1 / holders.length;
  }
  return [...scores.keys()]
    .filter((index) => scores[index]! > 0)
    .toSorted((a, b) => scores[b]! - scores[a]! || Math.abs(a - near) - Math.abs(b - near))
    .slice(0, count);
}

function cluesIn(text: string): string[] {
  const words = text.match(/[\p{L}\p{N}]{1,16}/gu) ?? [];
  const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
  const longest = (clues: string[]) => [...new Set(clues)].toSorted((a, b) => b.length - a.length).slice(0, MOST_CLUES / 2);
  const numbers = words.filter((word) => /\d/.test(word));
  return [text, ...longest(pairs), ...new Set([...longest(words), ...longest(numbers)])].filter((clue) => clue.trim());
}
