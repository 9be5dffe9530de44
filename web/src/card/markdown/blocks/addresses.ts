import { resolveImage, resolveLink } from "../../../model/markdown/addresses";
import { element } from "../../../ui/dom";
import { CHROME } from "../text-map";
import type { Drawing } from "./drawing";

/** Call this while the nodes are still outside the page, before any image can start to load. */
export function resolveAddresses(root: ParentNode, { addresses, forShow }: Drawing): void {
  // A lazy image loads nothing outside the page. Inside it, it would push the text about as the reader arrives.
  const loading = forShow ? "eager" : "lazy";
  for (const image of root.querySelectorAll("img")) {
    const src = resolveImage(image.getAttribute("src") ?? "", addresses);
    if (src) Object.assign(image, { loading, referrerPolicy: "no-referrer", alt: image.alt, src });
    else image.replaceWith(missingImage(image.alt));
  }
  for (const node of root.querySelectorAll("[*|href]")) {
    const href = node.getAttribute("href") ?? node.getAttribute("xlink:href") ?? "";
    if (href.startsWith("#")) continue;
    const isLink = node.localName === "a";
    const resolved = (isLink ? resolveLink : resolveImage)(href, addresses);
    node.removeAttribute("xlink:href");
    node.removeAttribute("href");
    if (resolved) node.setAttribute("href", resolved);
    if (resolved && isLink) {
      node.setAttribute("target", "_blank");
      node.setAttribute("rel", "noopener noreferrer");
    }
  }
}

function missingImage(description: string): HTMLElement {
  return Object.assign(element("span", `${CHROME} doc-missing-image`, description || "Image"), { title: "This image is not available" });
}
