import { formulaAt } from "../../model/markdown/maths";
import { element } from "../../ui/dom";
import { drawMaths } from "./blocks/maths";
import { phrase } from "./blocks/quiz";
import { katex } from "./libraries";

/** A quote is shown in a few lines at most. */
const TYPESET_LENGTH = 2000;

/** Shows selected words: plain text, but for the formulas that were selected as TeX. */
export function showQuote(host: HTMLElement, text: string): void {
  const parts: (string | HTMLElement)[] = [];
  let from = 0;
  for (const { index } of text.slice(0, TYPESET_LENGTH).matchAll(/[$\\]/g)) {
    const formula = index >= from ? formulaAt(text, index)?.formula : undefined;
    if (!formula) continue;
    parts.push(text.slice(from, index), drawMaths(element("span", "", formula), { need: (lazy) => lazy.value }));
    from = index + formula.length;
  }
  host.replaceChildren(...parts, text.slice(from));
  // Without its library a formula stays as its source.
  if (parts.length > 0 && !katex.value) katex.load().then(() => showQuote(host, text), () => undefined);
}

/** Shows a quiz's words, as its card does. */
export function showPhrase(host: HTMLElement, text: string): void {
  host.replaceChildren(phrase(text, { need: (lazy) => lazy.value }));
  if (/[$\\]/.test(text) && !katex.value) katex.load().then(() => showPhrase(host, text), () => undefined);
}
