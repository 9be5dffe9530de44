import type { Anchor } from "../../api/types";
import { fold, type Folded, type Span } from "./fold";

/** How much is kept on each side of a quote. */
const CONTEXT_LENGTH = 48;

/** A document's rendered text, in which maths is its TeX and a diagram its source. Anchors count in this. */
export class Prose {
  readonly text: string;
  readonly formulas: readonly Span[];
  /** Diagrams, `show` blocks and quizzes. */
  readonly figures: readonly Span[];
  #cachedFold: Folded | undefined;

  constructor(text: string, formulas: readonly Span[] = [], figures: readonly Span[] = []) {
    this.text = text;
    this.formulas = formulas;
    this.figures = figures;
  }

  /** The parts one after another, with `JOIN` between them. */
  static join(parts: readonly Prose[]): Prose {
    if (parts.length === 1) return parts[0]!;
    const gather = (spansOf: (part: Prose) => readonly Span[]) => {
      let next = 0;
      return parts.flatMap((part) => {
        const offset = next;
        next += part.text.length + Prose.JOIN.length;
        return spansOf(part).map(({ start, end }) => ({ start: start + offset, end: end + offset }));
      });
    };
    const text = parts.map((part) => part.text).join(Prose.JOIN);
    return new Prose(text, gather((part) => part.formulas), gather((part) => part.figures));
  }

  static readonly JOIN = "\n";

  get folded(): Folded {
    return (this.#cachedFold ??= fold(this.text));
  }

  /** Leaves out the spacing at either end. */
  trim({ start, end }: Span): Span {
    const words = this.text.slice(start, end);
    const from = end - words.trimStart().length;
    return { start: from, end: from + words.trim().length };
  }

  describe({ start, end }: Span): Anchor {
    // Half a surrogate pair is not valid JSON text.
    const prefix = this.text.slice(Math.max(0, start - CONTEXT_LENGTH), start).replace(/^[\uDC00-\uDFFF]/, "");
    const suffix = this.text.slice(end, end + CONTEXT_LENGTH).replace(/[\uD800-\uDBFF]$/, "");
    return { start, end, exact: this.text.slice(start, end).toWellFormed(), prefix, suffix };
  }
}
