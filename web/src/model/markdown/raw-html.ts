import type { MarkdownIt } from "markdown-it";
import { lineText } from "./env";

/** The tags that mean something in a document. */
export const PROSE_TAGS = (
  "a abbr b bdi bdo blockquote br caption center cite code col colgroup dd del details dfn div dl dt em figcaption figure " +
  "h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q rp rt ruby s samp small span strike strong sub summary sup " +
  "table tbody td tfoot th thead time tr tt u ul var wbr"
).split(" ");

/** Wrappers that the sanitiser drops while keeping what is inside. */
const IGNORED_TAGS = ["article", "aside", "font", "footer", "header", "main", "nav", "picture", "section", "source"];
const knownTags = new Set([...PROSE_TAGS, ...IGNORED_TAGS]);

function opensMarkup(html: string): boolean {
  const tag = /^<\/?([a-z][a-z\d]*)(?:[\s/>]|$)/i.exec(html)?.[1];
  return tag ? knownTags.has(tag.toLowerCase()) : html.startsWith("<!--");
}

function escapeUnknownTags(raw: string): string {
  // The sanitiser drops a whole paragraph that has both a comment and words such as `Vec<T>`.
  const html = raw.replace(/<!--(?:-?>|[^]*?(?:-->|$))/g, "");
  return html.replace(/</g, (bracket, at: number) => (opensMarkup(html.slice(at, at + 16)) ? bracket : "&lt;"));
}

export function replaceKnownTags(html: string, replacement: string): string {
  return html.replace(/<[^<>]*>/g, (tag) => (opensMarkup(tag) ? replacement : tag));
}

/**
 * Shows every other tag as written, so `Vec<T>` and `<script>` can be read about.
 * This is for the reader's sake: safety is the sanitiser's job.
 */
export function rawHtml(md: MarkdownIt): void {
  const htmlBlock = builtInHtmlBlock(md);
  md.block.ruler.at(
    "html_block",
    (state, line, endLine, silent) => opensMarkup(lineText(state, line)) && htmlBlock(state, line, endLine, silent),
    { alt: ["paragraph", "reference", "blockquote"] },
  );
  md.renderer.rules["html_inline"] = (tokens, index) => escapeUnknownTags(tokens[index]!.content);
  md.renderer.rules["html_block"] = (tokens, index) => {
    const { content, map } = tokens[index]!;
    return escapeUnknownTags(content).replace(/^\s*<[a-z\d]+/i, `$& data-md-line="${map![0]}"`);
  };
}

/** markdown-it exports no rules, so this one is picked out by switching it off. */
function builtInHtmlBlock({ block: { ruler } }: MarkdownIt) {
  const all = ruler.getRules("");
  ruler.disable("html_block");
  const others = ruler.getRules("");
  ruler.enable("html_block");
  return all.find((rule) => !others.includes(rule))!;
}
