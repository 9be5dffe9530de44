/**
 * Paints text without touching it, through the CSS Highlight API. Formulas and diagrams are tinted whole.
 * In a browser without that API, words go unpainted and their marks keep their pins and edges.
 */

import { COLOURS } from "../../model/card-style";

/** From the bottom layer up. */
const TINTS = {
  ...(Object.fromEntries(COLOURS.map((colour) => [colour, `color-mix(in srgb, var(--${colour}) 30%, transparent)`])) as Record<(typeof COLOURS)[number], string>),
  note: "var(--hl-note)",
  ask: "var(--hl)",
  overlap: "var(--hl)",
  "active-note": "var(--hl-note)",
  active: "var(--hl-strong)",
  draft: "color-mix(in srgb, var(--accent) 22%, transparent)",
  flash: "var(--hl-strong)",
};

type Tint = keyof typeof TINTS;

export interface Paintable {
  ranges: Range[];
  elements: Element[];
}

/** Built here, since shadow roots need the same rules as the page. */
export const highlightSheet = new CSSStyleSheet();
const layers = new Map<string, Highlight>();
const canHighlight = typeof Highlight === "function" && CSS.highlights !== undefined;
const rules = Object.entries(TINTS).map(([tint, colour], priority) => {
  if (canHighlight) {
    const layer = Object.assign(new Highlight(), { priority });
    layers.set(tint, layer);
    CSS.highlights.set(`doc-${tint}`, layer);
  }
  return `::highlight(doc-${tint}) { background-color: ${colour} } [data-doc-mark~="${tint}"] { --doc-tint: ${colour} }`;
});
// Unlike `insertRule`, this skips a selector that the browser does not know.
highlightSheet.replaceSync(rules.join(""));
document.adoptedStyleSheets.push(highlightSheet);

/** Returns a function that takes the paint off again. */
export function paint(tint: Tint, { ranges, elements }: Paintable): () => void {
  const layer = layers.get(tint);
  for (const range of ranges) layer?.add(range);
  for (const target of elements) retint(target, (tints) => [...tints, tint]);
  return () => {
    for (const range of ranges) layer?.delete(range);
    for (const target of elements) retint(target, (tints) => tints.filter((_, index) => index !== tints.indexOf(tint)));
  };
}

function retint(target: Element, change: (tints: string[]) => string[]): void {
  const tints = change(target.getAttribute("data-doc-mark")?.split(" ") ?? []);
  if (tints.length > 0) target.setAttribute("data-doc-mark", tints.join(" "));
  else target.removeAttribute("data-doc-mark");
}
