import type { MarkdownIt, StateBlock, StateInline } from "markdown-it";
import { INTERRUPTS, isIndentedCode, lineText, sectionEnv } from "./env";

/** Finds maths and leaves it as text, with its delimiters, for the document to typeset. */
export function maths(md: MarkdownIt): void {
  md.inline.ruler.before("escape", "maths", inlineMaths);
  md.block.ruler.before("table", "maths", blockMaths, INTERRUPTS);
  md.renderer.rules["maths"] = (tokens, index, _options, _env, renderer) => {
    const token = tokens[index]!;
    return `<${token.tag}${renderer.renderAttrs(token)}>${md.utils.escapeHtml(token.content)}</${token.tag}>`;
  };
}

/** The TeX between a formula's delimiters. An environment has none. */
export function texOf(formula: string): string {
  const inner = /^(?:\$\$([^]*)\$\$|\$`([^]*)`\$|\$([^]*)\$|\\\(([^]*)\\\)|\\\[([^]*)\\\])$/.exec(formula);
  return inner?.slice(1).find((group) => group !== undefined) ?? formula;
}

const INLINE_FORMS: [form: RegExp, block: string, accepts?: (tex: string, after: string) => boolean][] = [
  [/\$\$(?!\$)((?:\\[^]|[^\\$`])+)\$\$/y, "display-maths", (tex) => /^\s/.test(tex) === /\s$/.test(tex) && /\S/.test(tex)],
  [/\$`([^`\n]+)`\$/y, "maths"],
  [/(?<!\$)\$(?![\s$])((?:\\.|[^\\$`\n])+)(?<!\s)\$(?![\d$])/y, "maths", (tex, after) => !isPrice(tex) && !isVariable(tex, after)],
  [/\\\(((?:\\[^()]|[^\\])+)\\\)/y, "maths"],
  [/\\\[((?:\\[^[\]]|[^\\])+)\\\]/y, "display-maths", looksLikeTex],
];

/** The formula that starts at `at`, if one does. */
export function formulaAt(source: string, at: number): { formula: string; block: string } | undefined {
  for (const [form, block, accepts] of INLINE_FORMS) {
    form.lastIndex = at;
    const match = form.exec(source);
    if (match && (accepts?.(match[1]!, source.charAt(form.lastIndex)) ?? true)) return { formula: match[0], block };
  }
  return undefined;
}

/** As in "$5 here, 6$ there". */
function isPrice(tex: string): boolean {
  return /^\d[\d.,]*\s+\p{L}{2,}[\s,]/u.test(tex) && !/[\\^_=]/.test(tex);
}

/** As in `$HOME/$PATH` and `${a}${b}`, but not `$n$th`. */
function isVariable(tex: string, after: string): boolean {
  if (!/[A-Za-z_{(]/.test(after) || tex.includes("\\")) return false;
  return /(?<!\^)[-+/:;,.=>_"[]$/.test(tex) || /^\{\w+\}$/.test(tex) || (/^[A-Z_]{2,}$/.test(tex) && /[A-Z]/.test(after));
}

/** `\[1\]` is also how markdown writes plain brackets. */
function looksLikeTex(tex: string): boolean {
  return /\\[A-Za-z]|[\^_]/.test(tex.replace(/\\[^A-Za-z]/g, "")) || /^ [^]*\S[^]* $/.test(tex);
}

function inlineMaths(state: StateInline, silent: boolean): boolean {
  const char = state.src[state.pos];
  const found = char === "$" || char === "\\" ? formulaAt(state.src, state.pos) : undefined;
  if (!found || state.pos + found.formula.length > state.posMax) return false;
  if (!silent) {
    const token = state.push("maths", "span", 0);
    token.content = found.formula;
    token.attrSet("data-md-block", found.block);
  }
  state.pos += found.formula.length;
  return true;
}

const BLOCK_OPENER = /^(?:\$\$|\\\[|\\begin\{((?:align|alignat|aligned|equation|gather|gathered|multline|eqnarray|split|cases|array|[pbBvV]?matrix|CD)\*?)\})/;

function blockMaths(state: StateBlock, startLine: number, endLine: number, silent: boolean): boolean {
  const char = state.src[state.bMarks[startLine]! + state.tShift[startLine]!];
  if ((char !== "$" && char !== "\\") || isIndentedCode(state, startLine)) return false;
  let formula = lineText(state, startLine);
  const [opener, environment] = BLOCK_OPENER.exec(formula) ?? [];
  if (!opener) return false;
  const closer = environment ? `\\end{${environment}}` : opener === "$$" ? "$$" : "\\]";

  // A blank line ends the search, so a forgotten closer cannot swallow the paragraphs after it.
  let next = startLine + 1;
  let closed = formula.includes(closer, opener.length);
  while (!closed && next < endLine && !state.isEmpty(next) && state.sCount[next]! >= state.blkIndent) {
    const line = lineText(state, next++);
    formula += `\n${line}`;
    closed = line.includes(closer);
  }
  if (!closed && !(sectionEnv(state.env).unfinished && next >= state.lineMax)) return false;
  formula = formula.trimEnd();
  if (closed && formula.indexOf(closer, opener.length) + closer.length < formula.length) return false;
  if (closed && opener === "\\[" && !isBracketedMaths(texOf(formula))) return false;
  if (silent) return true;

  const token = state.push("maths", "div", 0);
  token.content = closed ? formula : "";
  token.attrSet("data-md-block", closed ? "display-maths" : "unfinished");
  token.map = [startLine, next];
  state.line = next;
  return true;
}

/** Escaped plain text can have brackets on lines of their own, but then its lines end in hard breaks. */
function isBracketedMaths(tex: string): boolean {
  return looksLikeTex(tex) || (/^\n|[=+<>]/.test(tex) && !/(?<!\\)\\\n| {2}\n/.test(tex));
}
