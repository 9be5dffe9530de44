/** UTF-16 offsets, end exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** A text reduced for comparing, and the way back to it. */
export class Folded {
  text = "";
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];

  /** Adds `folded`, as what the original holds from `start` to `end`. */
  add(folded: string, start: number, end: number): void {
    this.text += folded;
    for (let unit = 0; unit < folded.length; unit++) {
      this.#starts.push(start);
      this.#ends.push(end);
    }
  }

  original({ start, end }: Span): Span {
    return { start: this.#starts[start]!, end: this.#ends[end - 1]! };
  }
}

/** Drops spacing, case and accents, which differ between renderings of the same words. */
export function foldCharacter(char: string): string {
  if (char < "\u007F") return char <= " " ? "" : char.toLowerCase();
  return char.normalize("NFKD").replace(/[\s\u0300-\u036F\u200B\u2061-\u2064]/g, "").toLowerCase();
}

export function fold(text: string): Folded {
  const folded = new Folded();
  let at = 0;
  for (const char of text) folded.add(foldCharacter(char), at, (at += char.length));
  return folded;
}

export function occurrences(text: string, words: string): Span[] {
  const spans: Span[] = [];
  for (let at = words ? text.indexOf(words) : -1; at >= 0; at = text.indexOf(words, at + 1)) {
    spans.push({ start: at, end: at + words.length });
  }
  return spans;
}

/** The first of the items that score highest. */
export function best<T>(items: Iterable<T>, score: (item: T) => number): T | undefined {
  let [found, highest]: [T | undefined, number] = [undefined, -Infinity];
  for (const item of items) {
    const value = score(item);
    if (value > highest) [found, highest] = [item, value];
  }
  return found;
}

export interface Match extends Span {
  /** 1 when nothing elsewhere could match better. */
  score: number;
}
