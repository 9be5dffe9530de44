import fc from "fast-check";
import { expect, test } from "vitest";
import { findDefinitions } from "./definitions";
import { parseQuiz } from "./quiz";
import { PROSE_TAGS } from "./raw-html";
import { renderPhrase, renderSection } from "./render";
import { countLines, splitSections } from "./sections";

/** The pieces that our own rules look for, in any order. */
const MARKERS = [
  ..."$ $$ \\( \\) \\[ \\] \\ ` ``` ~~~ ~~ * ** _ # > - 1. | |---| [ ] ]: ( ) ![ [^a] [^a]: [x] [!NOTE] & &amp; < \" --- a: www.a.b".split(" "),
  ..."\\begin{align} \\end{align} <!-- --> <b> </b> <details> </details> <script> <style> <T> show check math mermaid id=x x 5 大 🐇".split(" "),
  ..." , ,    ,\t,\n,\n,\n,\n\n,\r\n,\0".split(","),
];
const soup = fc.array(fc.constantFrom(...MARKERS), { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));

const word = fc.constantFrom("bit", "array", "Hash", "café", "大小");
const span = fc.oneof(
  word,
  fc.tuple(word, fc.constantFrom("**", "*", "_", "~~", "`")).map(([text, marker]) => marker + text + marker),
  fc.constantFrom("$x_1$", "\\(y\\)", "[link](https://a.invalid/b)", "<kbd>K</kbd>", "**bold *both* bold**", "![picture](asset:a.png)"),
);
const line = fc.array(span, { minLength: 1, maxLength: 5 }).map((spans) => spans.join(" "));
const lines = fc.array(line, { minLength: 1, maxLength: 3 });
const prefixed = (prefix: string) => lines.map((each) => each.map((text) => prefix + text).join("\n"));
const block = fc.oneof(
  ...["", "## ", "- ", "1. ", "> ", "- [x] "].map(prefixed),
  prefixed("> ").map((quote) => `> [!NOTE]\n${quote}`),
  lines.map((rows) => `| a | b |\n|---|--:|\n${rows.map((row) => `| ${row} | c |`).join("\n")}`),
  fc.tuple(fc.constantFrom("js", "", "show", "check", "mermaid", "math"), word).map(([language, text]) => `\`\`\`${language}\n${text}\n\n${text}\n\`\`\``),
  fc.constantFrom("$$\nx\n$$", "\\[\nx^2\n\\]", "\\begin{align}\nx\n\\end{align}", "***"),
);
const wellFormed = (maxLength: number) => fc.array(block, { minLength: 1, maxLength }).map((blocks) => blocks.join("\n\n"));

function render(markdown: string, streaming = false): string {
  const sections = splitSections(markdown, streaming);
  const definitions = findDefinitions(sections, streaming);
  return sections.map(({ source }, index) => renderSection(source, definitions, streaming && index === sections.length - 1)).join("");
}

const withoutLayout = (html: string) => html.replace(/ data-md-line="\d+"|(?<=>)\n/g, "");
const wordsOf = (html: string) => html.replace(/(?<=maths"[^>]*>(?:<code>)?)[^<]+/g, "maths").replace(/<[^>]+>|\s/g, "");

test("any text renders, finished or not, to no tag but those of prose", () => {
  fc.assert(
    fc.property(soup, fc.boolean(), (markdown, streaming) => {
      const tags = Array.from((render(markdown, streaming) + renderPhrase(markdown)).matchAll(/<\/?([a-z]\w*)/gi), ([, tag]) => tag!);
      expect(tags.filter((tag) => !PROSE_TAGS.includes(tag.toLowerCase()))).toEqual([]);
    }),
  );
});

test("any text is cut into sections that follow one another and know their lines", () => {
  fc.assert(
    fc.property(soup, soup, fc.integer({ min: 1, max: 1500 }), (head, repeated, count) => {
      const text = `.${head}${repeated.repeat(count)}`.replace(/\r\n?/g, "\n");
      const sections = splitSections(text);
      sections.forEach(({ source, offset, line: first }, index) => {
        const own = text.slice(offset, sections[index + 1]?.offset);
        const opener = source.slice(0, Math.max(source.lastIndexOf(own), source.lastIndexOf(own.replace(/\\\n$/, ""))));
        expect([own, own.replace(/\\\n$/, "")]).toContain(source.slice(opener.length));
        expect(source.isWellFormed()).toBe(true);
        if (source.endsWith(own)) expect(first + countLines(source.slice(0, source.length - own.length))).toBe(countLines(text.slice(0, offset)));
      });
    }),
  );
});

test("a document renders the same in sections as in one piece", () => {
  fc.assert(
    fc.property(wellFormed(12), fc.integer({ min: 0, max: 300 }), (blocks, shortfall) => {
      // The filler brings the first cut to somewhere among the blocks.
      const markdown = `${"f".repeat(5000 - shortfall)}\n\n${blocks}`;
      const whole = renderSection(markdown, findDefinitions([{ source: markdown, offset: 0, line: 0 }]));
      expect(withoutLayout(render(markdown)).slice(4000)).toBe(withoutLayout(whole).slice(4000));
    }),
  );
});

test("a streaming answer shows only the start of its finished words, and ends as it will stay", () => {
  fc.assert(
    fc.property(wellFormed(3), (markdown) => {
      const finished = wordsOf(render(markdown));
      for (let length = 1; length < markdown.length; length++) {
        const shown = wordsOf(render(markdown.slice(0, length), true));
        if (!finished.startsWith(shown)) expect.fail(`${JSON.stringify(markdown.slice(0, length))} shows ${shown}`);
      }
      expect(withoutLayout(render(`${markdown}\n\n`, true))).toBe(withoutLayout(render(markdown)));
    }),
  );
});

test("a quiz is either refused with a reason, or can be answered", () => {
  const near = fc.record({
    question: fc.oneof(word, fc.jsonValue()),
    options: fc.array(fc.oneof({ arbitrary: word, weight: 9 }, { arbitrary: fc.jsonValue(), weight: 1 }), { maxLength: 7 }),
    answer: fc.oneof(fc.integer({ min: -1, max: 6 }), fc.jsonValue()),
    explanation: fc.jsonValue(),
  });
  fc.assert(
    fc.property(fc.oneof(soup, fc.json(), near.map((quiz) => JSON.stringify(quiz))), (source) => {
      let quiz;
      try {
        quiz = parseQuiz(source);
      } catch (error) {
        expect((error as Error).message).toMatch(/^Its? .*\.$/);
        return;
      }
      for (const words of [quiz.question, typeof quiz.answer === "string" ? quiz.answer : quiz.options[quiz.answer], ...quiz.options, quiz.explanation ?? "none"]) expect(words).toMatch(/\S/);
    }),
  );
});
