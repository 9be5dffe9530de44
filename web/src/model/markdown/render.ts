/**
 * Markdown to HTML that is not yet safe. Whatever needs more than a tag is left as its source and labelled with
 * `data-md-*` attributes, which give a forger nothing that markdown would not.
 */

import createParser, { type MarkdownIt, type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { citations } from "./citations";
import { type Definitions, linkDefinitionsFor } from "./definitions";
import type { SectionEnv } from "./env";
import { fences } from "./fences";
import { footnotes } from "./footnotes";
import { github } from "./github";
import { type Link, parseLink } from "./links";
import { maths } from "./maths";
import { rawHtml, replaceKnownTags } from "./raw-html";
import { unfinished, withoutUndecidedLines } from "./unfinished";

const parser = createParser({ html: true, linkify: true });
for (const plugin of [cjkFriendly, maths, fences, footnotes, citations, github, rawHtml, unfinished, lines]) parser.use(plugin);
// Addresses are judged in one place, after parsing, where those in raw HTML are too.
parser.validateLink = () => true;

const phraseParser = createParser("zero").enable("backticks").use(maths);

export function renderSection(source: string, definitions: Definitions, isUnfinished = false): string {
  const env: SectionEnv = {};
  parser.parse(linkDefinitionsFor(source, definitions), env);
  env.footnotes = definitions.footnotes;
  env.unfinished = isUnfinished;
  return parser.render(isUnfinished ? withoutUndecidedLines(source) : source, env);
}

/** Plain text but for maths and code. */
export function renderPhrase(text: string): string {
  return phraseParser.renderInline(text);
}

export function blocksOf(source: string): Token[] {
  return parser.parse(source, {});
}

/** Those that stay in Rabbithole, in the order of the text. */
export function linksIn(source: string): Link[] {
  const tokens = blocksOf(source).flatMap(({ children }) => children ?? []);
  return tokens.flatMap((token) => (token.type === "link_open" && parseLink(String(token.attrGet("href")))) || []);
}

/** The words on one line, for an excerpt. Maths stays as TeX. */
export function plainText(source: string): string {
  return blocksOf(source).map(wordsIn).join(" ").replace(/\s+/g, " ").trim();
}

function wordsIn({ type, content, children }: Token): string {
  if (children) return children.map(wordsIn).join("");
  if (type.endsWith("break")) return " ";
  if (!type.startsWith("html")) return content;
  const partsWords = type === "html_block" || /^<br\b/i.test(content);
  return replaceKnownTags(content, partsWords ? " " : "");
}

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303F\u30FC\uFF00-\uFF60]/u;

/** Gives each block its line and direction, and joins wrapped lines as their script would. */
function lines(md: MarkdownIt): void {
  md.core.ruler.push("label_lines", ({ tokens }) => {
    for (const token of tokens) {
      if (!token.map || token.type === "inline") continue;
      token.attrSet("data-md-line", token.map[0]);
      if (token.level === 0 && token.nesting === 1) token.attrSet("dir", "auto");
    }
  });
  md.renderer.rules["hardbreak"] = () => "<br>";
  md.renderer.rules["softbreak"] = (tokens, index) => {
    const neighbours = [tokens[index - 1]?.content.at(-1), tokens[index + 1]?.content[0]];
    return neighbours.every((char) => UNSPACED_SCRIPT.test(char ?? "")) ? "" : " ";
  };
  md.renderer.rules["th_open"] = md.renderer.rules["td_open"] = (tokens, index) => {
    const cell = tokens[index]!;
    const align = String(cell.attrGet("style") ?? "").replace("text-align:", "");
    return align ? `<${cell.tag} align="${align}">` : `<${cell.tag}>`;
  };
}
