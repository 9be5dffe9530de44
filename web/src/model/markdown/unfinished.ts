/** Makes half-streamed markdown look as it will when finished, or holds back what cannot yet be told. */

import type { MarkdownIt } from "markdown-it";
import { tailAt } from "./citations";
import { sectionEnv } from "./env";
import { formulaAt } from "./maths";
import { countLines } from "./sections";

/** A last line that is only markers so far, or the opening line of a fence. */
const UNDECIDED_LINE = /^(?:[-\s>*+_=#~`$\\]|\d+[.)])*?(?:\d+|\[[ xX]?\]?|\[![A-Za-z]*|\[\^[^\]]*\]|\[[^\]]*\]:[ \t]*|(?:```|~~~)[^`~\n]+|\\b[a-z{*]*)?$/;
const CLOSING_LINE = /^[\s>]*(?:`{3,}|~{3,}|\$\$)$/;
/** A table's first row, until the rule under it is whole. */
const UNDECIDED_TABLE = /(?<=^|^\n|\n[^|\n]*\n|^[^|\n]*\n)[ >]*\|.*(?:\n[-|: >]*)?$/;

export function withoutUndecidedLines(source: string): string {
  const lineStart = source.lastIndexOf("\n") + 1;
  const line = source.slice(lineStart);
  const undecided = UNDECIDED_LINE.test(line) && !(CLOSING_LINE.test(line) && closesBlock(source, line));
  return (undecided ? source.slice(0, lineStart) : source).replace(UNDECIDED_TABLE, "");
}

/** Markers come in pairs, so an even one closes. */
function closesBlock(source: string, line: string): boolean {
  return source.split(line.replace(/^[\s>]*/, "")).length % 2 === 1;
}

export function unfinished(md: MarkdownIt): void {
  md.core.ruler.before("inline", "close_spans", ({ tokens, src, env }) => {
    if (!sectionEnv(env).unfinished || /\n\s*\n$/.test(src)) return;
    const last = tokens.findLast((token) => token.map);
    if (!last || last.map![1] <= countLines(src.trimEnd())) return;
    const inline = tokens.slice(tokens.indexOf(last)).findLast((token) => token.type === "inline" && token.content);
    if (inline) inline.content = closeSpans(inline.content);
  });
}

/** The start of maths, an image, a tag, an entity or a footnote, which would show as something else. */
const UNDECIDED_SPAN = /(?:\$\$[^$]*\$?|\$(?![\s\d])[^$\n]{0,120}|\\[([][^]*|\\|(?<!\S)!|!\[[^\]]*(?:\](?:\([^)]*)?)?|\[\^[^\]\s]*|<\/?(?:[a-z][^<>\n]{0,200})?|&#?\w*)$/iy;
const UNFINISHED_LINK = /\[(?!\^)([^[\]]*)(?:\](?:\((?:cite:[^\s()]*\s+["“'](?:(?!["”']\s*\))[^])*|[^)]*))?)?$/y;
/** Each cut reads the paragraph again, and a model that has run wild may repeat a marker thousands of times. */
const MOST_CUTS = 8;
const SHELL_VARIABLE = /^\$[A-Z_]{3,}\b/;

/** Closes the emphasis and code left open at the end of a paragraph. */
function closeSpans(text: string, cuts = 0): string {
  if (cuts > MOST_CUTS) return text;
  const closeShorter = (kept: string) => closeSpans(kept, cuts + 1);
  const open: string[] = [];
  const finish = (kept: string) => kept.trimEnd() + open.toReversed().join("");
  for (let at = 0; at < text.length; at++) {
    const char = text[at]!;
    if (char === "]") at = (tailAt(text, at)?.end ?? at + 1) - 1;
    else if (char === "`") {
      const ticks = matchAt(/`+/y, text, at)![0];
      const closer = text.indexOf(ticks, at + ticks.length);
      const code = text.slice(at).replace(/`+$/, "");
      if (closer < 0) return code ? finish(text.slice(0, at) + code + ticks) : closeShorter(text.slice(0, at));
      at = closer + ticks.length - 1;
    } else if ("*_~".includes(char)) {
      const run = matchAt(/\*+|_+|~+/y, text, at)![0];
      if (at + run.length === text.length) return closeShorter(text.slice(0, at));
      trackEmphasis(open, run, text[at - 1] ?? " ", text[at + run.length]!);
      at += run.length - 1;
    } else if ("$\\![<&".includes(char)) {
      const formula = formulaAt(text, at)?.formula;
      if (!formula && isUndecided(text, at)) return closeShorter(text.slice(0, at).trimEnd());
      const link = /\w/.test(text[at - 1] ?? "") ? null : matchAt(UNFINISHED_LINK, text, at);
      if (link) return closeShorter(text.slice(0, at) + link[1]!);
      at += formula ? formula.length - 1 : Number(char === "\\");
    }
  }
  return finish(text);
}

function isUndecided(text: string, at: number): boolean {
  const span = matchAt(UNDECIDED_SPAN, text, at)?.[0];
  return span !== undefined && !SHELL_VARIABLE.test(span) && !/^\\\[[^]*\\\]/.test(span);
}

function trackEmphasis(open: string[], run: string, before: string, after: string): void {
  if (/\S/.test(before) && open.at(-1)?.[0] === run[0]) {
    let unclosed = run.length;
    while (unclosed > 0 && open.at(-1)?.[0] === run[0]) unclosed -= open.pop()!.length;
    if (unclosed < 0) open.push(run[0]!.repeat(-unclosed));
  } else if (/\S/.test(after) && (run === "**" || !/\w/.test(before)) && run !== "~") open.push(run);
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
