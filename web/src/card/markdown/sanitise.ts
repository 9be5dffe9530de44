/** Everything from a document passes through here before it meets the page. None of it relies on the page's CSP. */

import createPurifier, { type Config } from "dompurify";
import { PROSE_TAGS } from "../../model/markdown/raw-html";

/** Only keeps out schemes that run code. `addresses.ts` decides what is really followed. */
const INERT_ADDRESS = /^(?:(?:https?|mailto|tel|asset):|[^a-z]|[a-z\d+.-]+(?:[^a-z\d+.:-]|$))/i;

const LABELS = ["alert", "block", "footnote", "id", "language", "line", "name", "task"].map((label) => `data-md-${label}`);

/** No class, id or style, so prose can neither borrow the app's looks nor place itself. */
const PROSE = {
  ALLOWED_TAGS: PROSE_TAGS,
  ALLOWED_ATTR: [..."align alt aria-label colspan dir height href lang open reversed rowspan scope src start title type value width".split(" "), ...LABELS],
  ADD_URI_SAFE_ATTR: LABELS,
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  ALLOWED_URI_REGEXP: INERT_ADDRESS,
  RETURN_DOM_FRAGMENT: true,
} satisfies Config;

/** A figure may style itself freely inside its frame, but nothing may reach the top layer, take focus or ask for input. */
const FIGURE = {
  USE_PROFILES: { html: true, svg: true, svgFilters: true, mathMl: true },
  ADD_TAGS: ["use", "animate", "set"],
  ADD_ATTR: ["from", "to", "calcmode", "transform-origin", "vector-effect"],
  FORBID_TAGS: "form dialog select option optgroup selectedcontent datalist textarea template slot audio video source track map area marquee".split(" "),
  FORBID_ATTR: "popover popovertarget popovertargetaction command commandfor interestfor autofocus accesskey tabindex part exportparts srcset background usemap download".split(" "),
  ALLOWED_URI_REGEXP: INERT_ADDRESS,
  // Ids stay inside the shadow root, where they cannot shadow the page's globals.
  SANITIZE_DOM: false,
  FORCE_BODY: true,
  RETURN_DOM_FRAGMENT: true,
} satisfies Config;

const prose = createPurifier();
prose.addHook("uponSanitizeElement", (node) => {
  const name = node instanceof Element && (node.getAttribute("id") ?? node.getAttribute("name"));
  if (name) node.setAttribute("data-md-name", name);
});
const figures = createPurifier();

export function sanitiseProse(html: string): DocumentFragment {
  return prose.sanitize(html, PROSE) ?? new DocumentFragment();
}

export function sanitiseFigure(html: string): DocumentFragment {
  const figure = figures.sanitize(html, FIGURE) ?? new DocumentFragment();
  for (const node of figure.querySelectorAll("input, use, [attributeName]")) if (!isHarmless(node)) node.remove();
  return figure;
}

function isHarmless(node: Element): boolean {
  if (node.localName === "input") return /^(?:checkbox|radio|range)$/i.test(node.getAttribute("type") ?? "");
  if (node.localName === "use") return ["href", "xlink:href"].every((name) => node.getAttribute(name)?.startsWith("#") ?? true);
  return !/href|^\s*on/i.test(node.getAttribute("attributeName")!);
}
