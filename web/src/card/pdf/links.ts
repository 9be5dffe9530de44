import type { Signal } from "@preact/signals";
import { resolveLink } from "../../model/markdown/addresses";
import { element } from "../../ui/dom";
import { areaOf, cover } from "./areas";
import type { Destination } from "./contents";
import type { Page } from "./page";

export interface PointedLink {
  link: HTMLElement;
  destination: Destination;
}

/** Lays a page's links over it: those to the web, and those to other places in the file. */
export async function showLinks(page: Page, follow: (destination: Destination) => void, pointed: Signal<PointedLink | undefined>): Promise<void> {
  const annotations = await page.annotations();
  if (!page.viewport || !page.textLayer || page.element.querySelector(".pdf-link")) return;
  for (const { subtype, rect, url, dest } of annotations) {
    const href = url && resolveLink(url, {});
    if (subtype !== "Link" || !(href || dest)) continue;
    const link = href
      ? Object.assign(element("a", "pdf-link"), { href, target: "_blank", rel: "noopener noreferrer", title: href })
      : Object.assign(element("button", "pdf-link"), { type: "button", ariaLabel: "Follow this reference" });
    if (!href) {
      link.addEventListener("click", () => follow(dest));
      for (const type of ["mouseenter", "focus"]) link.addEventListener(type, () => (pointed.value = { link, destination: dest }));
      for (const type of ["mouseleave", "blur"]) link.addEventListener(type, () => (pointed.value = undefined));
    }
    const [left, bottom, right, top] = rect;
    page.element.append(cover(link, areaOf(page.viewport, [[left, top], [right, top], [right, bottom], [left, bottom]])));
  }
}
