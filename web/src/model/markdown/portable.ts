/** Markdown for other programs, which know nothing of cards. */

import { blocksOf } from "./render";
import { FRONT_MATTER } from "./sections";

const MARKUP = /[\\`*_[\]<>$~&|]|^[#+=-]|(?<=^\d+)[.)]/gm;
/** Around anything but a few words, a bracket is spelt as an entity, since `\[` opens maths. */
const PLAIN_PAIR = /^\[[\p{L}\p{N}][\p{L}\p{N} ,.-]*\]/u;
const CODE_OR_CARD_LINK = /(`+)[^`]+\1|\[((?:\\.|[^[\]\\]|\[[^[\]]*\])*)\](?:\((?:#card=|#page=|#file=|card:)[^)\s]*\)|\(cite:([^\s()]*)(?:\s+["“'](.*?)["”'])?\s*\))/g;

/** Plain text, which must stay so. */
export function escaped(text: string): string {
  return text.replace(MARKUP, (char, at: number) => {
    if (char !== "[") return `\\${char}`;
    return PLAIN_PAIR.test(text.slice(at)) ? char : "&#91;";
  });
}

/** What is to follow a citation's label. */
export type Credit = (cite: string, quote: string) => string;

/** Links to cards keep only their words. Under a title, front matter goes and no heading is of the first level. */
export function portable(markdown: string, isUnderTitle: boolean, credit: Credit = () => ""): string {
  const source = markdown.replace(/\r\n?/g, "\n");
  const lines: (string | undefined)[] = (isUnderTitle ? source.replace(FRONT_MATTER, "") : source).split("\n");
  const blocks = blocksOf(lines.join("\n"));
  const headings = blocks.filter(({ type }) => type === "heading_open");
  if (isUnderTitle && headings.some(({ tag }) => tag === "h1")) {
    for (const { map, markup, tag } of headings) {
      const [first, end] = map!;
      const hashes = "#".repeat(Math.min(Number(tag[1]) + 1, 6));
      if (markup.startsWith("#")) lines[first] = lines[first]!.replace(markup, hashes);
      else {
        const wrapped = lines.slice(first + 1, end - 1).map((line) => line!.replace(/^[\s>]*/, " "));
        lines[first] = lines[first]!.replace(/^(?:[\s>]|[-*+] |\d+[.)] )*/, `$&${hashes} `) + wrapped.join("");
        lines.fill(undefined, first + 1, end);
      }
    }
  }
  const isCode = lines.map(() => false);
  for (const { type, map } of blocks) if (type === "fence" || type === "code_block") isCode.fill(true, ...map!);
  const unlinked = (line: string) =>
    line.replace(CODE_OR_CARD_LINK, (code, _, words?: string, cite?: string, quote = "") => (words ?? code) + (cite ? credit(cite, quote) : ""));
  return lines.flatMap((line, index) => (line === undefined ? [] : isCode[index] ? line : unlinked(line))).join("\n");
}
