import fc from "fast-check";
import { expect, test } from "vitest";
import { countCopies } from "./company";
import { fold, type Span } from "./fold";
import { locate } from "./locate";
import { Prose } from "./prose";

const ODD_WORDS = ["bit", "bit", "a", "Café", "cafe\u0301", "ﬁlter", "İ", "大小", "🐇", "👨‍👩‍👧", "𝑝", "שלום", "$x^2$", "it’s", "(", "."];
const gap = fc.constantFrom(" ", " ", "\n", "\n\n", "\t");
const oddText = fc.array(fc.tuple(fc.constantFrom(...ODD_WORDS), gap), { minLength: 1, maxLength: 150, size: "max" }).map((pairs) => pairs.flat().join(""));

/** Any stretch of whole characters, as a selection gives it. */
const oddSelection = fc
  .tuple(oddText, fc.nat(), fc.nat())
  .map(([text, from, length]) => {
    const [prose, characters] = [new Prose(text), [...text]];
    const first = from % characters.length;
    const offsetOf = (index: number) => characters.slice(0, index).join("").length;
    return { prose, span: prose.trim({ start: offsetOf(first), end: offsetOf(first + 1 + (length % 600)) }) };
  })
  .filter(({ span }) => span.start < span.end);

/** Words that differ, so that a quote has one right place. */
const plainWords = fc.uniqueArray(fc.stringMatching(/^[a-m]{5,9}$/), { minLength: 30, maxLength: 160, size: "max" });
const plainSelection = fc.tuple(plainWords, fc.nat(), fc.nat()).map(([words, from, length]) => {
  const first = 10 + (from % (words.length - 22));
  const end = first + 3 + (length % (words.length - first - 11));
  return [words.slice(0, first), words.slice(first, end), words.slice(end)].map((part) => part.join(" ")) as [string, string, string];
});
const otherText = fc.stringMatching(/^(?:[n-z]{1,9} ){0,40}$/, { size: "large" });

function quoteOf(prose: Prose, span: Span, sources = [prose.text]) {
  const anchor = prose.describe(span);
  return { selectedText: anchor.exact, anchor: { ...anchor, ...countCopies(anchor, sources) } };
}

/** The words that a mark on the middle of `before` covers in `after`. */
function landing([head, words, tail]: [string, string, string], after: string): string | undefined {
  const quote = quoteOf(new Prose(`${head} ${words} ${tail}`), { start: head.length + 1, end: head.length + 1 + words.length });
  const match = locate(new Prose(after), quote);
  return match && after.slice(match.start, match.end);
}

test("an anchor is valid text, and comes back to its very place however often its words repeat", () => {
  fc.assert(
    fc.property(oddSelection, ({ prose, span }) => {
      const quote = quoteOf(prose, span);
      expect([quote.anchor.prefix, quote.anchor.exact, quote.anchor.suffix].every((text) => text.isWellFormed())).toBe(true);
      expect(locate(prose, quote)).toMatchObject(span);
    }),
  );
});

test("in any other text, a mark lies within it and splits no character", () => {
  fc.assert(
    fc.property(oddSelection, oddText, fc.constantFrom("whole", "imported", "absent"), ({ prose, span }, added, kind) => {
      const { selectedText, anchor } = quoteOf(prose, span);
      const anchors = { whole: anchor, imported: { ...anchor, exact: "", prefix: "", suffix: "" }, absent: undefined };
      for (const text of [added, added + prose.text]) {
        const match = locate(new Prose(text), { selectedText, anchor: anchors[kind] });
        if (!match) continue;
        expect(0 <= match.start && match.start < match.end && match.end <= text.length).toBe(true);
        expect(text.slice(match.start, match.end).isWellFormed()).toBe(true);
      }
    }),
  );
});

test("a mark follows its words when text is added around them and the lines are rewrapped", () => {
  fc.assert(
    fc.property(plainSelection, otherText, otherText, gap, (parts, above, below, space) => {
      const after = `${above}${parts.join(" ")} ${below}`.replaceAll(" ", space);
      expect(landing(parts, after)).toBe(parts[1].replaceAll(" ", space));
    }),
  );
});

test("a mark survives a slip of one letter in its words", () => {
  fc.assert(
    fc.property(plainSelection, otherText, fc.nat(), (parts, above, where) => {
      const [head, words, tail] = parts;
      const at = where % words.length;
      fc.pre(words[at] !== " ");
      const edited = `${words.slice(0, at)}z${words.slice(at + 1)}`;
      expect(landing(parts, `${above}${head} ${edited} ${tail}`)).toBe(edited);
    }),
  );
});

test("however lines that share their words are reordered, a mark stays on its own line", () => {
  const line = fc.array(fc.constantFrom("red", "apples", "cherries", "are", "ripe", "number", "one", "two"), { minLength: 3, maxLength: 3 });
  const lines = fc.uniqueArray(line.map((words) => words.join(" ")), { minLength: 2, maxLength: 12 });
  const reordering = lines.chain((before) => fc.tuple(fc.constant(before), fc.shuffledSubarray(before, { minLength: before.length })));
  fc.assert(
    fc.property(reordering, fc.nat(), fc.nat(2), fc.constantFrom("\n", "\n\n"), ([before, after], which, first, lineBreak) => {
      const marked = before[which % before.length]!;
      const words = marked.split(" ").slice(first).join(" ");
      const spanIn = (order: string[]) => {
        const end = order.slice(0, order.indexOf(marked) + 1).join(lineBreak).length;
        return { start: end - words.length, end };
      };
      const markdown = (order: string[]) => [order.join(lineBreak === "\n" ? "\n- " : lineBreak)];
      const quote = quoteOf(new Prose(before.join(lineBreak)), spanIn(before), markdown(before));
      expect(locate(new Prose(after.join(lineBreak)), quote, 0, markdown(after))).toMatchObject(spanIn(after));
    }),
  );
});

test("a mark whose words were replaced lands nowhere", () => {
  fc.assert(
    fc.property(plainSelection, otherText, (parts, instead) => {
      const after = `${parts[0]} ${instead}${parts[2]}`;
      const found = landing(parts, after);
      // Short random words can resemble others by chance, but then they must really resemble them.
      if (found) expect(fold(found).text.length).toBeLessThan(24);
    }),
  );
});
