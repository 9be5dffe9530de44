import type { MarkdownIt, StateBlock, StateCore, StateInline, Token } from "markdown-it";
import { normaliseLabel } from "./definitions";
import { INTERRUPTS, isIndentedCode, lineText, sectionEnv } from "./env";

/** Footnotes whose numbers come from outside, since a mention and its note may be in different sections. */
export function footnotes(md: MarkdownIt): void {
  md.block.ruler.before("reference", "footnote", definition, INTERRUPTS);
  md.inline.ruler.before("link", "footnote_mention", mention);
  md.core.ruler.after("block", "gather_footnotes", gather);

  const { rules } = md.renderer;
  const labelOf = (token: Token) => md.utils.escapeHtml(token.info);
  rules["footnote_mention"] = (tokens, index) => {
    const [label, number] = [labelOf(tokens[index]!), tokens[index]!.content];
    return `<sup data-md-footnote="mention"><a href="#fn:${label}" id="fnref:${label}" aria-label="Footnote ${number}">${number}</a></sup>`;
  };
  rules["footnote_open"] = (tokens, index) => {
    const [label, number] = [labelOf(tokens[index]!), tokens[index]!.content];
    const back = `<a href="#fnref:${label}" aria-label="Back to mention ${number}">${number}</a>`;
    return `<div data-md-footnote="note" id="fn:${label}" dir="auto">${back}<div>`;
  };
  rules["footnote_close"] = () => "</div></div>";
}

function mention(state: StateInline, silent: boolean): boolean {
  if (!state.src.startsWith("[^", state.pos)) return false;
  const [written, label = ""] = /^\[\^([^\]\s]+)\]/.exec(state.src.slice(state.pos, state.posMax)) ?? [];
  const number = sectionEnv(state.env).footnotes?.get(normaliseLabel(label));
  if (!written || !number) return false;
  if (!silent) Object.assign(state.push("footnote_mention", "", 0), { info: normaliseLabel(label), content: String(number) });
  state.pos += written.length;
  return true;
}

function definition(state: StateBlock, startLine: number, endLine: number, silent: boolean): boolean {
  if (state.src[state.bMarks[startLine]! + state.tShift[startLine]!] !== "[" || isIndentedCode(state, startLine)) return false;
  const [marker, label = ""] = /^\[\^([^\]\s]+)\]:[ \t]*/.exec(lineText(state, startLine)) ?? [];
  const number = sectionEnv(state.env).footnotes?.get(normaliseLabel(label));
  if (!marker || !number) return false;
  if (silent) return true;

  Object.assign(state.push("footnote_open", "", 1), { info: normaliseLabel(label), content: String(number) });
  // Read the note as a block indented by four, with the marker standing in for its first indent.
  const [begins, shift, indent] = [state.bMarks[startLine]!, state.tShift[startLine]!, state.sCount[startLine]!];
  state.bMarks[startLine] = begins + shift + marker.length;
  state.tShift[startLine] = 0;
  state.sCount[startLine] = state.blkIndent += 4;
  state.md.block.tokenize(state, startLine, endLine);
  state.blkIndent -= 4;
  [state.bMarks[startLine], state.tShift[startLine], state.sCount[startLine]] = [begins, shift, indent];
  state.push("footnote_close", "", -1);
  return true;
}

/** Moves the notes to the end, in order. */
function gather(state: StateCore): void {
  const body: Token[] = [];
  const notes: Token[][] = [];
  const open: Token[][] = [];
  for (const token of state.tokens) {
    if (token.type === "footnote_open") open.push([]);
    (open.at(-1) ?? body).push(token);
    if (token.type === "footnote_close") notes.push(open.pop()!);
  }
  state.tokens = body.concat(...notes.toSorted((a, b) => Number(a[0]!.content) - Number(b[0]!.content)));
}
