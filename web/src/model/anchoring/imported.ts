/** Marks from the Node version of Rabbithole, which kept only the selected glyphs and an offset into its own page. */

import search from "approx-string-match";
import { best, foldCharacter, Folded, type Match } from "./fold";
import type { Prose } from "./prose";

/** Its page held each formula three times, and nothing for a figure or the gap between blocks. */
export function importedOffset({ text, formulas, figures }: Prose, offset: number): number {
  const skips = new Map<number, { end: number; counts: number }>();
  for (const { start, end } of formulas) {
    const tex = text.slice(start, end);
    const glyphs = tex.replace(/\\[a-z]+/gi, "x").replace(/[\s${}^_]/g, "").length;
    skips.set(start, { end, counts: tex.length - 2 + 2 * glyphs });
  }
  for (const { start, end } of figures) if (end > start) skips.set(start, { end, counts: 0 });

  let at = 0;
  for (let counted = 0; counted < offset && at < text.length; ) {
    const skip = skips.get(at);
    counted += skip?.counts ?? Number(text[at] !== "\n" && text[at] !== "\t");
    at = skip?.end ?? at + 1;
  }
  return at;
}

/** A selection there copied each formula's glyphs twice, so compare just the letters and digits of both. */
export function locateTypeset(prose: Prose, selectedText: string, near: number): Match | undefined {
  if (prose.formulas.length === 0 || !/[\n\u{1D400}-\u{1D7FF}]/u.test(selectedText)) return undefined;
  const wanted = skeleton(selectedText);
  if (wanted.length < 2) return undefined;

  const page = new Folded();
  let at = 0;
  const addProseUpTo = (end: number) => {
    for (const char of prose.text.slice(at, end)) page.add(skeleton(char), at, (at += char.length));
  };
  for (const { start, end } of prose.formulas) {
    addProseUpTo(start);
    const tex = prose.text.slice(start, end).replace(/\\(?:begin|end)\{\w+\*?\}|\\(?!(?:ln|log|exp|sin|cos|tan|lim|max|min|det)\b)[a-z]+/gi, "");
    page.add(skeleton(tex).repeat(2), start, (at = end));
  }
  addProseUpTo(prose.text.length);

  const spans = search(page.text, wanted, Math.floor(wanted.length / 4)).map((match) => page.original(match));
  const withMaths = spans.filter((span) => prose.formulas.some(({ start, end }) => start < span.end && span.start < end));
  const found = best(withMaths, ({ start }) => -Math.abs(start - near));
  return found && { ...found, score: 0.8 };
}

/** Greek is left out because TeX spells it as commands. */
function skeleton(text: string): string {
  return Array.from(text, foldCharacter).join("").replace(/[^\p{L}\p{N}]|\p{sc=Greek}/gu, "");
}
