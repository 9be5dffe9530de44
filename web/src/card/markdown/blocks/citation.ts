import { parseLink } from "../../../model/markdown/links";
import { element } from "../../../ui/dom";
import { CHROME } from "../text-map";
import type { Drawing } from "./drawing";

/** A label such as `[3]` says nothing that the chip does not. */
const BARE_NUMBER = /^\s*\[?\d+\]?\s*$/;

/** A citation's label stays prose, which can be selected and asked about. The chip after it is the link. */
export function drawCitations(root: ParentNode, drawing: Pick<Drawing, "chipOf">): void {
  for (const link of root.querySelectorAll('a[href^="#cite="]')) {
    const chip = Object.assign(element("a", `${CHROME} doc-cite`), { href: link.getAttribute("href")!, draggable: false });
    link.replaceWith(element("span", "doc-cited", ...(BARE_NUMBER.test(link.textContent) ? [] : link.childNodes), chip));
  }
  labelChips(root, drawing);
}

export function labelChips(root: ParentNode, { chipOf }: Pick<Drawing, "chipOf">): void {
  for (const chip of root.querySelectorAll<HTMLElement>(".doc-cite")) {
    const { state, title, page } = chipOf(parseLink(chip.getAttribute("href")!) ?? {});
    // Shown by CSS, so that copied words do not take the chip along.
    Object.assign(chip.dataset, { state, page: page ?? "" });
    (chip.firstElementChild ?? chip.appendChild(element("span", ""))).setAttribute("data-title", title);
    chip.ariaLabel = `${state === "unverified" ? "Unverified citation" : "Citation"}: ${title}${page ? `, page ${page}` : ""}`;
  }
}
