/** Citations, read as the daemon reads them. One table of cases tests both. */

import type { MarkdownIt, StateInline } from "markdown-it";
import { decode } from "./addresses";
import { asFragment, parseLink } from "./links";

/** What follows a citation's label, from `](` to `)`. */
interface Tail {
  cite: string;
  quote: string;
  end: number;
}

const HEAD = /\]\(\s*<?cite:\s*<?([^\s()<>,"'“”‘’„«»]*)>?[\s,]*/iy;
const NEXT_HEAD = /\]\(\s*<?cite:/i;
const QUOTATION_MARK = /["'“”‘’„«»]/;

/** Models write tails that CommonMark refuses, and seldom escape the quotation marks in them. */
export function tailAt(text: string, at: number): Tail | undefined {
  HEAD.lastIndex = at;
  const cite = HEAD.exec(text)?.[1];
  if (cite === undefined) return undefined;
  const start = HEAD.lastIndex;
  const [rest = ""] = text.slice(start).split(NEXT_HEAD, 1);
  if (rest.startsWith(")")) return { cite, quote: "", end: start + 1 };
  if (!QUOTATION_MARK.test(rest.charAt(0))) return undefined;
  let [depth, first]: [number, Tail | undefined] = [0, undefined];
  for (let index = 1; index < rest.length; index++) {
    const char = rest[index]!;
    if (char === "\\") index++;
    else if (char === "(" || char === ")") depth += char === "(" ? 1 : -1;
    const closer = QUOTATION_MARK.test(char) && /^\s*\)/.exec(rest.slice(index + 1));
    if (!closer) continue;
    const tail = { cite, quote: rest.slice(1, index), end: start + index + 1 + closer[0].length };
    // `")` ends it only outside its own parentheses, if there is such a place.
    if (depth <= 0) return tail;
    first ??= tail;
  }
  return first;
}

/** Turns `cite:` and `card:` links into fragments, which is all that a browser can hold of them. */
export function citations(md: MarkdownIt): void {
  md.inline.ruler.after("text", "citation", citation);
  md.core.ruler.after("inline", "inner_links", ({ tokens }) => {
    for (const link of tokens.flatMap(({ children }) => children ?? []).filter(({ type }) => type === "link_open")) {
      const href = String(link.attrGet("href"));
      const quote = String(link.attrGet("title") ?? "").replace(/\s+/g, " ").trim();
      const inner = /^cite:/i.test(href) ? { cite: decode(href.slice(5)) || " ", quote } : /^card:/i.test(href) && parseLink(href);
      if (inner) link.attrs = [["href", asFragment(inner)]];
    }
  });
}

function citation(state: StateInline, silent: boolean): boolean {
  const { src, pos, posMax, md } = state;
  if (src[pos] !== "[" || !NEXT_HEAD.test(src)) return false;
  const labelEnd = md.helpers.parseLinkLabel(state, pos, true);
  const tail = labelEnd < 0 ? undefined : tailAt(src, labelEnd);
  if (!tail || tail.end > posMax) return false;
  if (!silent) {
    [state.pos, state.posMax] = [pos + 1, labelEnd];
    state.push("link_open", "a", 1).attrs = [["href", `cite:${encodeURIComponent(tail.cite.toWellFormed())}`], ["title", md.utils.unescapeAll(tail.quote)]];
    md.inline.tokenize(state);
    state.push("link_close", "a", -1);
  }
  [state.pos, state.posMax] = [tail.end, posMax];
  return true;
}
