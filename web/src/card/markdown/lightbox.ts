import { button, element } from "../../ui/dom";

export function enlargeImage({ currentSrc, src, alt }: HTMLImageElement): void {
  open(Object.assign(element("img", ""), { referrerPolicy: "no-referrer", src: currentSrc || src, alt }), alt);
}

export function enlargeDiagram(picture: ShadowRoot): void {
  const host = element("div", "");
  const copy = host.attachShadow({ mode: "open" });
  copy.adoptedStyleSheets = [...picture.adoptedStyleSheets];
  copy.append(...Array.from(picture.childNodes, (node) => node.cloneNode(true)));
  const svg = copy.querySelector("svg");
  if (svg) Object.assign(svg.style, { width: "100%", height: "100%", maxWidth: "none" });
  open(element("div", "doc-diagram doc-lightbox-diagram", host), "");
}

/** A click on the picture zooms it, and a click beside it closes. */
function open(picture: HTMLElement, caption: string): void {
  const close = Object.assign(button("doc-lightbox-close", "×"), { ariaLabel: "Close" });
  const stage = Object.assign(element("div", "doc-lightbox-stage", picture), { tabIndex: 0 });
  const dialog = element("dialog", "doc-lightbox", close, stage, element("p", "doc-lightbox-caption", caption));
  dialog.ariaLabel = caption || "Enlarged figure";

  const toggleZoom = (x: number, y: number) => {
    const before = picture.getBoundingClientRect();
    const zoomed = dialog.classList.toggle("doc-zoomed");
    picture.style.width = zoomed ? `${Math.max(2 * before.width, picture instanceof HTMLImageElement ? picture.naturalWidth : 0)}px` : "";
    const after = picture.getBoundingClientRect();
    stage.scrollBy(after.left + ((x - before.left) * after.width) / before.width - x, after.top + ((y - before.top) * after.height) / before.height - y);
  };
  dialog.addEventListener("click", (event) => {
    if (event.composedPath().includes(picture)) toggleZoom(event.clientX, event.clientY);
    else dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    // The page's shortcuts are for what lies behind.
    event.stopPropagation();
    if (event.key === "Enter" && event.target === stage) toggleZoom(innerWidth / 2, innerHeight / 2);
  });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
